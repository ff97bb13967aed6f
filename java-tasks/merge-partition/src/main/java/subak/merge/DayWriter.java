package subak.merge;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import java.nio.file.Path;
import java.time.Instant;
import java.time.LocalDate;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.SortedMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import subak.core.Digest;
import subak.core.Failure;
import subak.core.Io;
import subak.core.lake.DataFile;
import subak.core.lake.Layout;
import subak.core.lake.Partition;
import subak.core.project.DataType;
import subak.core.project.Field;
import subak.core.project.Source;
import subak.core.task.Progress;
import subak.engine.Duck;
import subak.engine.Sql;

/** Writes the days that a merge changes, several at once, each from its old files and its share of the arrivals. */
final class DayWriter {
    private static final int LONGEST_FOLDER_NAME = 255;

    /** A day after the merge; it has no partition if no row is left. */
    record Day(@Nullable Partition partition, List<Integer> causes) {}

    private final Step step;
    private final Source source;
    private final Changes changes;
    private final Duck duck;
    private final String columns;
    private final List<String> fileColumns;
    private final String order;
    private final String encoding;

    DayWriter(Step step, Changes changes) {
        this.step = step;
        this.source = step.source();
        this.changes = changes;
        this.duck = step.duck();
        List<String> names =
                new ArrayList<>(step.eventFields().stream().map(Field::name).toList());
        columns = Sql.names(names);
        names.removeAll(source.partitionBy());
        fileColumns = names;
        order = " ORDER BY " + String.join(", ", step.eventOrder());
        // Parquet's newer encodings are smaller and quicker, but Spark 3 cannot read the one for doubles.
        encoding =
                source.schema().fields().stream().anyMatch(field -> field.type().equals(DataType.DOUBLE))
                        ? "PARQUET_VERSION v1"
                        : "PARQUET_VERSION v2";
    }

    SortedMap<LocalDate, Day> write() {

        SortedMap<LocalDate, Day> written = new ConcurrentSkipListMap<>();
        try (Progress progress = step.context()
                .progress("Merging " + source.name(), changes.causes().size())) {
            Waves.forEachDay(step, changes, (day, arrivals) -> {
                written.put(day, write(day, arrivals));
                progress.step();
            });
        }
        return written;
    }

    private List<Draft> drafts(LocalDate day, Arrivals arrivals) {
        boolean splits = !source.partitionBy().isEmpty() || source.shards() != null;
        return arrivals.read(!splits && !step.holds(day), arrived -> {
            String rows = arrived.query();
            if (step.holds(day)) {
                rows += " UNION ALL SELECT %s FROM (SELECT *, event_date AS _day FROM %s) _held WHERE %s"
                        .formatted(
                                columns,
                                step.held(List.of(day)),
                                changes.losing().contains(day) ? changes.stays().apply(day) : "true");
            }
            return splits
                    ? split(rows, day)
                    : List.of(draft(
                            "(" + rows + ")" + (arrived.inOrder() ? "" : order),
                            Layout.partition(source.name(), List.of(), day),
                            null));
        });
    }

    private Day write(LocalDate day, Arrivals arrivals) {
        List<Draft> drafts = drafts(day, arrivals);
        List<Integer> causes = List.copyOf(requireNonNull(changes.causes().get(day)));
        if (drafts.stream().allMatch(draft -> draft.rows() == 0)) {
            return new Day(null, causes);
        }
        Instant newest = newest(drafts, day);
        List<DataFile> files = drafts.stream()
                .map(draft -> keep(draft, day))
                .sorted(Comparator.comparing(Layout::view))
                .toList();
        return new Day(new Partition(files, newest), causes);
    }

    /** A file that is not in the lake yet. */
    private record Draft(
            Path file, long rows, String folder, @Nullable Integer shard) {}

