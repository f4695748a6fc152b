package io.ashlar.planner.sql;

import io.ashlar.engine.expr.TypeCoercion;
import io.ashlar.planner.types.CalciteTypes;
import io.ashlar.schema.expr.SqlType;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.util.List;
import org.apache.calcite.jdbc.JavaTypeFactoryImpl;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeSystem;
import org.apache.calcite.sql.type.SqlTypeMappingRule;
import org.apache.calcite.sql.type.SqlTypeName;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.jspecify.annotations.Nullable;

/** Makes all text one Unicode type with no length, and finds common types that lose no digits. */
public final class DialectTypeFactory extends JavaTypeFactoryImpl {
    /** Loaded by name, as Calcite loads it, since it shares its package with the adapter's entry point, which uses this one. */
    private static final RelDataTypeSystem TYPE_SYSTEM = load("io.ashlar.planner.AshlarTypeSystem");

    public DialectTypeFactory() {
        super(TYPE_SYSTEM);
    }

    private static RelDataTypeSystem load(String name) {
        try {
            return Class.forName(name)
                    .asSubclass(RelDataTypeSystem.class)
                    .getConstructor()
                    .newInstance();
        } catch (ReflectiveOperationException e) {
            throw new LinkageError(name + " is missing from its jar", e);
        }
    }

    @Override
    public Charset getDefaultCharset() {
        return StandardCharsets.UTF_8;
    }

    @Override
    public RelDataType createSqlType(SqlTypeName name, int precision) {
        return SqlTypeName.CHAR_TYPES.contains(name)
                ? super.createSqlType(SqlTypeName.VARCHAR, RelDataType.PRECISION_NOT_SPECIFIED)
                : super.createSqlType(name, precision);
    }

    @Override
    public @Nullable RelDataType leastRestrictive(List<RelDataType> types, SqlTypeMappingRule rule) {
        List<RelDataType> known =
                types.stream().filter(type -> !SqlTypeUtil.isNull(type)).toList();
        boolean widens = known.stream().allMatch(SqlTypeUtil::isNumeric)
                || known.stream()
                        .allMatch(type -> SqlTypeUtil.isDate(type) || type.getSqlTypeName() == SqlTypeName.TIMESTAMP);
        if (known.isEmpty() || !widens) {
            return super.leastRestrictive(types, rule);
        }
        SqlType common = known.stream()
                .map(CalciteTypes::of)
                .reduce(TypeCoercion::common)
                .orElseThrow();
        return createTypeWithNullability(
                CalciteTypes.toCalcite(common, this), types.stream().anyMatch(RelDataType::isNullable));
    }
}
