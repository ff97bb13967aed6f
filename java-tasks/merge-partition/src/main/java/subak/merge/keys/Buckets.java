package subak.merge.keys;

import com.carrotsearch.hppc.LongArrayList;
import java.io.EOFException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.LongBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.function.ObjIntConsumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import subak.core.Io;
import subak.core.Parallel;

/**
 * Sorts entries of any number in little memory: they are dealt by the top of their hash into buckets, which wait in a file
 * and are each small enough to sort in the processor's cache.
 */
final class Buckets implements AutoCloseable {
    private static final int ROWS_PER_BUCKET = 1 << 16;
    private static final int MOST_BITS = 11;

    /** How many of a bucket's entries go to the file at once. */
    private static final int PIECE = 1024;

    private final Path file;
    private final FileChannel channel;
    private final int shift;
    private final int placeMask;
    private final List<LongArrayList> pieces;
    private final List<Dealer> dealers = new ArrayList<>();
    private long end;

    /** For about so many entries. */
    Buckets(Path file, long rows, int placeMask) {
        this.placeMask = placeMask;
        this.file = file;
        int bits = Math.min(MOST_BITS, Entries.bitsFor(rows / ROWS_PER_BUCKET));
        shift = Long.SIZE - 1 - bits;
        pieces = Stream.generate(LongArrayList::new).limit(1 << bits).toList();
        channel = Io.get(() -> FileChannel.open(
                file, StandardOpenOption.CREATE_NEW, StandardOpenOption.READ, StandardOpenOption.WRITE));
    }

    /** Takes the entries of one thread. */
    final class Dealer {
        private final long[] waiting = new long[pieces.size() * PIECE];
        private final int[] sizes = new int[pieces.size()];
        private final ByteBuffer bytes = pieceBuffer();

        void add(long entry) {
            int bucket = (int) (entry >> shift);
            waiting[bucket * PIECE + sizes[bucket]] = entry;
            if (++sizes[bucket] == PIECE) {
                spill(bucket);
            }
        }

        private void spill(int bucket) {
            bytes.clear().asLongBuffer().put(waiting, bucket * PIECE, PIECE);
            long at = reserve(bucket);
            while (bytes.hasRemaining()) {
                Io.get(() -> channel.write(bytes, at + bytes.position()));
            }
            sizes[bucket] = 0;
        }
    }

    synchronized Dealer dealer() {
        Dealer dealer = new Dealer();
        dealers.add(dealer);
        return dealer;
    }

    private synchronized long reserve(int bucket) {
        pieces.get(bucket).add(end);
        end += PIECE * Long.BYTES;
        return end - PIECE * Long.BYTES;
    }

    /** Gives all the entries in order of hash, a bucket at a time, as the start of an array and its length. */
    void drain(int threads, ObjIntConsumer<long[]> out) {
        Deque<Entries> idle = new ConcurrentLinkedDeque<>();
        List<CompletableFuture<Void>> given = Stream.generate(CompletableFuture<Void>::new)
                .limit(pieces.size())
                .toList();
        Parallel.forEach(threads, IntStream.range(0, pieces.size()).boxed().toList(), bucket -> {
            Entries entries = Objects.requireNonNullElseGet(idle.poll(), Entries::new);
            try {
                int count = read(bucket, entries);
                long[] sorted = entries.sorted(count, shift, placeMask);
                if (bucket > 0) {
                    given.get(bucket - 1).join();
                }
                out.accept(sorted, count);
                idle.push(entries);
            } finally {
                given.get(bucket).complete(null);
            }
        });
    }

    private int read(int bucket, Entries into) {
        long[] spilled = pieces.get(bucket).toArray();
        LongBuffer entries = LongBuffer.wrap(into.room(spilled.length * PIECE
                + dealers.stream().mapToInt(dealer -> dealer.sizes[bucket]).sum()));
        ByteBuffer bytes = pieceBuffer();
        for (long at : spilled) {
            for (bytes.clear(); bytes.hasRemaining(); ) {
                if (Io.get(() -> channel.read(bytes, at + bytes.position())) < 0) {
                    throw new UncheckedIOException(new EOFException(file.toString()));
                }
            }
            entries.put(bytes.flip().asLongBuffer());
        }
        dealers.forEach(dealer -> entries.put(dealer.waiting, bucket * PIECE, dealer.sizes[bucket]));
        return entries.position();
    }

    private static ByteBuffer pieceBuffer() {
        return ByteBuffer.allocate(PIECE * Long.BYTES).order(ByteOrder.nativeOrder());
    }

    @Override
    public void close() {
        Io.run(channel::close);
        Io.discard(file);
    }
}
