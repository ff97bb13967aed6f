package subak.merge;

import static java.util.stream.Collectors.joining;

import java.nio.file.Path;
import java.time.Instant;
import java.time.LocalDate;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentMap;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import subak.core.Digest;
import subak.core.Failure;
import subak.core.Io;
import subak.core.lake.DataFile;
import subak.core.lake.Layout;
import subak.core.lake.ParquetColumn;
import subak.core.lake.ParquetFooter;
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

    private final Step step;
    private final Source source;
    private final Changes changes;
    private final Duck duck;
    private final String columns;
    private final List<String> fileColumns;
    private final String encoding;
    private final Set<LocalDate> losing;

    DayWriter(Step step, Changes changes) {
        this.step = step;
        this.source = step.source();
        this.changes = changes;
        this.duck = step.duck();
        losing = Changes.Share.byDay(changes.leaving()).keySet();
        List<String> names =
                new ArrayList<>(step.eventFields().stream().map(Field::name).toList());
        columns = Sql.names(names);
        names.removeAll(source.partitionBy());
        fileColumns = names;
        // Parquet's newer encodings are smaller and quicker, but Spark 3 cannot read the one for doubles.
        encoding =
                source.schema().fields().stream().anyMatch(field -> field.type().equals(DataType.DOUBLE))
                        ? "PARQUET_VERSION v1"
                        : "PARQUET_VERSION v2";
    }

    /** Adds the days that are not yet among those written, and says whether it got to them all. A day with no row left has no partition. */
    boolean write(ConcurrentMap<LocalDate, Optional<Partition>> written) {
        try (Progress progress = step.context()
                .progress("Merging " + source.name(), changes.days().size() - written.size())) {
            return Waves.forEachDay(step, changes, written.keySet(), (day, arrivals) -> {
                written.put(day, write(day, arrivals));
                progress.step();
            });
        }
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
                                losing.contains(day) ? changes.stays().apply(day) : "true");
            }
            if (splits) {
                return split(rows, day);
            }
            // Rows in order come from a feed, whose columns DuckDB takes for nullable without copying them.
            String query = arrived.inOrder() ? selected("(" + rows + ")") : sorted("(" + rows + ")");
            return List.of(draft(query, Layout.partition(source.name(), List.of(), day), null));
        });
    }

    private Optional<Partition> write(LocalDate day, Arrivals arrivals) {
        List<Draft> drafts = drafts(day, arrivals);
        if (drafts.stream().allMatch(draft -> draft.rows() == 0)) {
            return Optional.empty();
        }
        Instant newest = newest(drafts, day);
        List<DataFile> files = drafts.stream()
                .map(draft -> keep(draft, day))
                .sorted(Comparator.comparing(Layout::view))
                .toList();
        return Optional.of(new Partition(files, newest));
    }

    /** A file that is not in the lake yet. */
    private record Draft(
            Path file, long rows, String folder, @Nullable Integer shard) {}

    private String selected(String rows) {
        return "SELECT " + Sql.names(fileColumns) + " FROM " + rows;
    }

    private String sorted(String rows) {
        return Sql.nullable(selected(rows) + " ORDER BY " + String.join(", ", step.eventOrder()));
    }

    private Draft draft(String query, String folder, @Nullable Integer shard) {
        Path file = step.context().scratchFile("parquet");
        return new Draft(file, duck.writeParquet(query, file, encoding, "DICTIONARY_SIZE_LIMIT 8192"), folder, shard);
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
                        String part = sorted("(FROM " + table + " WHERE _part = " + row.getLong(1) + ")");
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
        int time = fileColumns.indexOf(source.time());
        return Instant.EPOCH.plus(
                drafts.stream()
                        .mapToLong(draft -> ParquetColumn.of(ParquetFooter.of(draft.file()))
                                .get(time)
                                .highest())
                        .max()
                        .orElseThrow(),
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
