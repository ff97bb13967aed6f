package subak.engine;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import java.nio.file.Path;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.duckdb.DuckDBChunkedResult;
import org.duckdb.DuckDBConnection;
import org.duckdb.DuckDBDataChunkReader;
import org.duckdb.DuckDBDriver;
import org.duckdb.DuckDBPreparedStatement;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import subak.core.Json;
import subak.core.Parallel;
import subak.core.task.Context;
import subak.core.task.Resources;
import tools.jackson.databind.JsonNode;

/**
 * The command's DuckDB, in memory and in the project's zone. Any thread may use it: each call takes a connection of its
 * own, so tables and views are shared but must not be {@code TEMP}. Errors are {@link SqlFailure}s.
 */
public final class Duck implements AutoCloseable {
    /** The same for every file of a lake. Level 1 is nearly as small as the default, and much quicker. */
    private static final String PARQUET =
            "FORMAT parquet, COMPRESSION zstd, COMPRESSION_LEVEL 1, WRITE_BLOOM_FILTER false";

    private static final Logger LOG = LoggerFactory.getLogger(Duck.class);
    private static final long LEAST_MEMORY = 128L << 20;

    private static final int BYTES_PER_WRITTEN_VALUE = 64;

    private final int threads;
    private final long memory;
    private final DuckDBConnection database;
    private final Deque<DuckDBConnection> idle = new ConcurrentLinkedDeque<>();
    private final AtomicLong names = new AtomicLong();
    private final Feeds feeds = new Feeds();

    public interface Use<T, R> {
        R apply(T value) throws SQLException;
    }

    public interface Visit<T> {
        void accept(T value) throws SQLException;
    }

    public interface Chunks {
        /** Null at the end. */
        @Nullable
        DuckDBDataChunkReader next();

        /** The last chunk, which now outlives the next, until the caller destroys it. */
        DuckDBDataChunkReader keep();
    }

    /** Opens DuckDB on first use, since a task with nothing to do is quicker without it. */
    public static Duck of(Context context) {
        return context.shared(
                Duck.class,
                () -> new Duck(context.project().zone(), context.resources(), context.temporaryFile("spill")));
    }

    /** Opens it on another thread while this one does other work. A failure to open shows when it is asked for. */
    public static <R> R openDuring(Context context, Supplier<R> work) {
        CompletableFuture<Void> opening = Parallel.start(() -> of(context));
        try {
            return work.get();
        } finally {
            opening.exceptionally(failure -> null).join();
        }
    }

    /** For a command that is sure to open it, and has other work first. */
    public static void preload() {
        var _ = Parallel.start(DriverInternals::loadLibrary);
    }

    public Duck(ZoneId zone, Resources resources, Path spill) {
        threads = resources.threads();
        memory = Math.max(LEAST_MEMORY, resources.duckDb());
        Properties settings = new Properties();
        settings.setProperty("threads", Integer.toString(threads));
        settings.setProperty("memory_limit", memory + "B");
        settings.setProperty("temp_directory", spill.toString());
        settings.setProperty("autoinstall_known_extensions", "false");
        settings.setProperty("autoload_known_extensions", "false");
        settings.setProperty("enable_external_file_cache", "false");
        try {
            database = (DuckDBConnection) new DuckDBDriver().connect("jdbc:duckdb:", settings);
            feeds.register(database);
        } catch (SQLException e) {
            throw SqlFailure.from(e);
        }
        execute("SET GLOBAL TimeZone = " + Sql.text(zone.getId()) + "; SET GLOBAL Calendar = 'gregorian'");
    }

    /** Keeps each query on the thread that asks for it, for work that runs many at once or needs its rows in order. */
    public void withoutHelperThreads(Runnable work) {
        execute("SET GLOBAL threads = 1");
        try {
            work.run();
        } finally {
            execute("SET GLOBAL threads = " + threads);
        }
    }

    /** For work that runs queries side by side, where helpers only get in the way once it has enough for every core. */
    public void sideBySide(boolean fillsEveryCore, Runnable work) {
        if (fillsEveryCore) {
            withoutHelperThreads(work);
        } else {
            work.run();
        }
    }

    /** A name for a table or view that no other work uses. */
    public String newName(String stem) {
        return "_" + stem + "_" + names.incrementAndGet();
    }

    /** Runs a statement, and gives the number of rows that it changed or wrote. */
    public long execute(String sql) {
        return withConnection(sql, connection -> {
            try (Statement statement = connection.createStatement()) {
                statement.execute(sql);
                return statement.getLargeUpdateCount();
            }
        });
    }

