package io.ashlar.planner.sql;

import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import org.apache.calcite.sql.JoinConditionType;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlJoin;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlNumericLiteral;
import org.apache.calcite.sql.SqlSelect;
import org.apache.calcite.sql.SqlUtil;
import org.apache.calcite.sql.util.SqlBasicVisitor;
import org.jspecify.annotations.Nullable;

/**
 * Calcite finds a column that USING or NATURAL merges when GROUP BY names it, but calls it ambiguous when GROUP BY gives
 * its position. So over such joins, a position is replaced with what it stands for.
 */
final class GroupOrdinals {
    private GroupOrdinals() {}

    static void spellOut(SqlSelect select) {
        SqlNodeList group = select.getGroup();
        List<SqlNode> items = select.getSelectList();
        if (group == null
                || !mergesColumns(select.getFrom())
                || items.stream().anyMatch(item -> item instanceof SqlIdentifier name && name.isStar())) {
            return;
        }
        for (int i = 0; i < items.size(); i++) {
            SqlNode item = SqlUtil.stripAs(items.get(i));
            if (canBeSpelled(item, items)) {
                String position = Integer.toString(i + 1);
                for (int key = 0; key < group.size(); key++) {
                    if (group.get(key) instanceof SqlNumericLiteral number && position.equals(number.toValue())) {
                        group.set(key, item);
                    }
                }
            }
        }
    }

    static boolean mergesColumns(@Nullable SqlNode from) {
        return from instanceof SqlJoin join
                && (join.isNatural()
                        || join.getConditionType() == JoinConditionType.USING
                        || mergesColumns(join.getLeft())
                        || mergesColumns(join.getRight()));
    }

    /** Not a constant, which would be a position in its turn, nor a name that would be read as an alias. */
    private static boolean canBeSpelled(SqlNode item, List<SqlNode> items) {
        Set<String> names = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
        item.accept(new SqlBasicVisitor<Boolean>() {
            @Override
            public Boolean visit(SqlIdentifier name) {
                return name.isSimple() && names.add(name.getSimple());
            }
        });
        return !names.isEmpty()
                && items.stream()
                        .filter(other -> other.getKind() == SqlKind.AS)
                        .map(other -> ((SqlCall) other).<SqlIdentifier>operand(1))
                        .noneMatch(alias -> names.contains(alias.getSimple()));
    }
}
