package subak.merge.keys;

import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.LongBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import subak.core.Exit;
import subak.core.Failure;
import subak.core.Io;

/**
 * A file of longs, mapped into memory. They lie in small blocks that each end in a checksum, so that a reader who needs
 * a few of a billion need not read the rest to trust them.
 */
final class Blocks {
    private static final int WIDTH = 32;
    private static final int VALUES = WIDTH - 1;
    private static final int BLOCK_BYTES = WIDTH * Long.BYTES;
    private static final int SEGMENT_BITS = 27;
    private static final int BLOCKS_PER_WRITE = 1024;

    /** The file is not as it was written. */
    static final class Damaged extends Failure {
        Damaged(Path file) {
            super(Exit.RETRY, "the key index " + file + " is damaged; try again", null);
        }
    }

    private final Path file;
    private final long seed;
    private final long blocks;
    private final LongBuffer[] segments;

    /** The last block that passed its check, and the index of its first value. */
    private final long[] checked = new long[WIDTH];

    private long first = -VALUES;

    /** A file passes its checks only under the seed that it was written with. */
    Blocks(Path file, long seed) {
        this.file = file;
        this.seed = seed;
        try (FileChannel channel = FileChannel.open(file)) {
            blocks = channel.size() / BLOCK_BYTES;
            long segmentBytes = (long) Long.BYTES << SEGMENT_BITS;
            segments = new LongBuffer[(int) (blocks * BLOCK_BYTES / segmentBytes) + 1];
            for (int each = 0; each < segments.length; each++) {
                long start = each * segmentBytes;
                segments[each] = channel.map(
                                FileChannel.MapMode.READ_ONLY,
                                start,
                                Math.min(segmentBytes, blocks * BLOCK_BYTES - start))
                        .order(ByteOrder.LITTLE_ENDIAN)
                        .asLongBuffer();
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    long get(long index) {
        if (index < first || index >= first + VALUES) {
            check(index / VALUES);
        }
        return checked[(int) (index - first)];
    }

    void get(long index, long[] into, int count) {
        for (int at = 0, length; at < count; at += length) {
            get(index + at);
            int skipped = (int) (index + at - first);
            length = Math.min(count - at, VALUES - skipped);
            System.arraycopy(checked, skipped, into, at, length);
        }
    }

    private void check(long block) {
        first = -VALUES;
        if (block >= blocks) {
            throw new Damaged(file);
        }
        long at = block * WIDTH;
        segments[(int) (at >> SEGMENT_BITS)].get((int) (at & ((1 << SEGMENT_BITS) - 1)), checked);
        if (sum(seed + block, checked, 0) != checked[VALUES]) {
            throw new Damaged(file);
        }
        first = block * VALUES;
    }

    /** A value that has not been checked, which is good enough to steer a search. */
    long peek(long index) {
        return read(index + index / VALUES);
    }

    private long read(long at) {
        return segments[(int) (at >> SEGMENT_BITS)].get((int) (at & ((1 << SEGMENT_BITS) - 1)));
    }

    private static long sum(long seed, long[] values, int start) {
        long sum = seed;
        for (int at = start; at < start + VALUES; at++) {
            sum = Long.rotateLeft((sum ^ values[at]) * 0x9E3779B97F4A7C15L, 29);
        }
        return sum;
    }

    /** Writes such a file. */
    static final class Output implements AutoCloseable {
        private final OutputStream out;
        private final long seed;
        private final ByteBuffer buffer =
                ByteBuffer.allocate(BLOCKS_PER_WRITE * BLOCK_BYTES).order(ByteOrder.LITTLE_ENDIAN);
        private final long[] values = new long[BLOCKS_PER_WRITE * WIDTH];
        private long block;
        private int filled;

        Output(Path file, long seed) {
            this.out = Io.get(() -> Files.newOutputStream(file));
            this.seed = seed;
        }

        void add(long value) {
            values[filled++] = value;
            if (filled % WIDTH == VALUES && ++filled == values.length) {
                flush();
            }
        }

        void add(long[] more, int length) {
            for (int at = 0; at < length; ) {
                int count = Math.min(length - at, VALUES - filled % WIDTH) - 1;
                System.arraycopy(more, at, values, filled, count);
                filled += count;
                add(more[at + count]);
                at += count + 1;
            }
        }

        private void flush() {
            for (int start = 0; start < filled; start += WIDTH) {
                values[start + VALUES] = sum(seed + block++, values, start);
            }
            buffer.asLongBuffer().put(values, 0, filled);
            Io.run(() -> out.write(buffer.array(), 0, filled * Long.BYTES));
            filled = 0;
        }

        @Override
        public void close() {
            while (filled % WIDTH > 0) {
                add(0);
            }
            try (out) {
                flush();
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
    }
}
