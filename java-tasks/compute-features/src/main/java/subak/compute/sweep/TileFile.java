package subak.compute.sweep;

import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import java.util.zip.CRC32C;
import java.util.zip.CheckedOutputStream;
import subak.compute.fold.Cells;
import subak.compute.fold.Measure;
import subak.compute.values.Dictionary;
import subak.compute.values.Saved;
import subak.core.Io;

/**
 * Grouped tiles in a file: a heading, the entities, the domains, the days, each measure's cells in blocks, where each measure
 * starts, and a checksum. Cells are read a block at a time straight into their new places, so they are never in memory twice.
 */
record TileFile(FileChannel channel) implements AutoCloseable {
    private static final int BUFFER = 1 << 16;
    private static final int BLOCK = 1 << 15;

    /** Entities are numbered anew in their order, which makes the next sort and the next grouping sequential. */
    static void write(Path file, String heading, Blueprint blueprint, Tiles tiles) throws IOException {
        CRC32C checksum = new CRC32C();
        try (DataOutputStream stream = new DataOutputStream(
                new BufferedOutputStream(new CheckedOutputStream(Files.newOutputStream(file), checksum), BUFFER))) {
            Saved.Writer out = new Saved.Writer(stream);
            out.text(heading);
            int[] ranks = IntStream.range(0, tiles.order.length)
                    .filter(rank -> tiles.starts[rank + 1] > tiles.starts[rank])
                    .toArray();
            Dictionary sorted = new Dictionary(blueprint.entityTypes());
            sorted.add(
                    tiles.entities,
                    IntStream.of(ranks).map(rank -> tiles.order[rank]).toArray(),
                    ranks.length,
                    new int[ranks.length]);
            sorted.save(out);
            tiles.domains.all().forEach(domain -> domain.save(out));
            out.ints(IntStream.of(ranks)
                    .map(rank -> tiles.starts[rank + 1] - tiles.starts[rank])
                    .toArray());
            out.ints(tiles.days);
            List<Long> starts = new ArrayList<>();
            for (Measure measure : blueprint.measures()) {
                stream.flush();
                starts.add(Files.size(file));
                writeCells(measure, tiles, out);
            }
            starts.forEach(out::number);
            stream.flush();
            out.number(checksum.getValue());
        }
    }

    boolean isWhole() throws IOException {
        long end = channel.size() - Long.BYTES;
        CRC32C checksum = new CRC32C();
        ByteBuffer buffer = ByteBuffer.allocateDirect(BUFFER * 4);
        for (long at = 0; at < end; at += buffer.limit()) {
            if (channel.read(buffer.clear().limit((int) Math.min(buffer.capacity(), end - at)), at) < 0) {
                return false;
            }
            checksum.update(buffer.flip());
        }
        return end > 0 && readerAt(end).number() == checksum.getValue();
    }

    String heading() {
        return readerAt(0).text();
    }

    /** Fills an empty dictionary and domains. The tiles can be used until the file is closed. */
    LooseTiles restore(Blueprint blueprint, Dictionary entities, Domains domains, long cellBytes) {
        Saved.Reader in = readerAt(0);
        in.text();
        entities.restore(in);
        domains.all().forEach(domain -> domain.restore(in));
        int[] counts = in.ints();
        int[] days = in.ints();
        int[] owners = new int[days.length];
        for (int entity = 0, start = 0; entity < counts.length; start += counts[entity++]) {
            Arrays.fill(owners, start, start + counts[entity], entity);
        }
        List<Measure> measures = blueprint.measures();
        return new LooseTiles(
                owners,
                days,
                (index, into, target) -> {
                    Saved.Reader cells =
                            readerAt(readerAt(Io.get(channel::size) - (long) Long.BYTES * (measures.size() + 1 - index))
                                    .number());
                    Cells block = measures.get(index).newCells(domains.of(measures.get(index)), 0);
                    for (int start = 0; start < into.length; start += BLOCK) {
                        block.restore(cells);
                        Indexes.scatter(block, 0, into, start, Math.min(BLOCK, into.length - start), target);
                    }
                },
                cellBytes);
    }

    @Override
    public void close() {
        Io.run(channel::close);
    }

    private static void writeCells(Measure measure, Tiles tiles, Saved.Writer out) {
        int[] inOrder = IntStream.range(0, BLOCK).toArray();
        for (int start = 0; start < tiles.days.length; start += BLOCK) {
            int count = Math.min(BLOCK, tiles.days.length - start);
            Cells block = measure.newCells(tiles.domains.of(measure), count);
            Indexes.scatter(tiles.cells(measure), start, inOrder, 0, count, block);
            block.seal();
            block.save(out);
        }
    }

    /** Several can read at once, since none moves the channel's own position. */
    private Saved.Reader readerAt(long offset) {
        return new Saved.Reader(new DataInputStream(new BufferedInputStream(new InputStream() {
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
        })));
    }
}
