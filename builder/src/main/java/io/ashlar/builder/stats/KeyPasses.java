package io.ashlar.builder.stats;

import io.ashlar.builder.cubing.Chunk;
import io.ashlar.builder.cubing.Columns;
import io.ashlar.builder.cubing.Worker;
import io.ashlar.builder.spark.Step;
import io.ashlar.builder.spark.Tasks;
import io.ashlar.schema.expr.SqlType;
import io.ashlar.storage.vector.Cursor;
import java.io.Serializable;
import java.util.Collections;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.apache.spark.api.java.JavaRDD;

/** Asks many questions of the flat table's keys in one pass over it. */
public final class KeyPasses {
    private interface Start<Q, A> extends Function<Q, A>, Serializable {}

    private interface Merge<A> extends BiConsumer<A, A>, Serializable {}

    private interface Feed<Q, A> extends Serializable {
        void accept(Q question, A answer, Columns keys);
    }

    private final JavaRDD<Chunk> flat;
    private final int keys;

    public KeyPasses(JavaRDD<Chunk> flat, int keys) {
        this.flat = flat;
        this.keys = keys;
    }

    List<HyperLogLog> countKeys(List<List<Integer>> cuboids) {
        return ask(
                cuboids,
                cuboid -> new HyperLogLog(),
                (cuboid, sketch, rows) -> sketch.add(
                        KeyHashes.of(cuboid, rows.size(), key -> rows.get(key).longs()), rows.size()),
                HyperLogLog::add);
    }

    List<Dependency> test(List<Dependency.Claim> claims) {
        return ask(
                claims,
                Dependency::new,
                (claim, test, rows) -> {
                    if (test.holds()) {
                        test.add(
                                rows.get(claim.key()).longs(),
                                rows.get(claim.other()).longs(),
                                rows.size());
                    }
                },
                Dependency::add);
    }

    private <Q, A> List<A> ask(List<Q> questions, Start<Q, A> start, Feed<Q, A> feed, Merge<A> merge) {
        if (questions.isEmpty()) {
            return List.of();
        }
        int width = keys;
        JavaRDD<List<A>> answers = Tasks.run(flat, partition -> answerer(questions, start, feed, width));
        return Step.QUIET.merge(answers, all -> {
            List<A> sum = all.get(0);
            for (List<A> each : all.subList(1, all.size())) {
                IntStream.range(0, sum.size()).forEach(i -> merge.accept(sum.get(i), each.get(i)));
            }
            return sum;
        });
    }

    private static <Q, A> Worker<Chunk, List<A>> answerer(
            List<Q> questions, Start<Q, A> start, Feed<Q, A> feed, int width) {
        List<A> answers = questions.stream().map(start).toList();
        List<SqlType> types = Collections.nCopies(width, SqlType.INTEGER);
        return new Worker<>() {
            @Override
            public Cursor<List<A>> accept(Chunk chunk) {
                Columns rows = Columns.of(List.of(chunk), types);
                for (int i = 0; i < answers.size(); i++) {
                    feed.accept(questions.get(i), answers.get(i), rows);
                }
                return Worker.nothing();
            }

            @Override
            public Cursor<List<A>> finish() {
                return Worker.only(answers);
            }
        };
    }
}
