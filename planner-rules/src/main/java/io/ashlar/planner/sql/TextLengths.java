package io.ashlar.planner.sql;

import io.ashlar.planner.typing.Scalars;
import io.ashlar.schema.expr.Expr;
import io.ashlar.schema.expr.SqlType;
import java.util.List;
import org.apache.calcite.sql.SqlBasicTypeNameSpec;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlDataTypeSpec;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.type.SqlTypeName;

/** Text has no length in its type, so a cast to {@code VARCHAR(n)} or {@code CHAR(n)} is cut by a function. */
final class TextLengths {
    private TextLengths() {}

    static SqlNode enforce(SqlNode node) {
        if (node instanceof SqlCall cast
                && (cast.getKind() == SqlKind.CAST || cast.getKind() == SqlKind.SAFE_CAST)
                && cast.getOperandList().get(1) instanceof SqlDataTypeSpec target
                && target.getTypeNameSpec() instanceof SqlBasicTypeNameSpec type
                && SqlTypeName.CHAR_TYPES.contains(
                        SqlTypeName.get(type.getTypeName().getSimple()))
                && type.getPrecision() >= 0) {
            Expr length = Scalars.integer(type.getPrecision());
            return new ExprOperator(
                            "CUT_" + length,
                            args -> Calls.function("LEFT", List.of(args.get(0), length), SqlType.VARCHAR))
                    .createCall(cast.getParserPosition(), cast);
        }
        return node;
    }
}
