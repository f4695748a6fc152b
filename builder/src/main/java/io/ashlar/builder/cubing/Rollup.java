package io.ashlar.builder.cubing;

import io.ashlar.builder.cubing.CuboidTree.Node;
import io.ashlar.schema.expr.Expr;
import io.ashlar.schema.expr.Measure;
import io.ashlar.schema.expr.SqlType;
import io.ashlar.storage.QueryControl;
import io.ashlar.storage.aggregate.Aggregation;
import io.ashlar.storage.aggregate.Fold;
import io.ashlar.storage.aggregate.GroupKey;
import io.ashlar.storage.vector.Batch;
import io.ashlar.storage.vector.Vector;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;

/** Makes a cuboid's rows, sorted by its key, from rows of a node that has all that it needs. */
final class Rollup {
    private final CuboidTree tree;
    private final Node from;
    private final Columns rows;
    private final List<Vector> arguments = new ArrayList<>();

    private Rollup(CuboidTree tree, Node from, Columns rows) {
        this.tree = tree;
        this.from = from;
        this.rows = rows;
    }

    static Batch of(CuboidTree tree, Node from, Columns rows, Node to) {
        return new Rollup(tree, from, rows).to(to);
    }

    private Batch to(Node to) {
        List<Integer> radices = tree.radices(to);
        IntFunction<Vector> key =
                position -> rows.get(from.keys().indexOf(to.keys().get(position)));
        Groups groups =
                Groups.of(rows.size(), radices, position -> key.apply(position).longs());

        List<Vector> columns = new ArrayList<>();
        int[] members = groups.members();
        Vector zeros = Vector.ofLongs(SqlType.INTEGER, new long[radices.contains(1) ? members.length : 0]);
        for (int position = 0; position < radices.size(); position++) {
            columns.add(radices.get(position) == 1 ? zeros : key.apply(position).take(members, members.length));
        }
        columns.addAll(fold(groups, to.states()));
        return new Batch(groups.count(), columns);
    }

    private List<Vector> fold(Groups groups, List<Integer> states) {
        GroupKey id = new GroupKey(argument(Vector.ofLongs(SqlType.INTEGER, groups.ids())), groups.count());
        List<Fold> folds = states.stream().map(this::foldOf).toList();
        Aggregation aggregation = new Aggregation(List.of(id), folds, rows.size(), QueryControl.unlimited());
        aggregation.add(new Batch(rows.size(), arguments));
        Batch folded = inGroupOrder(aggregation.finish());
        return folded.columns().subList(1, folded.columns().size());
    }

    private Fold foldOf(int index) {
        CuboidTree.State state = tree.states().get(index);
        int keys = from.keys().size();
        List<Integer> columns =
                from.facts() ? state.inputs() : List.of(from.states().indexOf(index));
        List<Expr> args = columns.stream()
                .map(column -> argument(rows.get(keys + column)))
                .toList();
        Fold.Mode ofFacts = state.kind() == Measure.Kind.DISTINCT ? Fold.Mode.IDS : Fold.Mode.VALUES;
        return new Fold(
                new Measure(state.kind(), args, Expr.Literal.TRUE), from.facts() ? ofFacts : Fold.Mode.STATES, null);
    }

    private Expr argument(Vector column) {
        arguments.add(column);
        return new Expr.Input(arguments.size() - 1, column.type());
    }

    private static Batch inGroupOrder(Batch folded) {
        long[] ids = folded.column(0).longs();
        int[] rowOfGroup = new int[folded.size()];
        boolean ordered = true;
        for (int row = 0; row < rowOfGroup.length; row++) {
            rowOfGroup[(int) ids[row]] = row;
            ordered &= ids[row] == row;
        }
        return ordered ? folded : folded.take(rowOfGroup, rowOfGroup.length);
    }
}
