package subak.compute;

import static java.util.stream.Collectors.joining;

import java.nio.file.Path;
import java.time.LocalDate;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Supplier;
import subak.compute.sweep.Sweep;
import subak.core.Io;
import subak.core.lake.ParquetFooter;
import subak.core.project.FeatureSet;
import subak.core.task.Context;
import subak.engine.Duck;
import subak.engine.Feed;
import subak.engine.Sql;
import subak.engine.bind.BoundSet;
import subak.engine.bind.SetSql;

/** Adds the derived columns to a snapshot's rows, and writes them as one Parquet file in entity order. */
record SnapshotWriter(Context context, BoundSet bound, Supplier<Path> newFile, Consumer<Computation.Result> take)
        implements Sweep.Output {
    /** A dictionary pays for counts and flags, and is given up early on anything else. */
    private static final String ENCODING = "DICTIONARY_SIZE_LIMIT 1024";

    /** A row group is held whole while it is written, so a wide snapshot gets shorter ones. */
    private static final int CELLS_PER_ROW_GROUP = 2_000_000;

    @Override
    public Path write(LocalDate day, String table, boolean whole) {
        String typed = typed(table);
        return whole || !bound.looksAcrossRows() ? finished(day, typed) : copy("FROM " + typed);
    }

    @Override
    public void finish(LocalDate day, List<Path> pieces, long eventsWithoutEntity) {
        Path file = ParquetJoiner.join(pieces);
        if (pieces.size() > 1 && bound.looksAcrossRows()) {
            Path unfinished = file;
            file = finished(day, Sql.parquet(unfinished));
            Io.discard(unfinished);
        }
        take.accept(new Computation.Result(day, file, ParquetFooter.of(file).rows(), eventsWithoutEntity));
    }

    private String typed(String table) {
        return bound.columns().stream()
                .filter(column -> !bound.set().derived().containsKey(column.name()))
                .map(column ->
                        "CAST(" + Sql.name(column.name()) + " AS " + column.type() + ") AS " + Sql.name(column.name()))
                .collect(joining(", ", "(SELECT ", " FROM " + table + ")"));
    }

    private Path finished(LocalDate day, String table) {
        FeatureSet set = bound.set();
        boolean inOrder = set.sql() == null && !bound.looksAcrossRows() && !bound.hasSubquery();
        String query = SetSql.finish(bound, table, day);
        return copy(inOrder ? query : Sql.nullable(query + " ORDER BY " + Sql.names(set.entity())));
    }

    private Path copy(String query) {
        Path file = newFile.get();
        int rowGroup = Math.max(
                Feed.CHUNK,
                Math.min(32_768, CELLS_PER_ROW_GROUP / bound.columns().size()));
        Duck.of(context).writeParquet(query, file, ENCODING, "ROW_GROUP_SIZE " + rowGroup);
        return file;
    }
}
