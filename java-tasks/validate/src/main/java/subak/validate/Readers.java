package subak.validate;

import static java.util.stream.Collectors.joining;

import java.nio.IntBuffer;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import subak.core.lake.DataFile;
import subak.core.lake.Definition;
import subak.core.project.DataType;
import subak.core.task.Context;
import subak.engine.Duck;
import subak.engine.RowDigests;
import subak.engine.Sql;
import subak.engine.pages.PagedFile;
import subak.engine.pages.Unpacker;
import subak.engine.pages.UnusualFile;

/** The ways to read a snapshot's rows for a {@link Comparison}, quickest first. Only the last takes several files, or any file. */
final class Readers {
    interface Reader {
        void read(List<DataFile> files, Consumer<EntityCursor> use);
    }

    private final Context context;
    private final Definition definition;
    private final int entityColumns;
    private final List<Definition.Output> columns;

    /** Reads the entity's columns, and the features too if {@code withFeatures}. */
    Readers(Context context, Definition definition, boolean withFeatures) {
        this.context = context;
        this.definition = definition;
        entityColumns = definition.entity().size();
        columns = withFeatures ? definition.columns() : definition.entityColumns();
    }

    Optional<Reader> ofDigests(RowDigests digests, Definition other) {
        if (!other.equals(definition) || !areOwnTypes(definition.entityColumns())) {
            return Optional.empty();
        }
        List<DataType> types = Stream.concat(types(definition.entityColumns()).stream(), Stream.of(DataType.INT))
                .toList();
        return Optional.of((files, use) -> {
            IntBuffer rows =
                    digests.of(definition, files.get(0)).orElseThrow(() -> new UnusualFile("it has no digests"));
            readPages(
                    files.get(0),
                    entityColumns,
                    batches -> use.accept(new EntityCursor(batches.with(rows), types, entityColumns)));
        });
    }

    /** Equal stretches of two files are equal as bytes, so nearly nothing has to be decoded. */
    Optional<Reader> ofPages() {
        if (!areOwnTypes(columns)) {
            return Optional.empty();
        }
        return Optional.of((files, use) -> readPages(
                files.get(0),
                columns.size(),
                batches -> use.accept(new EntityCursor(batches, types(columns), entityColumns))));
    }

    Reader ofDuckDb() {
        return (files, use) -> Duck.of(context).stream(query(files), chunks -> {
            use.accept(new EntityCursor(Batches.of(chunks, types(columns)), types(columns), entityColumns));
            return true;
        });
    }

    /** The text of a list, map or other rare type spells out every bit of it. */
    private String query(List<DataFile> files) {
        String order = files.size() == 1 && areOwnTypes(definition.entityColumns())
                ? ""
                : IntStream.rangeClosed(1, entityColumns)
                        .mapToObj(String::valueOf)
                        .collect(joining(", ", " ORDER BY ", ""));
        return columns.stream()
                .map(column -> Sql.name(column.name()) + (areOwnTypes(List.of(column)) ? "" : "::VARCHAR"))
                .collect(joining(
                        ", ", "SELECT ", " FROM " + Sql.parquet(context.lake().local(files)) + order));
    }

    private void readPages(DataFile file, int width, Consumer<Batches> use) {
        long memory = context.resources().heap() / (4L * context.resources().threads());
        try (Unpacker unpacker = new Unpacker()) {
            use.accept(Batches.of(new PagedFile(context.lake().local(file)), unpacker, width, memory));
        }
    }

    private static List<DataType> types(List<Definition.Output> columns) {
        return columns.stream()
                .map(column -> DataType.ofSql(column.type()).orElse(DataType.STRING))
                .toList();
    }

    private static boolean areOwnTypes(List<Definition.Output> columns) {
        return columns.stream().allMatch(column -> DataType.ofSql(column.type()).isPresent());
    }
}
