package io.ashlar.storage.eval;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.ashlar.schema.Json;
import io.ashlar.schema.expr.Expr;
import io.ashlar.schema.expr.Exprs;
import io.ashlar.schema.expr.Op;
import io.ashlar.schema.expr.SqlType;
import io.ashlar.schema.expr.Values;
import io.ashlar.storage.vector.Batch;
import io.ashlar.storage.vector.Vector;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class EvaluatorTest {
    private static final Expr X = new Expr.Input(0, SqlType.INTEGER);
    private static final Batch XS = Batch.of(vector(SqlType.INTEGER, 0L, 2L, null, 10L));

    @Test
    void logicHasThreeValues() {
        Batch pairs = Batch.of(
                vector(SqlType.BOOLEAN, true, true, true, false, false, null),
                vector(SqlType.BOOLEAN, true, false, null, false, null, null));
        Expr a = new Expr.Input(0, SqlType.BOOLEAN);
        Expr b = new Expr.Input(1, SqlType.BOOLEAN);
        for (Expr[] order : new Expr[][] {{a, b}, {b, a}}) {
            assertThat(run(Exprs.predicate(Op.AND, order), pairs))
                    .containsExactly(true, false, null, false, false, null);
            assertThat(run(Exprs.predicate(Op.OR, order), pairs)).containsExactly(true, true, true, false, null, null);
        }
        assertThat(run(Exprs.predicate(Op.NOT, b), pairs)).containsExactly(false, true, null, true, null, null);
        assertThat(run(Exprs.predicate(Op.NOT_DISTINCT, a, b), pairs))
                .containsExactly(true, false, false, true, false, true);
    }

    @Test
    void aGuardKeepsADivisionFromZero() {
        Expr nonZero = Exprs.predicate(Op.NOT_EQUAL, X, integer(0));
        Expr quotient = new Expr.Call(Op.DIVIDE, List.of(integer(-7), X), SqlType.INTEGER);
        assertThat(run(Exprs.when(nonZero, quotient), XS)).containsExactly(null, -3L, null, 0L);
        assertThat(Evaluator.select(Exprs.and(List.of(nonZero, Exprs.predicate(Op.LESS, quotient, integer(0)))), XS))
                .containsExactly(1);
        assertThatThrownBy(() -> run(quotient, XS)).hasMessageContaining("Division by zero");
    }

    @Test
    void coalesceCastsItsBranches() {
        Expr expr = new Expr.Call(Op.COALESCE, List.of(X, decimal("1.5")), SqlType.decimal(12, 1));
        assertThat(run(expr, XS)).map(Object::toString).containsExactly("0.0", "2.0", "1.5", "10.0");
    }

    @Test
    void inComparesAcrossTypesAndIsUnknownBesideANull() {
        Expr in = Exprs.predicate(Op.IN, X, decimal("2.0"), decimal("9.5"), new Expr.Literal("0", SqlType.VARCHAR));
        assertThat(run(in, XS)).containsExactly(true, true, null, false);
        Expr withNull = Exprs.predicate(Op.IN, X, integer(2), new Expr.Literal(null, SqlType.INTEGER));
        assertThat(run(withNull, XS)).containsExactly(null, true, null, null);
    }

    @Test
    void overflowIsAnError() {
        Expr sum = new Expr.Call(Op.ADD, List.of(X, integer(Integer.MAX_VALUE)), SqlType.INTEGER);
        assertThatThrownBy(() -> run(sum, XS)).hasMessageContaining("2147483649 is out of range for INTEGER");
        Expr negated =
                new Expr.Call(Op.NEGATE, List.of(new Expr.Literal(Long.MIN_VALUE, SqlType.BIGINT)), SqlType.BIGINT);
        assertThatThrownBy(() -> Evaluator.constant(negated)).hasMessageContaining("out of range for BIGINT");
        assertThat(Evaluator.fold(negated)).isEqualTo(negated);
    }

    @Test
    void exactArithmeticAndComparisonAgreeWithBigDecimal() {
        Random random = new Random(1);
        for (int round = 0; round < 2000; round++) {
            BigDecimal a = randomDecimal(random);
            BigDecimal b = randomDecimal(random);
            int scale = Math.max(a.scale(), b.scale());
            assertThat(apply(Op.ADD, a, b, scale)).isEqualTo(a.add(b));
            assertThat(apply(Op.SUBTRACT, a, b, scale)).isEqualTo(a.subtract(b));
            if (a.multiply(b).precision() <= SqlType.MAX_PRECISION) {
                assertThat(apply(Op.MULTIPLY, a, b, a.scale() + b.scale())).isEqualTo(a.multiply(b));
            }
            if (b.signum() != 0) {
                assertThat(apply(Op.MOD, a, b, scale)).isEqualByComparingTo(a.remainder(b));
                assertThat(apply(Op.DIVIDE, a, b, 6)).isEqualTo(a.divide(b, 6, RoundingMode.HALF_UP));
            }
            assertThat(Evaluator.constant(Exprs.predicate(Op.LESS, decimal(a), decimal(b))))
                    .isEqualTo(a.compareTo(b) < 0);
            assertThat(Evaluator.constant(Exprs.cast(decimal(a), SqlType.DOUBLE)))
                    .isEqualTo(Double.parseDouble(a.toString()));
        }
    }

    @Test
    void columnsOfDecimalsDivideAsBigDecimalDoes() {
        Random random = new Random(2);
        for (int round = 0; round < 3000; round++) {
            Vector dividends = decimals(random);
            Vector divisors = decimals(random);
            SqlType type = SqlType.decimal(38, random.nextInt(13));
            Expr divisor = new Expr.Input(1, divisors.type());
            Expr quotient = Exprs.when(
                    Exprs.predicate(Op.NOT_EQUAL, divisor, integer(0)),
                    new Expr.Call(Op.DIVIDE, List.of(new Expr.Input(0, dividends.type()), divisor), type));
            assertThat(run(quotient, Batch.of(dividends, divisors)))
                    .as("%s / %s", dividends, divisors)
                    .isEqualTo(IntStream.range(0, dividends.size())
                            .mapToObj(row -> dividends.get(row) instanceof BigDecimal a
                                            && divisors.get(row) instanceof BigDecimal b
                                            && b.signum() != 0
                                    ? a.divide(b, type.scale(), RoundingMode.HALF_UP)
                                    : null)
                            .toList());
        }
    }

    @Test
    void columnsCompareWithConstantsAsBigDecimalDoes() {
        Map<Op, IntPredicate> signs = Map.of(
                Op.LESS,
                sign -> sign < 0,
                Op.LESS_OR_EQUAL,
                sign -> sign <= 0,
                Op.EQUAL,
                sign -> sign == 0,
                Op.NOT_EQUAL,
                sign -> sign != 0,
                Op.GREATER_OR_EQUAL,
                sign -> sign >= 0,
                Op.GREATER,
                sign -> sign > 0);
        Random random = new Random(3);
        for (int round = 0; round < 1000; round++) {
            Vector values = decimals(random);
            Expr column = new Expr.Input(0, values.type());
            BigDecimal constant = (random.nextBoolean() ? values : decimals(random)).get(0) instanceof BigDecimal drawn
                    ? drawn.setScale(drawn.scale() + random.nextInt(2), RoundingMode.UNNECESSARY)
                    : BigDecimal.ZERO;
            signs.forEach((op, holds) -> {
                List<Boolean> expected = values.toList().stream()
                        .map(value ->
                                value == null ? null : (Boolean) holds.test(((BigDecimal) value).compareTo(constant)))
                        .toList();
                for (Expr test : List.of(
                        Exprs.predicate(op, column, decimal(constant)),
                        Exprs.predicate(op.swapped(), decimal(constant), column))) {
                    assertThat(run(test, Batch.of(values)))
                            .as("%s on %s", test, values)
                            .isEqualTo(expected);
                    assertThat(Evaluator.select(test, Batch.of(values)))
                            .containsExactly(IntStream.range(0, values.size())
                                    .filter(row -> Objects.equals(expected.get(row), true))
                                    .toArray());
                }
            });
        }
    }

    @Test
    void textComparesByCodePoint() {
        Expr fullWidthZ = new Expr.Literal("ｚ", SqlType.VARCHAR);
        Expr emoji = new Expr.Literal("😀", SqlType.VARCHAR);
        assertThat(Evaluator.constant(Exprs.predicate(Op.LESS, fullWidthZ, emoji)))
                .isEqualTo(true);
    }

    @Test
    void castsCutTowardZeroAndReadDates() {
        assertThat(Evaluator.constant(Exprs.cast(decimal("-2.9"), SqlType.INTEGER)))
                .isEqualTo(-2L);
        Expr moment = Exprs.cast(new Expr.Literal("1969-12-31 23:59:59.5", SqlType.VARCHAR), SqlType.TIMESTAMP);
        assertThat(Evaluator.constant(moment)).isEqualTo(-500L);
        assertThat(Evaluator.constant(Exprs.cast(Exprs.cast(moment, SqlType.DATE), SqlType.VARCHAR)))
                .isEqualTo("1969-12-31");
        assertThat(Values.parse("1970-01-02", SqlType.TIMESTAMP)).isEqualTo(Values.MILLIS_PER_DAY);
        assertThat(Values.parse("1970-01-01T00:01", SqlType.TIMESTAMP)).isEqualTo(60_000L);
        assertThatThrownBy(() -> Values.parse("2023-02-29", SqlType.DATE)).hasMessageContaining("not a valid DATE");
        assertThatThrownBy(() -> Values.parse("2.5", SqlType.INTEGER)).hasMessageContaining("not a valid INTEGER");
    }

    @Test
    void foldingDropsWhatIsSettled() {
        Expr open = Exprs.predicate(Op.EQUAL, X, integer(2));
        Expr never = Exprs.predicate(Op.EQUAL, integer(1), integer(0));
        assertThat(Evaluator.fold(Exprs.predicate(Op.OR, open, never))).isEqualTo(open);
        assertThat(Evaluator.fold(Exprs.predicate(Op.OR, never, never))).isEqualTo(Expr.Literal.FALSE);
        assertThat(Evaluator.fold(Exprs.predicate(Op.AND, open, never))).isEqualTo(Expr.Literal.FALSE);
    }

    @Test
    void expressionsSurviveJson() {
        Expr expr = Exprs.predicate(
                Op.IN,
                new Expr.Column("t", "c", SqlType.decimal(5, 2)),
                decimal("1.50"),
                new Expr.Literal(null, SqlType.INTEGER),
                new Expr.Function(
                        "F($0)", List.of(new Expr.Matched("t"), new Expr.Literal("", SqlType.VARCHAR)), SqlType.DATE));
        assertThat(Json.read(Json.write(expr), Expr.class)).isEqualTo(expr);
    }

    private static BigDecimal randomDecimal(Random random) {
        BigInteger digits = new BigInteger(random.nextInt(72), random);
        return new BigDecimal(random.nextBoolean() ? digits : digits.negate(), random.nextInt(5));
    }

    /** Values of up to some number of bits, often the greatest and least that have them. */
    private static Vector decimals(Random random) {
        int bits = random.nextInt(4) == 0 ? random.nextInt(57, 66) : random.nextInt(1, 58);
        int scale = random.nextInt(5);
        BigInteger edge = BigInteger.ONE.shiftLeft(bits);
        List<BigDecimal> values = new ArrayList<>();
        for (int row = 0; row < 8; row++) {
            BigInteger digits = random.nextInt(4) == 0 ? edge.subtract(BigInteger.ONE) : new BigInteger(bits, random);
            values.add(
                    random.nextInt(20) == 0
                            ? null
                            : new BigDecimal(random.nextBoolean() ? digits : digits.not(), scale));
        }
        return Vector.of(SqlType.decimal(25, scale), values);
    }

    private static BigDecimal apply(Op op, BigDecimal a, BigDecimal b, int scale) {
        return (BigDecimal)
                Evaluator.constant(new Expr.Call(op, List.of(decimal(a), decimal(b)), SqlType.decimal(38, scale)));
    }

    private static Expr integer(long value) {
        return new Expr.Literal(value, SqlType.INTEGER);
    }

    private static Expr decimal(String text) {
        return decimal(new BigDecimal(text));
    }

    private static Expr decimal(BigDecimal value) {
        return new Expr.Literal(value, SqlType.decimal(30, value.scale()));
    }

    private static Vector vector(SqlType type, Object... values) {
        return Vector.of(type, Arrays.asList(values));
    }

    private static List<Object> run(Expr expr, Batch batch) {
        return Evaluator.evaluate(expr, batch).toList();
    }
}
