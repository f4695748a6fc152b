package io.ashlar.planner.sql.dialect;

import com.google.common.hash.Hasher;
import com.google.common.hash.Hashing;
import io.ashlar.engine.expr.TypedExprs;
import io.ashlar.engine.plan.InputExprs;
import io.ashlar.planner.sql.DialectTypeFactory;
import io.ashlar.planner.sql.ExprOperator;
import io.ashlar.planner.types.CalciteTypes;
import io.ashlar.schema.expr.Expr;
import io.ashlar.schema.expr.SqlType;
import io.ashlar.schema.expr.Values;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.rel.type.RelDataTypeFactory;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlCharStringLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNumericLiteral;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.jspecify.annotations.Nullable;

/** Keeps the constants of an IN list inside its operator, since Calcite would visit each of them dozens of times. */
final class InListConstants {
    private InListConstants() {}

    static SqlNode in(SqlNode value, List<SqlNode> candidates, SqlParserPos position) {
        RelDataTypeFactory types = new DialectTypeFactory();
        List<SqlNode> operands = new ArrayList<>(List.of(value));
        List<Expr> constants = new ArrayList<>();
        // Operators are told apart by name.
        Hasher name = Hashing.sha256().newHasher();
        for (SqlNode candidate : candidates) {
            Expr constant = constant(candidate, types);
            if (constant == null) {
                operands.add(candidate);
            } else {
                constants.add(constant);
                String text = constant.toString();
                name.putInt(text.length()).putUnencodedChars(text);
            }
        }
        return new ExprOperator(
                        "IN_" + name.hash(),
                        args -> TypedExprs.in(args.get(0), InputExprs.concat(constants, args.subList(1, args.size()))))
                .createCall(position, operands);
    }

    private static @Nullable Expr constant(SqlNode node, RelDataTypeFactory types) {
        if (node instanceof SqlCharStringLiteral text) {
            return new Expr.Literal(text.getValueAs(String.class), SqlType.VARCHAR);
        }
        if (node instanceof SqlNumericLiteral number
                && number.isExact()
                && number.getValueAs(BigDecimal.class).precision() < SqlType.MAX_PRECISION
                && number.getValueAs(BigDecimal.class).scale() < SqlType.MAX_PRECISION) {
            SqlType type = CalciteTypes.of(number.createSqlType(types));
            return new Expr.Literal(Values.fit(number.getValueAs(BigDecimal.class), type), type);
        }
        return node instanceof SqlCall call
                        && call.getOperator() instanceof ExprOperator operator
                        && call.operandCount() == 0
                ? operator.build(List.of())
                : null;
    }
}
