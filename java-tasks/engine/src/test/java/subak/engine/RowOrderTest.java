package subak.engine;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Comparator;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RowOrderTest {
    @ParameterizedTest
    @ValueSource(doubles = {0, 0.01, 0.2, 0.5, 1})
    void sortsHoweverManyKeysComeLate(double late) {
        Random random = new Random(Double.hashCode(late));
        for (int round = 0; round < 200; round++) {
            // They cross the sign bit, and tie.
            long[] keys = LongStream.range(0, random.nextInt(300))
                    .map(row -> Long.MAX_VALUE - 50 + (random.nextDouble() < late ? random.nextLong(row + 1) : row) / 2)
                    .toArray();
            Comparator<Integer> order = Comparator.<Integer, Long>comparing(row -> keys[row], Long::compareUnsigned)
                    .thenComparing(Comparator.reverseOrder());

            assertThat(new RowOrder(keys.clone()).settled((left, right) -> right - left))
                    .isEqualTo(IntStream.range(0, keys.length)
                            .boxed()
                            .sorted(order)
                            .mapToInt(row -> row)
                            .toArray());
        }
    }
}
