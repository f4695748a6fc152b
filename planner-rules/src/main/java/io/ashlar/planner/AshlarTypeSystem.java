package io.ashlar.planner;

import io.ashlar.engine.expr.TypeCoercion;
import io.ashlar.planner.types.CalciteTypes;
import io.ashlar.schema.expr.Op;
import io.ashlar.schema.expr.SqlType;
import java.util.stream.Stream;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeFactory;
import org.apache.calcite.rel.type.RelDataTypeSystemImpl;
import org.apache.calcite.sql.type.SqlTypeName;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.jspecify.annotations.Nullable;

/**
 * Calcite's types as Ashlar has them: 38 digits, sums that do not wrap, and no silent rounding or padding. A Calcite connection
 * names this class as its {@code typeSystem}.
 */
public final class AshlarTypeSystem extends RelDataTypeSystemImpl {

    @Override
    public int getMaxPrecision(SqlTypeName type) {
        return type == SqlTypeName.DECIMAL ? SqlType.MAX_PRECISION : super.getMaxPrecision(type);
    }

    @Override
    public int getMaxScale(SqlTypeName type) {
        return type == SqlTypeName.DECIMAL ? SqlType.MAX_PRECISION : super.getMaxScale(type);
    }

    @Override
    public int getDefaultPrecision(SqlTypeName type) {
        return type == SqlTypeName.TIME || type == SqlTypeName.TIMESTAMP || SqlTypeName.INTERVAL_TYPES.contains(type)
                ? getMaxPrecision(type)
                : super.getDefaultPrecision(type);
    }

    @Override
    public boolean shouldConvertRaggedUnionTypesToVarying() {
        return true;
    }

    @Override
    public RelDataType deriveSumType(RelDataTypeFactory factory, RelDataType argument) {
        return SqlTypeUtil.isNumeric(argument)
                ? like(factory, CalciteTypes.of(argument).sumType(), argument)
                : argument;
    }

    @Override
    public RelDataType deriveAvgAggType(RelDataTypeFactory factory, RelDataType argument) {
        return SqlTypeUtil.isNumeric(argument) ? like(factory, SqlType.DOUBLE, argument) : argument;
    }

    @Override
    public RelDataType deriveCovarType(RelDataTypeFactory factory, RelDataType left, RelDataType right) {
        return like(factory, SqlType.DOUBLE, left, right);
    }

    @Override
    public @Nullable RelDataType deriveDecimalPlusType(
            RelDataTypeFactory factory, RelDataType left, RelDataType right) {
        return decimal(Op.ADD, factory, left, right);
    }

    @Override
    public @Nullable RelDataType deriveDecimalMultiplyType(
            RelDataTypeFactory factory, RelDataType left, RelDataType right) {
        return decimal(Op.MULTIPLY, factory, left, right);
    }

    @Override
    public @Nullable RelDataType deriveDecimalDivideType(
            RelDataTypeFactory factory, RelDataType left, RelDataType right) {
        return decimal(Op.DIVIDE, factory, left, right);
    }

    @Override
    public @Nullable RelDataType deriveDecimalModType(RelDataTypeFactory factory, RelDataType left, RelDataType right) {
        return decimal(Op.MOD, factory, left, right);
    }

    private static @Nullable RelDataType decimal(
            Op op, RelDataTypeFactory factory, RelDataType left, RelDataType right) {
        boolean applies = SqlTypeUtil.isExactNumeric(left)
                && SqlTypeUtil.isExactNumeric(right)
                && (SqlTypeUtil.isDecimal(left) || SqlTypeUtil.isDecimal(right));
        return applies
                ? like(factory, TypeCoercion.arithmetic(op, CalciteTypes.of(left), CalciteTypes.of(right)), left, right)
                : null;
    }

    /** A type that is nullable when an operand is. */
    private static RelDataType like(RelDataTypeFactory factory, SqlType type, RelDataType... operands) {
        return factory.createTypeWithNullability(
                CalciteTypes.toCalcite(type, factory), Stream.of(operands).anyMatch(RelDataType::isNullable));
    }
}
