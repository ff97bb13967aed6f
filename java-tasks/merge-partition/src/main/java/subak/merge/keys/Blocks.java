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
    private long checked = -1;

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
        long block = index / VALUES;
        if (block != checked) {
            if (block >= blocks) {
                throw new Damaged(file);
            }
            long sum = seed + block;
            for (long at = block * WIDTH; at < block * WIDTH + VALUES; at++) {
                sum = mix(sum, read(at));
            }
            if (sum != read(block * WIDTH + VALUES)) {
                throw new Damaged(file);
            }
            checked = block;
        }
        return read(index + block);
    }

    /** A value that has not been checked, which is good enough to steer a search. */
    long peek(long index) {
        return read(index + index / VALUES);
    }

    private long read(long at) {
        return segments[(int) (at >> SEGMENT_BITS)].get((int) (at & ((1 << SEGMENT_BITS) - 1)));
    }

    private static long mix(long sum, long value) {
        return Long.rotateLeft((sum ^ value) * 0x9E3779B97F4A7C15L, 29);
    }

    /** Writes such a file. */
    static final class Output implements AutoCloseable {
        private final OutputStream out;
        private final long seed;
        private final ByteBuffer buffer =
                ByteBuffer.allocate(BLOCKS_PER_WRITE * BLOCK_BYTES).order(ByteOrder.LITTLE_ENDIAN);
        private long block;
        private int filled;
        private long sum;

        Output(Path file, long seed) {
            this.out = Io.get(() -> Files.newOutputStream(file));
            this.seed = seed;
            this.sum = seed;
        }

        void add(long value) {
            buffer.putLong(value);
            sum = mix(sum, value);
            if (++filled == VALUES) {
                buffer.putLong(sum);
                filled = 0;
                sum = seed + ++block;
                if (!buffer.hasRemaining()) {
                    flush();
                }
            }
        }

        private void flush() {
            Io.run(() -> out.write(buffer.array(), 0, buffer.position()));
            buffer.clear();
        }

        @Override
        public void close() {
            while (filled > 0) {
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
