package subak.extract.type;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.BufferedWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import subak.core.Io;
import subak.core.Json;
import subak.engine.Sql;

/** The rows of a file that did not parse, kept on disk because there may be millions. */
public final class Flaws implements AutoCloseable {
    private static final int LONGEST_TEXT = 500;

    private final Supplier<Path> newFile;
    private final SortedSet<String> columns = new TreeSet<>();
    private @Nullable Path file;
    private @Nullable BufferedWriter writer;

    /**
     * @param columns those whose values failed or cannot be trusted, with {@code texts} as they were written
     * @param fault the check that the row fails as a whole, if any, with its {@code text}
     */
    record Flaw(
            long line,
            List<String> columns,
            List<String> texts,
            @Nullable String fault,
            @Nullable String text) {}

    public Flaws(Supplier<Path> newFile) {
        this.newFile = newFile;
    }

    static String shortened(String text) {
        return text.length() > LONGEST_TEXT ? text.substring(0, LONGEST_TEXT) + "..." : text;
    }

    void add(Flaw flaw) {
        String line = new String(Json.bytes(flaw), UTF_8);
        synchronized (this) {
            columns.addAll(flaw.columns());
            Io.run(() -> {
                if (writer == null) {
                    file = newFile.get();
                    writer = Files.newBufferedWriter(file);
                }
                writer.append(line).append('\n');
            });
        }
    }

    public synchronized boolean isEmpty() {
        return file == null;
    }

    public synchronized boolean concern(String column) {
        return columns.contains(column);
    }

    /** A table of {@code _line}, {@code _columns}, {@code _texts}, {@code _fault} and {@code _text}. */
    public synchronized String table() {
        Io.run(requireNonNull(writer)::flush);
        return "(SELECT line AS _line, columns AS _columns, texts AS _texts, fault AS _fault, text AS _text FROM read_json("
                + Sql.path(requireNonNull(file))
                + ", format = 'newline_delimited', hive_partitioning = false, columns = {line: 'BIGINT',"
                + " columns: 'VARCHAR[]', texts: 'VARCHAR[]', fault: 'VARCHAR', text: 'VARCHAR'}))";
    }

    /** Forgets them all. */
    @Override
    public synchronized void close() {
        if (writer != null && file != null) {
            Io.run(writer::close);
            Io.discard(file);
        }
        writer = null;
        file = null;
        columns.clear();
    }
}
