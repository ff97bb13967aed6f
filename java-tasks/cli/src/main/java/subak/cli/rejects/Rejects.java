package subak.cli.rejects;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;
import subak.core.Io;
import subak.core.lake.Batch;
import subak.core.lake.DataFile;
import subak.core.lake.Delivery;
import subak.core.lake.Manifest;
import subak.core.lake.Table;
import subak.core.task.Context;
import subak.engine.Sql;
import subak.extract.Refusals;

/** Queries for the failures of a source or lookup. Each is empty if there is no file to read them from. */
public record Rejects(Context context, Manifest manifest, String name) {
    private static final String COLUMNS = "file, line, \"column\", \"check\", value";

    Optional<String> oldestFirst() {
        return sorted("refused, file_index, file_row_number");
    }

    public Optional<String> newestFirst() {
        return sorted("refused DESC, file_index DESC, file_row_number");
    }

    private Optional<String> sorted(String order) {
        String parts = Stream.concat(kept().stream(), refused().stream()).collect(joining(" UNION ALL "));
        return parts.isEmpty()
                ? Optional.empty()
                : Optional.of("SELECT " + COLUMNS + " FROM (" + parts + ") ORDER BY " + order);
    }

    /** Warnings stop nothing, so only those of the newest deliveries are shown. A row that was later finished is no reject. */
    private Optional<String> kept() {
        NavigableMap<Integer, Delivery> deliveries = manifest.rows(Table.DELIVERIES, name);
        NavigableMap<Integer, Batch> batches = new TreeMap<>(manifest.rows(Table.BATCHES, name));
        batches.keySet().removeAll(manifest.rows(Table.RETRACTIONS, name).keySet());
        Map<Integer, Long> finished = new HashMap<>();
        List<DataFile> files = new ArrayList<>();
        List<String> newest = new ArrayList<>();
        List<String> finishedLines = new ArrayList<>();
        batches.descendingMap().forEach((number, batch) -> {
            Delivery delivery = requireNonNull(deliveries.get(number));
            if (batch.replacesLine() != null && delivery.extending() != null) {
                finished.put(delivery.extending(), batch.replacesLine());
            }
            if (batch.rejects() != null) {
                files.add(batch.rejects());
                newest.add(String.valueOf(
                        delivery.manifest() == deliveries.lastEntry().getValue().manifest()));
                finishedLines.add(String.valueOf(finished.getOrDefault(number, 0L)));
            }
        });
        Stream.of(files, newest, finishedLines).forEach(Collections::reverse);
        return files.isEmpty()
                ? Optional.empty()
                : Optional.of(select(context.lake().local(files), false) + " WHERE (set_aside OR "
                        + Sql.byFile(newest, "BOOLEAN") + ") AND line <> " + Sql.byFile(finishedLines, "BIGINT"));
    }

    private Optional<String> refused() {
        return context.lake()
                .store()
                .read(Refusals.path(name))
                .map(bytes ->
                        select(List.of(Io.get(() -> Files.write(context.temporaryFile("parquet"), bytes))), true));
    }

    private static String select(List<Path> files, boolean refused) {
        return "SELECT " + COLUMNS + ", " + refused + " AS refused, file_index, file_row_number FROM "
                + Sql.parquet(files);
    }
}
