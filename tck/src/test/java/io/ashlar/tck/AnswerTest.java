package io.ashlar.tck;

import static org.assertj.core.api.Assertions.assertThat;

import java.math.BigDecimal;
import java.sql.SQLException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A judge that missed differences would pass every other test. */
class AnswerTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            (1), (2)                     | (2), (1)                          | true
            (1.50), (100)                | (1.5), (100::HUGEINT)             | true
            (1, 0.3::DOUBLE)             | (1, 0.1::DOUBLE + 0.2::DOUBLE)    | true
            ('nan'::DOUBLE), (NULL)      | (NULL), ('nan'::DOUBLE)           | true
            (1), (1), (2)                | (1), (2), (2)                     | false
            (1)                          | (1), (1)                          | false
            (1)                          | (1, 1)                            | false
            (1)                          | ('1')                             | false
            ('')                         | (NULL)                            | false
            ('a')                        | ('a ')                            | false
            (0.0::DOUBLE)                | (NULL::DOUBLE)                    | false
            (1.0::DOUBLE)                | (1.000001::DOUBLE)                | false
            ('inf'::DOUBLE)              | (1e300)                           | false
            (9007199254740993)           | (9007199254740992)                | false
            (9007199254740993)           | (9007199254740993::DOUBLE)        | false
            """)
    void comparesRowsAsAMultiset(String expected, String actual, boolean same) throws SQLException {
        assertThat(values(actual).differenceFrom(values(expected)).isEmpty()).isEqualTo(same);
    }

    @Test
    void letsOnlyTiesChangePlaces() throws SQLException {
        Answer expected = values("(1, 'a'), (1, 'b'), (2, 'c')");
        Answer tiesSwapped = values("(1, 'b'), (1, 'a'), (2, 'c')");
        assertThat(tiesSwapped.differenceFrom(expected, List.of(0))).isEmpty();
        assertThat(tiesSwapped.orderedDifferenceFrom(expected)).isPresent();
        assertThat(values("(2, 'c'), (1, 'a'), (1, 'b')").differenceFrom(expected, List.of(0)))
                .isPresent();
    }

    @Test
    void readsCellsWithoutZoneOrCalendar() throws SQLException {
        assertThat(values("(DATE '1500-01-01', TIMESTAMP '2024-03-10 02:30:00.5', 7 / 2, true)")
                        .rows())
                .containsExactly(List.of(
                        LocalDate.of(1500, 1, 1),
                        LocalDateTime.parse("2024-03-10T02:30:00.5"),
                        BigDecimal.valueOf(3),
                        true));
    }

    private static Answer values(String rows) throws SQLException {
        try (DuckDb duckDb = DuckDb.oracle()) {
            return duckDb.query("VALUES " + rows);
        }
    }
}
