package subak.extract.read;

import com.github.luben.zstd.ZstdInputStream;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.channels.ReadableByteChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.ZoneId;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.zip.GZIPInputStream;
import subak.core.Io;
import subak.core.project.Column;
import subak.core.project.Format;

/**
 * A local file, and how to read it.
 *
 * @param name what messages call it; its extension tells the format unless that is stated
 * @param zone the zone of times written without one
 */
public record InputFile(String name, Path local, Format format, ZoneId zone) {
    private static final Pattern EXTENSION = Pattern.compile("(?i)\\.([a-z0-9]{1,8}?)(\\.(gz|zst))?$");
    private static final byte[] GZIP = {0x1f, (byte) 0x8b};
    private static final byte[] ZSTD = {0x28, (byte) 0xb5, 0x2f, (byte) 0xfd};
    private static final byte[] ZIP = {'P', 'K', 3, 4};
    private static final int BUFFER = 1 << 16;

    /** What a copy of a file with this name should end in, such as {@code csv.gz}. */
    public static String extension(String name) {
        Matcher extension = EXTENSION.matcher(name);
        return extension.find() ? extension.group().substring(1).toLowerCase(Locale.ROOT) : "txt";
    }

    public Format.Type type() {
        if (format.type() != null) {
            return format.type();
        }
        return switch (extension(name).replaceFirst("\\..*", "")) {
            case "jsonl", "ndjson" -> Format.Type.JSONL;
            case "json" -> Format.Type.JSON;
            case "parquet", "pq" -> Format.Type.PARQUET;
            case "xlsx", "xlsm" -> Format.Type.XLSX;
            default -> Format.Type.CSV;
        };
    }

    public long bytes() {
        return Io.get(() -> Files.size(local));
    }

    /** Opens it to read these columns. With none, it finds its header by its shape alone. */
    public Input open(Workspace workspace, List<Column> columns) {
        FieldNames wanted = new FieldNames(columns);
        return switch (type()) {
            case CSV -> CsvInput.open(this, wanted);
            case JSON, JSONL -> JsonInput.open(this, wanted);
            case PARQUET -> new ParquetInput(this, wanted, workspace);
            case XLSX -> XlsxInput.open(this, wanted, workspace);
        };
    }

    /** For formats that are not read from start to end. */
    Path unpacked(Workspace workspace) {
        if (!isPacked()) {
            return local;
        }
        Path plain = workspace.temporaryFile().apply("unpacked");
        Io.run(() -> {
            try (InputStream in = stream()) {
                Files.copy(in, plain);
            }
        });
        return plain;
    }

    boolean isPacked() {
        return startsWith(GZIP) || startsWith(ZSTD);
    }

    boolean isZip() {
        return startsWith(ZIP);
    }

    private boolean startsWith(byte[] magic) {
        return Arrays.equals(Io.read(local, 0, magic.length), magic);
    }

    /** Like {@link #stream}, which would hand a plain file over in small pieces. */
    ReadableByteChannel channel() {
        return isPacked() ? Channels.newChannel(stream()) : Io.get(() -> FileChannel.open(local));
    }

    /** Its bytes, unpacked. */
    InputStream stream() {
        InputStream stored = Io.get(() -> Files.newInputStream(local));
        if (!isPacked()) {
            return stored;
        }
        try {
            return new Unpacked(
                    startsWith(GZIP) ? new GZIPInputStream(stored, BUFFER) : new ZstdInputStream(stored),
                    Limits.mostUnpacked(bytes()));
        } catch (IOException e) {
            Io.run(stored::close);
            throw damaged(e);
        }
    }

    private static Unreadable damaged(IOException error) {
        return new Unreadable("it cannot be unpacked, so it is damaged or not yet whole"
                + (error.getMessage() == null ? "" : ": " + error.getMessage()));
    }

    private static final class Unpacked extends FilterInputStream {
        private long left;

        Unpacked(InputStream in, long most) {
            super(in);
            left = most;
        }

        @Override
        public int read(byte[] buffer, int offset, int length) {
            try {
                int count = in.read(buffer, offset, length);
                left -= Math.max(count, 0);
                if (left < 0) {
                    throw Limits.tooPacked();
                }
                return count;
            } catch (IOException e) {
                throw damaged(e);
            }
        }
    }
}
