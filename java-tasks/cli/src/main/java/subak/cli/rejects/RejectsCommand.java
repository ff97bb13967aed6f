package subak.cli.rejects;

import static java.util.Objects.requireNonNull;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;
import subak.cli.table.Rows;
import subak.cli.table.TableOutput;
import subak.core.Failure;
import subak.core.Io;
import subak.core.Words;
import subak.core.lake.Batch;
import subak.core.lake.DataFile;
import subak.core.lake.Delivery;
import subak.core.lake.Lake;
import subak.core.lake.Manifest;
import subak.core.lake.Table;
import subak.core.task.Context;
import subak.core.task.ProjectCommand;
import subak.engine.Sql;
import subak.extract.Refusals;

@Command(name = "rejects", description = "Prints the last extract's failures, and all rows that were set aside.")
public final class RejectsCommand extends ProjectCommand {
    private static final String COLUMNS = "file, line, \"column\", \"check\", value";

    @Parameters(paramLabel = "S", description = "A source, or a lookup.")
    private String name = "";

    @Mixin
    private TableOutput output = new TableOutput();

    @Override
    protected void run(Context context) {
        Manifest manifest = context.lake().head();
        Set<String> names = new TreeSet<>(manifest.names(Table.DELIVERIES));
        names.addAll(context.project().sources().keySet());
        names.addAll(context.project().lookups().keySet());
        if (!names.contains(name)) {
            throw Failure.usage(Words.unknown("source", name, names));
        }
        List<String> parts = Stream.concat(kept(context.lake(), manifest).stream(), refused(context).stream())
                .toList();
        if (parts.isEmpty()) {
            output.print(context, new Rows("file", "line", "column", "check", "value"));
            return;
        }
        output.print(
                context,
                "SELECT " + COLUMNS + " FROM (" + String.join(" UNION ALL ", parts)
                        + ") ORDER BY refused, file_index, file_row_number");
    }

    /** Warnings stop nothing, so only those of the newest deliveries are shown. A row that was later finished is no reject. */
    private Optional<String> kept(Lake lake, Manifest manifest) {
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
                : Optional.of(select(lake.local(files), false) + " WHERE (set_aside OR " + Sql.byFile(newest, "BOOLEAN")
                        + ") AND line <> " + Sql.byFile(finishedLines, "BIGINT"));
    }

    private Optional<String> refused(Context context) {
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
