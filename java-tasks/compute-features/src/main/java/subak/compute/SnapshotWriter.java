package subak.compute;

import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.function.Supplier;
import subak.compute.sweep.Sweep;
import subak.core.Io;
import subak.core.lake.ParquetFooter;
import subak.core.project.FeatureSet;
import subak.core.task.Context;
import subak.engine.Duck;
import subak.engine.Feed;
import subak.engine.ParquetJoiner;
import subak.engine.RowDigests;
import subak.engine.Sql;
import subak.engine.bind.BoundSet;
import subak.engine.bind.SetSql;

/** Adds the derived columns to a snapshot's rows, and writes them as one Parquet file in entity order. */
record SnapshotWriter(
        Context context,
        BoundSet bound,
        Supplier<Path> newFile,
        Predicate<LocalDate> wantsDigests,
        Consumer<Computation.Result> take)
        implements Sweep.Output {
    /** A dictionary pays for counts and flags, and is given up early on anything else. */
    private static final String ENCODING = "DICTIONARY_SIZE_LIMIT 1024";

    /** Up to this length, zstd packs a column of 8-byte values both better and sooner. */
    private static final int LONGEST_ROW_GROUP = 32_768;

    @Override
    public Path write(LocalDate day, Feed feed, boolean whole) {
        Path file = newFile.get();
        if (!wantsDigests.test(day)) {
            return Duck.of(context).over(feed, table -> write(day, table, whole, file));
        }
        try (OutputStream digests = Files.newOutputStream(digestsOf(file))) {
            return Duck.of(context).over(RowDigests.taken(feed, digests), table -> write(day, table, whole, file));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    Path write(LocalDate day, String table, boolean whole, Path file) {
        String typed = typed(table);
        return whole || !bound.looksAcrossRows() ? finished(day, typed, file) : copy("FROM " + typed, file);
    }

    @Override
    public void finish(LocalDate day, List<Path> pieces, long eventsWithoutEntity) {
        Path file = ParquetJoiner.join(pieces);
        if (pieces.size() > 1 && bound.looksAcrossRows()) {
            Path unfinished = file;
            file = finished(day, Sql.parquet(unfinished), newFile.get());
            Io.discard(unfinished);
        }
        List<Path> digests = wantsDigests.test(day)
                ? pieces.stream().map(SnapshotWriter::digestsOf).toList()
                : List.of();
        take.accept(new Computation.Result(day, file, ParquetFooter.of(file).rows(), eventsWithoutEntity, digests));
        digests.forEach(Io::discard);
    }

    private static Path digestsOf(Path piece) {
        return piece.resolveSibling(piece.getFileName() + ".digests");
    }

    private String typed(String table) {
        return bound.columns().stream()
                .filter(column -> !bound.set().derived().containsKey(column.name()))
                .map(column ->
                        "CAST(" + Sql.name(column.name()) + " AS " + column.type() + ") AS " + Sql.name(column.name()))
                .collect(joining(", ", "(SELECT ", " FROM " + table + ")"));
    }

    private Path finished(LocalDate day, String table, Path file) {
        FeatureSet set = bound.set();
        boolean inOrder = set.sql() == null && !bound.looksAcrossRows() && !bound.hasSubquery();
        String query = SetSql.finish(bound, table, day);
        return copy(inOrder ? query : Sql.nullable(query + " ORDER BY " + Sql.names(set.entity())), file);
    }

    private Path copy(String query, Path file) {
        Duck duck = Duck.of(context);
        duck.writeParquet(
                query,
                file,
                ENCODING,
                "ROW_GROUP_SIZE " + duck.rowGroupRows(bound.columns().size(), LONGEST_ROW_GROUP));
        return file;
    }
}
