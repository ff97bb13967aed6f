package subak.cli.training;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.UUID;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import subak.cli.table.Cells;
import subak.cli.table.Values;
import subak.core.Failure;
import subak.core.Io;
import subak.core.Json;
import subak.core.Parallel;
import subak.core.task.Context;
import subak.engine.Duck;
import subak.engine.ParquetJoiner;
import subak.engine.Sql;

/** Writes the labels with their features, as Parquet or CSV. The file appears whole or not at all. */
final class TrainingFile {

    private final Context context;
    private final Path target;
    private final boolean csv;

    TrainingFile(Context context, Path target) {
        String name = String.valueOf(target.getFileName()).toLowerCase(Locale.ROOT);
        if (!name.matches(".+\\.(parquet|csv)") || Files.isDirectory(target)) {
            throw Failure.usage("--out needs a file that ends in .parquet or .csv; found " + target);
        }
        this.context = context;
        this.target = target;
        this.csv = name.endsWith(".csv");
    }

    /** Gives a temporary Parquet file, which records where it came from. */
    Path build(Labels labels, List<SetFeatures> sets, Map<String, Object> origin) {
        Map<String, String> columns = new LinkedHashMap<>();
        Set<String> taken = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
        BiConsumer<String, String> add = (name, value) -> {
            if (!taken.add(name)) {
                throw Failure.refused(
                        "the output would have two columns called '" + name + "'; rename it in the labels");
            }
            columns.put(name, value);
        };
        labels.columns().forEach((name, value) -> add.accept(name, "labels." + value));
        for (SetFeatures set : sets) {
            set.definition()
                    .features()
                    .forEach(feature -> add.accept(
                            set.outputName(feature), Sql.name("set " + set.name()) + "." + Sql.name(feature.name())));
        }
        String select = columns.entrySet().stream()
                .map(column -> column.getValue() + " AS " + Sql.name(column.getKey()))
                .collect(joining(", "));
        List<FeatureLookup> lookups = sets.stream()
                .map(set -> set.values(labels, memory(context) / sets.size()))
                .toList();
        int groupRows = Duck.rowGroupRows(columns.size());
        int pieces = (int) Math.max(1, Math.min(context.resources().threads(), labels.rows() / groupRows));
        List<Path> files = Stream.generate(() -> context.temporaryFile("parquet"))
                .limit(pieces)
                .toList();
        Duck duck = Duck.of(context);
        // DuckDB reads tables side by side on one thread, so each thread writes a run of labels of its own.
        duck.withoutHelperThreads(() ->
                Parallel.forEach(pieces, IntStream.range(0, pieces).boxed().toList(), piece -> {
                    long first = labels.rows() * piece / pieces;
                    long end = labels.rows() * (piece + 1) / pieces;
                    beside(
                            Labels.part(labels.table(), first, end) + " labels",
                            lookups,
                            first,
                            end,
                            from -> duck.writeParquet(
                                    "SELECT " + select + " FROM " + from,
                                    files.get(piece),
                                    "ROW_GROUP_SIZE " + groupRows,
                                    "DICTIONARY_SIZE_LIMIT 1024",
                                    "KV_METADATA {subak: " + Sql.text(Json.text(origin)) + "}"));
                }));
        return ParquetJoiner.join(files);
    }

    /** How much of the heap the features may fill. */
    static long memory(Context context) {
        return context.resources().heap() / 2;
    }

    private static void beside(String from, List<FeatureLookup> lookups, long first, long end, Consumer<String> use) {
        if (lookups.isEmpty()) {
            use.accept(from);
            return;
        }
        FeatureLookup next = lookups.get(0);
        next.over(first, end, table -> {
            beside(
                    from + " POSITIONAL JOIN " + table + " "
                            + Sql.name("set " + next.set().name()),
                    lookups.subList(1, lookups.size()),
                    first,
                    end,
                    use);
            return true;
        });
    }

    /** CSV has no place for its origin that every reader would pass over, so that goes in a file beside it. */
    void deliver(Path built, Map<String, Object> origin) {
        if (csv) {
            Path text = asCsv(built);
            Path note = context.temporaryFile("json");
            Path beside = target.resolveSibling(target.getFileName() + ".json");
            Io.run(() -> {
                Files.writeString(note, Json.text(origin) + "\n");
                Files.deleteIfExists(beside);
            });
            swapIn(text, target);
            swapIn(note, beside);
        } else {
            swapIn(built, target);
        }
    }

    private Path asCsv(Path parquet) {
        Duck duck = Duck.of(context);
        String table = Sql.parquet(parquet);
        String cells = duck.describe("SELECT * FROM " + table).stream()
                .map(column -> cell("t." + Sql.name(column.getKey()), column.getValue()) + " AS "
                        + Sql.name(Cells.forSpreadsheet(column.getKey())))
                .collect(joining(", "));
        Path file = context.temporaryFile("csv");
        duck.execute("COPY (SELECT " + cells + " FROM " + table + " t) TO " + Sql.text(file.toString())
                + " (FORMAT csv, HEADER)");
        return file;
    }

    private static String cell(String column, String type) {
        return type.equals("VARCHAR")
                ? "CASE WHEN regexp_matches(" + column + ", " + Sql.text(Cells.FORMULA_START)
                        + ") AND NOT regexp_full_match(" + column + ", " + Sql.text(Cells.NO_FORMULA)
                        + ") THEN '''' || " + column + " ELSE " + column + " END"
                : Values.sql(column, type);
    }

    /** The temporary folder may be on another disk, from which no move is atomic. */
    private static void swapIn(Path finished, Path target) {
        Path near = target.resolveSibling("." + UUID.randomUUID() + ".tmp");
        try {
            Io.run(() -> {
                Files.createDirectories(requireNonNull(target.getParent()));
                Files.move(Files.move(finished, near), target, StandardCopyOption.ATOMIC_MOVE);
            });
        } finally {
            Io.discard(near);
        }
    }
}