    private Draft draft(String rows, String folder, @Nullable Integer shard) {
        Path file = step.context().scratchFile("parquet");
        return new Draft(
                file,
                duck.writeParquet(
                        Sql.nullable("SELECT " + Sql.names(fileColumns) + " FROM " + rows),
                        file,
                        encoding,
                        "DICTIONARY_SIZE_LIMIT 8192"),
                folder,
                shard);
    }

    /** One file for each combination of folder values and shard. */
    private List<Draft> split(String rows, LocalDate day) {
        String folders = source.partitionBy().stream()
                .map(name -> ", CAST(" + Sql.name(name) + " AS VARCHAR)")
                .collect(joining());
        String table = duck.newName("day");
        duck.execute("""
                CREATE TABLE %s AS SELECT *, dense_rank() OVER (ORDER BY _shard%s) AS _part
                FROM (SELECT *, %s AS _shard FROM (%s)) ORDER BY _part""".formatted(table, folders, Sharding.number(source), rows));
        try {
            List<Supplier<Draft>> parts =
                    duck.list("SELECT DISTINCT _part, _shard" + folders + " FROM " + table, row -> {
                        List<String> names = new ArrayList<>();
                        for (String column : source.partitionBy()) {
                            names.add(folder(column, row.getString(3 + names.size())));
                        }
                        String part = "(FROM " + table + " WHERE _part = " + row.getLong(1) + ")" + order;
                        Integer shard = source.shards() == null ? null : row.getInt(2);
                        return () -> draft(part, Layout.partition(source.name(), names, day), shard);
                    });
            return parts.stream().map(Supplier::get).toList();
        } finally {
            duck.execute("DROP TABLE " + table);
        }
    }

    private String folder(String column, @Nullable String value) {
        String name = Layout.folder(column, value);
        if (name.length() > LONGEST_FOLDER_NAME) {
            throw Failure.refused(
                    "%s: a value of %s is too long for a folder's name (%s...); take the column out of partition_by, or filter such rows with where"
                            .formatted(source.name(), column, name.substring(0, 60)));
        }
        return name;
    }

    private Instant newest(List<Draft> drafts, LocalDate day) {
        if (source.schema().column(source.time()).type().equals(DataType.DATE)) {
            return day.atStartOfDay(source.dayZone()).toInstant();
        }
        return Instant.EPOCH.plus(
                duck.number("SELECT epoch_us(max(" + Sql.name(source.time()) + ")) FROM "
                        + Sql.parquet(drafts.stream().map(Draft::file).toList())),
                ChronoUnit.MICROS);
    }

    /** The same rows need not give the same bytes, even from one release of DuckDB. */
    private boolean hasSameRows(DataFile file, Draft draft) {
        String old = Sql.parquet(step.context().lake().local(file));
        String drafted = Sql.parquet(draft.file());
        String row = step.asOneValue(fileColumns);
        return duck.describe("FROM " + old).equals(duck.describe("FROM " + drafted))
                && duck.number(
                                "SELECT count(*) FROM (SELECT %s AS _old FROM %s) POSITIONAL JOIN (SELECT %s AS _new FROM %s) WHERE _old IS DISTINCT FROM _new"
                                        .formatted(row, old, row, drafted))
                        == 0;
    }

    /** Adds a draft to the lake, unless the day has such a file already. */
    private DataFile keep(Draft draft, LocalDate day) {
        Partition old = step.standing().get(day);

        for (DataFile file : old == null ? List.<DataFile>of() : old.files()) {
            if (file.rows() == draft.rows()
                    && file.path().startsWith(draft.folder() + "/")
                    && Objects.equals(file.shard(), draft.shard())
                    && (file.sha256().equals(Digest.ofFile(draft.file()))
                            || (step.rebuilds() && hasSameRows(file, draft)))) {
                Io.discard(draft.file());
                return file;
            }
        }
        return step.context()
                .lake()
                .add(draft.folder(), "parquet", draft.file(), draft.rows())
                .inShard(draft.shard());
    }
}
