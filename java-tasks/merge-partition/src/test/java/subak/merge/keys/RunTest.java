package subak.merge.keys;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RunTest {
    private static final int ENTRIES = 20_000;
    private static final long SEED = 7;

    @TempDir
    Path folder = Path.of("");

    @ParameterizedTest
    @ValueSource(longs = {50, 1L << 20, 1L << Run.HASH_BITS})
    void findsExactlyItsHashesHoweverTheySpread(long range) {
        Random random = new Random(range);
        long[] first = random.longs(ENTRIES, 0, range).sorted().toArray();
        long[] second = random.longs(ENTRIES / 3, 0, range).sorted().toArray();
        Run joined = Run.join(folder.resolve("joined"), SEED, write("first", 1, first), write("second", 2, second));
        Set<Long> all = LongStream.concat(LongStream.of(first), LongStream.of(second))
                .boxed()
                .collect(Collectors.toSet());
        for (long hash : all) {
            assertThat(joined.mark(hash)).isTrue();
            assertThat(joined.mark(hash + 1)).isEqualTo(all.contains(hash + 1));
        }
        assertThat(joined.markedPlaces()).containsExactly(new Place(1, -1), new Place(2, -1));
    }

    @Test
    void damageIsNoticedOrHarmless() throws IOException {
        Random random = new Random(1);
        long[] hashes = random.longs(500, 0, 1L << Run.HASH_BITS).sorted().toArray();
        byte[] sound = Files.readAllBytes(write("sound", 1, hashes).file());
        for (int trial = 0; trial < 200; trial++) {
            byte[] bytes = sound.clone();
            bytes[random.nextInt(bytes.length)] ^= (byte) (1 << random.nextInt(8));
            Path file = Files.write(folder.resolve("damaged-" + trial), bytes);
            assertThatThrownBy(() -> {
                        Run run = new Run(file, SEED);
                        LongStream.of(hashes)
                                .forEach(hash -> assertThat(run.mark(hash)).isTrue());
                    })
                    .isInstanceOf(Blocks.Damaged.class);
        }
    }

    @Test
    void aRunOfOtherBatchesIsNotRead() {
        Path file = write("run", 1, new long[] {5}).file();
        assertThatThrownBy(() -> new Run(file, SEED + 1)).isInstanceOf(Blocks.Damaged.class);
    }

    private Run write(String name, int delivery, long[] hashes) {
        return Run.write(
                folder.resolve(name),
                SEED,
                List.of(new Place(delivery, -1)),
                3,
                hashes.length,
                out -> LongStream.of(hashes).forEach(hash -> out.add(hash << Run.PLACE_BITS | 0xABC00)));
    }
}
