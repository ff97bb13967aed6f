package subak.core.lake;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.BiFunction;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.Util;
import subak.core.Failure;
import subak.core.Io;
import subak.core.Words;
import subak.core.store.Store;
import tools.jackson.databind.util.ByteBufferBackedInputStream;

/** Reads the end of a Parquet file with Apache Parquet's own structures, independently of the writer. */
public record ParquetFooter(FileMetaData metadata, long offset) {
    public static final String MAGIC = "PAR1";

    /** The footer's length and the magic word. */
    private static final int TRAILER = 8;

    public static ParquetFooter of(Path file) {
        return read(file.toString(), Io.get(() -> Files.size(file)), (offset, length) -> Io.read(file, offset, length));
    }

    /** Refuses a file that is missing, or whose size or row count is not the recorded one. */
    public static ParquetFooter of(Store store, DataFile file) {
        String location = store.location(file.path());
        long bytes = store.stat(file.path())
                .orElseThrow(() -> damaged(location, "it is missing"))
                .bytes();
        if (bytes != file.bytes()) {
            throw damaged(
                    location, "it has " + Words.count(bytes, "byte") + " instead of " + Words.number(file.bytes()));
        }
        ParquetFooter footer = read(location, bytes, (offset, length) -> store.read(file.path(), offset, length));
        if (footer.rows() != file.rows()) {
            throw damaged(
                    location,
                    "it has " + Words.count(footer.rows(), "row") + " instead of " + Words.number(file.rows()));
        }
        return footer;
    }

    public long rows() {
        return metadata.getNum_rows();
    }

    private static ParquetFooter read(String location, long bytes, BiFunction<Long, Integer, byte[]> reader) {
        if (bytes < TRAILER + MAGIC.length()) {
            throw damaged(location, "it is too short");
        }
        byte[] trailer = reader.apply(bytes - TRAILER, TRAILER);
        int length = ByteBuffer.wrap(trailer).order(ByteOrder.LITTLE_ENDIAN).getInt();
        long offset = bytes - TRAILER - length;
        if (!new String(trailer, UTF_8).endsWith(MAGIC) || length < 0 || offset < MAGIC.length()) {
            throw damaged(location, "it does not end in a footer");
        }
        try {
            return new ParquetFooter(
                    Util.readFileMetaData(
                            new ByteBufferBackedInputStream(ByteBuffer.wrap(reader.apply(offset, length)))),
                    offset);
        } catch (IOException e) {
            throw damaged(location, "its footer cannot be read");
        }
    }

    private static Failure damaged(String location, String reason) {
        return Failure.refused("the Parquet file " + location + " is damaged: " + reason);
    }
}
