package io.ashlar.builder.stats;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Lists;
import io.ashlar.schema.expr.SqlType;
import io.ashlar.storage.vector.Vector;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Random;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class DistinctValuesTest {
    @ParameterizedTest
    @ValueSource(longs = {0, Long.MIN_VALUE, Long.MAX_VALUE})
    void valuesNearAndFarFromTheFirstAreEachKeptOnce(long first) {
        Random random = new Random(5);
        List<Long> values =
                new ArrayList<>(Arrays.asList(null, first, first + (1 << 23), first - (1 << 23), first - 1));
        for (int i = 0; i < 3_000; i++) {
            values.add(first + (random.nextLong() >> random.nextInt(Long.SIZE)));
        }
        DistinctValues distinct = new DistinctValues(SqlType.BIGINT);
        distinct.add(Vector.of(SqlType.BIGINT, values));
        distinct.add(Vector.of(SqlType.BIGINT, Lists.reverse(values)));

        assertThat(DistinctValues.sort(distinct.values()).toList())
                .isEqualTo(values.stream()
                        .filter(Objects::nonNull)
                        .distinct()
                        .sorted()
                        .toList());
    }
}
