package subak.compute.sweep;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.IntFunction;
import java.util.function.Predicate;
import java.util.zip.CRC32C;
import subak.compute.fold.Cells;
import subak.compute.values.Saved;
import subak.compute.values.Tuples;
import subak.core.Io;
import subak.core.Json;

/**
 * Tiles in a file: packed blocks, then a heading with all the rest, where the heading starts, and a checksum. Each reader
 * unpacks one block at a time, so the tiles are never in memory together.
 */
final class TileFile implements TileStore, AutoCloseable {
    private static final int BUFFER = 1 << 16;

    final TileCache.Contents contents;
    final EntityRange range;
    final Domains domains;
    private final FileChannel channel;
    private final int[] blockEnds;
    private final long[] offsets;
    private final int[] starts;
    private final Tuples entities;

    private TileFile(FileChannel channel, Blueprint blueprint, TileCache.Contents contents, Saved.Reader heading) {
        this.channel = channel;
        this.contents = contents;
        range = EntityRange.restore(blueprint.entityTypes(), heading);
        blockEnds = heading.ints();
        offsets = heading.longs();
        starts = heading.ints();
        entities = Tuples.restore(blueprint.entityTypes(), heading);
        domains = new Domains(blueprint);
        domains.all().forEach(domain -> domain.restore(heading));
    }

    /** Nothing if the file is damaged, or is not wanted. */
    static Optional<TileFile> open(Path file, Blueprint blueprint, Predicate<TileCache.Contents> wanted)
            throws IOException {
        FileChannel channel = FileChannel.open(file);
        Optional<TileFile> opened = Optional.empty();
        try {
            long trailer = channel.size() - 2L * Long.BYTES;
            if (trailer > 0
                    && checksum(channel, trailer + Long.BYTES)
                            == readerAt(channel, trailer + Long.BYTES).number()) {
                Saved.Reader heading =
                        readerAt(channel, readerAt(channel, trailer).number());
                opened = Json.parse(heading.text().getBytes(UTF_8), TileCache.Contents.class)
                        .filter(wanted)
                        .map(contents -> new TileFile(channel, blueprint, contents, heading));
            }
            return opened;
        } finally {
            if (opened.isEmpty()) {
                channel.close();
            }
        }
    }

    @Override
    public Tuples entities() {
        return entities;
    }

    @Override
    public int[] starts() {
        return starts;
    }

    @Override
    public int firstDay() {
        return (int) contents.after().toEpochDay() + (contents.history() == null ? 1 : 0);
    }

    @Override
    public int lastDay() {
        return (int) contents.last().toEpochDay();
    }

    @Override
    public IntFunction<Block> reader() {
        List<Cells> cells = domains.newCells(1);
        return tile -> {
            int found = Arrays.binarySearch(blockEnds, tile);
            int index = found < 0 ? -found - 1 : found + 1;
            if (index == blockEnds.length) {
                return new Block(tile, new int[0], domains.newCells(1));
            }
            Saved.Reader in = readerAt(channel, offsets[index]);
            int[] days = in.ints();
            for (Cells column : cells) {
                column.restore(in);
                column.freeze();
            }
            return new Block(blockEnds[index] - days.length, days, cells);
        };
    }

    @Override
    public void close() {
        Io.run(channel::close);
    }

    private static long checksum(FileChannel channel, long end) throws IOException {
        CRC32C checksum = new CRC32C();
        ByteBuffer buffer = ByteBuffer.allocateDirect(BUFFER * 4);
        for (long at = 0;
                at < end && channel.read(buffer.clear().limit((int) Math.min(buffer.capacity(), end - at)), at) > 0;
                at += buffer.limit()) {
            checksum.update(buffer.flip());
        }
        return checksum.getValue();
    }

    /** Several can read at once, since none moves the channel's own position. */
    private static Saved.Reader readerAt(FileChannel channel, long offset) {
        return new Saved.Reader(new BufferedInputStream(
                new InputStream() {
                    private long position = offset;

                    @Override
                    public int read(byte[] bytes, int start, int length) throws IOException {
                        int count = channel.read(ByteBuffer.wrap(bytes, start, length), position);
                        position += Math.max(count, 0);
                        return count;
                    }

                    @Override
                    public int read() throws IOException {
                        byte[] one = readNBytes(1);
                        return one.length == 0 ? -1 : Byte.toUnsignedInt(one[0]);
                    }
                },
                BUFFER));
    }
}