    /** Hands over the result of a query, which is held in memory; {@link #scan} streams a large one. */
    public <R> R query(String sql, Use<ResultSet, R> reader) {
        return withConnection(sql, connection -> {
            try (PreparedStatement statement = connection.prepareStatement(sql);
                    ResultSet rows = statement.executeQuery()) {
                return reader.apply(rows);
            }
        });
    }

    public <R> List<R> list(String sql, Use<ResultSet, R> row) {
        return query(sql, rows -> {
            List<R> all = new ArrayList<>();
            while (rows.next()) {
                all.add(row.apply(rows));
            }
            return all;
        });
    }

    /** The one number that a query gives. */
    public long number(String sql) {
        return list(sql, row -> row.getLong(1)).get(0);
    }

    /** A query's columns with their DuckDB types, without running it. */
    public List<Map.Entry<String, String>> describe(String sql) {
        return list("DESCRIBE " + sql, row -> Map.entry(row.getString(1), row.getString(2)));
    }

    /** The syntax tree of some SQL, or DuckDB's complaint in the same form; empty if it nests too deeply to read. */
    public Optional<JsonNode> parse(String sql) {
        String json = list("SELECT json_serialize_sql(" + Sql.text(sql) + ")::VARCHAR", row -> row.getString(1))
                .get(0);
        return Json.parse(json.getBytes(UTF_8), JsonNode.class);
    }

    /** Reads a query's result in order, a few thousand rows at a time; see {@link InVector}. */
    public void scan(String sql, Visit<DuckDBDataChunkReader> reader) {
        stream(sql, chunks -> {
            for (DuckDBDataChunkReader chunk = chunks.next(); chunk != null; chunk = chunks.next()) {
                reader.accept(chunk);
            }
            return true;
        });
    }

    /** Like {@link #scan}, but the reader asks for each chunk, and so can walk two results side by side. */
    public <R> R stream(String sql, Use<Chunks, R> reader) {
        return withConnection(sql, connection -> {
            try (DuckDBPreparedStatement statement = connection.prepare(sql);
                    DuckDBChunkedResult result = statement.query()) {
                return reader.apply(new ResultChunks(result));
            }
        });
    }

    private record ResultChunks(DuckDBChunkedResult result) implements Chunks {
        @Override
        public @Nullable DuckDBDataChunkReader next() {
            try {
                if (result.nextChunk()) {
                    return result.chunk();
                }
                DriverInternals.throwIfFailed(result);
                return null;
            } catch (SQLException e) {
                throw SqlFailure.from(e);
            }
        }

        @Override
        public DuckDBDataChunkReader keep() {
            return DriverInternals.takeChunk(result);
        }
    }

    /** Lets {@code use} run one query over rows that Java makes, by giving it the SQL of a table. */
    public <R> R over(Feed feed, Function<String, R> use) {
        return feeds.over(feed, use);
    }

    /** Each thread holds a row group whole while it writes it, so a wide file gets short ones where memory is scarce. */
    public int rowGroupRows(int columns, int most) {
        return (int) Math.max(Feed.CHUNK, Math.min(most, memory / threads / BYTES_PER_WRITTEN_VALUE / columns));
    }

    /** Writes a query's result, in order, as the lake's Parquet files are written, and gives the number of rows. */
    public long writeParquet(String sql, Path file, String... options) {
        String more = Stream.of(options).map(option -> ", " + option).collect(joining());
        return execute("COPY (" + sql + "\n) TO " + Sql.text(file.toString()) + " (" + PARQUET + more + ")");
    }

    private <R> R withConnection(String sql, Use<DuckDBConnection, R> use) {
        long start = System.nanoTime();
        try {
            DuckDBConnection connection = idle.poll();
            if (connection == null) {
                connection = database.duplicate();
            }
            try {
                return use.apply(connection);
            } finally {
                idle.push(connection);
            }
        } catch (SQLException e) {
            throw SqlFailure.from(e);
        } finally {
            LOG.debug(
                    "{} ms: {}",
                    (System.nanoTime() - start) / 1_000_000,
                    sql.substring(0, Math.min(sql.length(), 200)).replace('\n', ' '));
        }
    }

    @Override
    public void close() {
        try {
            for (DuckDBConnection connection : idle) {
                connection.close();
            }
            database.close();
        } catch (SQLException e) {
            throw SqlFailure.from(e);
        }
    }
}
