package subak.cli.training;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Locale;
import java.util.Map;
import java.util.UUID;
import subak.cli.table.Cells;
import subak.cli.table.Values;
import subak.core.Failure;
import subak.core.Io;
import subak.core.Json;
import subak.core.task.Context;
import subak.engine.Duck;
import subak.engine.Sql;

/** Delivers a training set as Parquet or CSV. The file appears whole or not at all. */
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
