package subak.engine;

import static java.util.Objects.requireNonNull;

import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import org.duckdb.DuckDBColumnType;
import org.duckdb.DuckDBConnection;
import org.duckdb.DuckDBDataChunkWriter;
import org.duckdb.DuckDBFunctions;
import org.duckdb.DuckDBLogicalType;
import org.duckdb.DuckDBTableFunction;
import org.duckdb.DuckDBTableFunctionBindInfo;
import org.duckdb.DuckDBTableFunctionCallInfo;
import org.duckdb.DuckDBTableFunctionInitInfo;
import subak.core.Failure;
import subak.core.project.DataType;
import subak.core.project.Field;

/** The one table function through which DuckDB reads every {@link Feed}. */
final class Feeds implements DuckDBTableFunction<Long, Object, Object> {
    private static final String NAME = "subak_feed";

    private final Map<Long, Open> open = new ConcurrentHashMap<>();
    private final AtomicLong numbers = new AtomicLong();

    /** DuckDB turns a feed's error into text, so the error itself is kept here. */
    record Open(Feed feed, List<Field> fields, AtomicReference<Throwable> error) {}

    void register(DuckDBConnection connection) throws SQLException {
        try (var builder = DuckDBFunctions.tableFunction()) {
            builder.withName(NAME)
                    .withParameter(DuckDBColumnType.BIGINT)
                    .withFunction(this)
                    .register(connection);
        }
    }

    <R> R over(Feed feed, Function<String, R> use) {
        long number = numbers.incrementAndGet();
        Open opened = new Open(feed, feed.fields(), new AtomicReference<>());
        open.put(number, opened);
        try {
            return use.apply(NAME + "(" + number + ")");
        } catch (SqlFailure e) {
            Throwable own = opened.error.get();
            throw own == null ? e : Failure.of(own);
        } finally {
            open.remove(number);
        }
    }

    /** Gives the feed's number, not the feed: DuckDB may hold on to what is bound for longer than the feed should live. */
    @Override
    public Long bind(DuckDBTableFunctionBindInfo info) throws SQLException {
        long number = info.getParameter(0).getLong();
        for (Field field : requireNonNull(open.get(number)).fields) {
            try (DuckDBLogicalType type = logicalType(field.type())) {
                info.addResultColumn(field.name(), type);
            }
        }
        return number;
    }

    @Override
    public Object init(DuckDBTableFunctionInitInfo info) {
        info.setMaxThreads(
                requireNonNull(open.get(info.<Long>getBindData())).feed.threads());
        return NAME;
    }

    @Override
    public long apply(DuckDBTableFunctionCallInfo info, DuckDBDataChunkWriter chunk) {
        Open opened = requireNonNull(open.get(info.<Long>getBindData()));
        try {
            List<OutVector> vectors = new ArrayList<>();
            for (Field field : opened.fields) {
                vectors.add(new OutVector(chunk.vector(vectors.size()), field.type()));
            }
            int rows = opened.feed.fill(vectors);
            vectors.forEach(vector -> vector.finish(rows));
            return rows;
        } catch (RuntimeException | Error e) {
            opened.error.set(e);
            throw e;
        }
    }

    private static DuckDBLogicalType logicalType(DataType type) throws SQLException {
        return switch (type.kind()) {
            case DECIMAL -> DuckDBLogicalType.decimal(type.precision(), type.scale());
            case STRING -> DuckDBLogicalType.of(DuckDBColumnType.VARCHAR);
            case BOOLEAN -> DuckDBLogicalType.of(DuckDBColumnType.BOOLEAN);
            case INT -> DuckDBLogicalType.of(DuckDBColumnType.INTEGER);
            case BIGINT -> DuckDBLogicalType.of(DuckDBColumnType.BIGINT);
            case DOUBLE -> DuckDBLogicalType.of(DuckDBColumnType.DOUBLE);
            case DATE -> DuckDBLogicalType.of(DuckDBColumnType.DATE);
            case TIMESTAMP -> DuckDBLogicalType.of(DuckDBColumnType.TIMESTAMP_WITH_TIME_ZONE);
        };
    }
}
