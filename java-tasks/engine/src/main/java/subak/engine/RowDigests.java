package subak.engine;

import java.io.DataOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.IntBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import java.util.zip.CRC32C;
import java.util.zip.CheckedOutputStream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import subak.core.Digest;
import subak.core.Io;
import subak.core.lake.DataFile;
import subak.core.lake.Definition;
import subak.core.project.Field;
import subak.core.store.Leftovers;
import subak.core.store.Store;

/**
 * A cache of 32 bits for each row of a recent snapshot's file, taken while it was written, so that counting the entities that
 * changed need not unpack two whole files. Rows with different digests differ; equal digests are no proof of equal rows.
 */
public record RowDigests(Store store, String featureSet) {
    /** Raise this when a row's digest changes. */
    private static final int LAYOUT = 2;

    private static final Logger LOG = LoggerFactory.getLogger(RowDigests.class);

    /** The same rows, whose digests go to a stream as DuckDB pulls them. */
    public static Feed taken(Feed feed, OutputStream digests) {
        long[] hashes = new long[Feed.CHUNK];
        long[] spare = new long[2 * Feed.CHUNK];
        ByteBuffer bytes = ByteBuffer.allocate(Feed.CHUNK * Integer.BYTES);
        return new Feed() {
            @Override
            public List<Field> fields() {
                return feed.fields();
            }

            @Override
            public int fill(List<OutVector> vectors) {
                int rows = feed.fill(vectors);
                Arrays.fill(hashes, 0);
                vectors.forEach(vector -> vector.mixInto(hashes, rows, spare));
                for (int row = 0; row < rows; row++) {
                    bytes.putInt(row * Integer.BYTES, (int) (OutVector.mix(hashes[row], 0) >>> 32));
                }
                Io.run(() -> digests.write(bytes.array(), 0, rows * Integer.BYTES));
                return rows;
            }
        };
    }

    /** Keeps the digests of a file, which were taken in these pieces. */
    public void keep(Definition definition, DataFile file, List<Path> pieces) {
        CRC32C checksum = new CRC32C();
        try {
            Io.swapIn(path(definition, file), draft -> {
                try (DataOutputStream out =
                        new DataOutputStream(new CheckedOutputStream(Files.newOutputStream(draft), checksum))) {
                    for (Path piece : pieces) {
                        Files.copy(piece, out);
                    }
                    out.writeInt((int) checksum.getValue());
                }
            });
        } catch (IOException e) {
            LOG.debug("could not keep the digests of {}: {}", file.path(), e.toString());
        }
    }

    /** Nothing if they are missing or damaged. */
    public Optional<IntBuffer> of(Definition definition, DataFile file) {
        try (FileChannel channel = FileChannel.open(path(definition, file))) {
            if (channel.size() != (file.rows() + 1) * Integer.BYTES || channel.size() > Integer.MAX_VALUE) {
                return Optional.empty();
            }
            ByteBuffer bytes = channel.map(FileChannel.MapMode.READ_ONLY, 0, channel.size());
            int end = bytes.limit() - Integer.BYTES;
            CRC32C checksum = new CRC32C();
            checksum.update(bytes.slice(0, end));
            return (int) checksum.getValue() == bytes.getInt(end) ? Optional.of(bytes.asIntBuffer()) : Optional.empty();
        } catch (IOException absent) {
            return Optional.empty();
        }
    }

    public void keepOnly(Definition definition, Stream<DataFile> files) {
        Set<Path> kept = files.map(file -> path(definition, file)).collect(Collectors.toSet());
        Leftovers.children(folder()).stream()
                .filter(path -> !kept.contains(path))
                .forEach(Io::discard);
    }

    private Path path(Definition definition, DataFile file) {
        return folder().resolve(Digest.of(LAYOUT, definition.text(), file.sha256()));
    }

    private Path folder() {
        return store.cache().resolve("digests").resolve(featureSet);
    }
}
