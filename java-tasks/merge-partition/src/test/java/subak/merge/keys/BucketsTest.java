package subak.merge.keys;

import static org.assertj.core.api.Assertions.assertThat;

import com.carrotsearch.hppc.LongArrayList;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.stream.LongStream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class BucketsTest {
    @ParameterizedTest
    @CsvSource({"0, 1", "5, 1", "1024, 2000", "300000, 1000000", "300000, 3"})
    void givesEveryEntryInOrderOfHash(int rows, int keys, @TempDir Path folder) {
        Random random = new Random(rows);
        // Few keys are neighbours too, so that they fall into one slot.
        long[] hashes =
                random.longs(keys, 0, keys < 10 ? 8 : 1L << Run.HASH_BITS).toArray();
        long[] entries = random.ints(rows, 0, keys)
                .mapToLong(key -> hashes[key] << Run.PLACE_BITS | random.nextInt(100))
                .toArray();
        LongArrayList drained = new LongArrayList();

        try (Buckets buckets = new Buckets(folder.resolve("buckets"), rows, Run.PLACE_MASK)) {
            List<Buckets.Dealer> dealers = List.of(buckets.dealer(), buckets.dealer());
            LongStream.of(entries)
                    .forEach(entry -> dealers.get(random.nextInt(2)).add(entry));
            buckets.drain(3, (sorted, count) -> drained.add(sorted, 0, count));
        }

        assertThat(LongStream.of(drained.toArray())
                        .map(entry -> entry >> Run.PLACE_BITS)
                        .toArray())
                .isSorted();
        assertThat(LongStream.of(drained.toArray()).sorted().toArray())
                .isEqualTo(LongStream.of(entries).sorted().toArray());
        assertThat(folder).isEmptyDirectory();
    }
}
