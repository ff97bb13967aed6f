package subak.merge;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.IntStream;
import subak.core.Digest;
import subak.core.Failure;
import subak.core.lake.Batch;
import subak.core.lake.DataFile;
import subak.core.lake.Manifest;
import subak.core.lake.MergedSource;
import subak.core.lake.Partition;
import subak.core.lake.Table;
import subak.core.project.DataType;
import subak.core.project.Field;
import subak.core.project.Source;
import subak.core.task.Context;
import subak.engine.Duck;
import subak.engine.LakeTables;
import subak.engine.Sql;

/** One merge of one source: from what its partitions were made of, to all that the manifest holds. */
final class Step implements AutoCloseable {
    private final Context context;
    private final Source source;
    private final Manifest manifest;
    private final MergedSource goal;
    private final boolean rebuilds;
    private final Survivors before;
    private final Survivors after;
    private final List<String> tables = new ArrayList<>();
    private final List<Integer> news;

    Step(Context context, Source source, Manifest manifest) {
        this.context = context;
        this.source = source;
        this.manifest = manifest;
        int through = manifest.rows(Table.DELIVERIES, source.name()).size();
        goal = new MergedSource(
                source.merging(),
                through,
                batchesDigest(through),
                List.copyOf(manifest.rows(Table.RETRACTIONS, source.name()).keySet()),
                source.schema().fields(),
                source.time(),
                source.key(),
                source.partitionBy(),
                source.shards(),
                source.dayZone(),
                source.text());
        Optional<MergedSource> usable = merged().filter(old ->
                old.merging().equals(goal.merging()) && old.batches().equals(batchesDigest(old.through())));
        rebuilds = merged().isPresent() && usable.isEmpty();
        before = new Survivors(
                source,
                manifest,
                usable.map(MergedSource::through).orElse(0),
                usable.map(MergedSource::without).orElse(List.of()));
        after = new Survivors(source, manifest, through, goal.without());
        news = IntStream.rangeClosed(1, through)
                .filter(number ->
                        before.taken().containsKey(number) != after.taken().containsKey(number))
                .boxed()
                .toList();
    }

    Context context() {
        return context;
    }

    Source source() {
        return source;
    }

    Duck duck() {
        return Duck.of(context);
    }

    Optional<MergedSource> merged() {
        return manifest.row(Table.SOURCES, source.name());
    }

    MergedSource goal() {
        return goal;
    }

    boolean isDone() {
        return merged().equals(Optional.of(goal));
    }

    /** Whether the partitions were made under another definition, so that the merge starts from nothing. */
    boolean rebuilds() {
        return rebuilds;
    }

    Survivors before() {
        return before;
    }

    Survivors after() {
        return after;
    }

    /** The partitions in the manifest. */
    NavigableMap<LocalDate, Partition> standing() {
        return manifest.rows(Table.PARTITIONS, source.name());
    }

    /** Whether the merge builds on rows of this day. */
    boolean holds(LocalDate day) {
        return !rebuilds && standing().containsKey(day);
    }

    /** The deliveries that arrive, are retracted or come back. */
    List<Integer> news() {
        return news;
    }

    /** The first delivery that arrives or comes back. */
    int firstNewcomer() {
        return news.stream().filter(after.taken()::containsKey).findFirst().orElse(Integer.MAX_VALUE);
    }

    /** Refuses to merge a delivery. It is in the lake by now, so taking its file away would not help. */
    Failure refusal(int number, String causeAndCure) {
        return Failure.refused("%s: %s (delivery %s) %s. To leave it out instead, run: subak retract %s --delivery %s"
                .formatted(source.name(), after.delivery(number).path(), number, causeAndCure, source.name(), number));
    }

    boolean movesRows() {
        return !news().isEmpty();
    }

    /** Whether the lake's partitions, under any definition, were made with this delivery. */
    boolean wasMerged(int number) {
        return merged().filter(old -> number <= old.through() && !old.without().contains(number))
                .isPresent();
    }

    void requireTyped() {
        if (!after.taken().values().stream().allMatch(Batch.typedAs(source))) {
            throw Failure.retry("the deliveries of " + source.name()
                    + " were typed under another definition; run subak extract first");
        }
    }

    Batch batch(int delivery) {
        return manifest.row(Table.BATCHES, source.name(), delivery).orElseThrow();
    }

    /** Every row of some batches, with its delivery's number. */
    String rows(Collection<Integer> numbers) {
        Map<Integer, DataFile> files = new TreeMap<>();
        numbers.forEach(number -> files.put(number, batch(number).file()));
        files.values().removeIf(file -> file.rows() == 0);
        if (files.isEmpty()) {
            Map<String, String> columns = Sql.types(source.schema().fields());
            columns.put(Batch.LINE, "BIGINT");
            columns.put(Batch.DAY, "DATE");
            columns.put(Batch.REMOVES, "BOOLEAN");
            columns.put(Partition.DELIVERY, "INTEGER");
            return Sql.empty(columns);
        }
        return "(SELECT %s, _line, _day, _removes, %s AS _delivery FROM %s)"
                .formatted(
                        columns(),
                        Sql.byFile(files.keySet().stream().map(String::valueOf).toList(), "INTEGER"),
                        Sql.parquet(context.lake().local(List.copyOf(files.values()))));
    }

    /** The rows of some batches that count after the merge. */
    String surviving(Collection<Integer> numbers) {
        List<Integer> kept = numbers.stream().filter(after::keeps).toList();
        return "(FROM " + rows(kept) + " WHERE " + after.condition(kept, this) + ")";
    }

    /** The surviving rows of the deliveries that were not merged before. */
    String fresh() {
        return surviving(after.taken().tailMap(before.through(), false).keySet());
    }

    /** Whether those are all the rows of their batches. */
    boolean keepsEveryFreshRow() {
        return after.condition(
                        List.copyOf(
                                after.taken().tailMap(before.through(), false).keySet()),
                        this)
                .equals(Sql.all(List.of()));
    }

    /** The merged deliveries that may have rows which this merge leaves out, or lets back in. */
    List<Integer> revised() {
        return after.differences(before);
    }

    /** Those very rows, with {@code _returns} telling which way they go. */
    String revisedRows() {
        List<Integer> revised = revised();
        return "(FROM (SELECT *, %s AS _returns FROM %s) WHERE _returns <> %s)"
                .formatted(after.condition(revised, this), rows(revised), before.condition(revised, this));
    }

    /** The events that the partitions hold on some days. */
    String held(Collection<LocalDate> days) {
        List<DataFile> files = days.stream()
                .filter(this::holds)
                .flatMap(day -> requireNonNull(standing().get(day)).files().stream())
                .toList();
        return files.isEmpty()
                ? Sql.empty(LakeTables.eventColumns(source.schema().fields(), source.key()))
                : new LakeTables(context.lake(), manifest).events(source.name(), files);
    }

    /** The columns of an event; with no key they tell where it came from. */
    List<Field> eventFields() {
        List<Field> fields = new ArrayList<>(source.schema().fields());
        fields.addAll(LakeTables.originFields(source.key()));
        return fields;
    }

    List<String> eventOrder() {
        return new LakeTables(context.lake(), manifest).eventOrder(source.name(), source.time(), source.key());
    }

    /** The source's columns, as a list in SQL. */
    String columns() {
        return Sql.names(source.schema().names());
    }

    /** Some columns as one value. SQL takes the two zeros of a double for equal, but a reader can tell them apart. */
    String asOneValue(List<String> names) {
        List<String> parts = new ArrayList<>(names.stream().map(Sql::name).toList());
        source.schema().fields().stream()
                .filter(field -> field.type().equals(DataType.DOUBLE))
                .forEach(field -> parts.add("signbit(" + Sql.name(field.name()) + ")"));
        return IntStream.range(0, parts.size())
                .mapToObj(part -> "_" + part + " := " + parts.get(part))
                .collect(joining(", ", "struct_pack(", ")"));
    }

    /** Keeps a query's rows until the merge ends, and gives the table's name. */
    String table(String stem, String query) {
        String name = duck().newName(stem);
        duck().execute("CREATE TABLE " + name + " AS " + query);
        tables.add(name);
        return name;
    }

    void drop(String table) {
        tables.remove(table);
        duck().execute("DROP TABLE " + table);
    }

    @Override
    public void close() {
        List.copyOf(tables).forEach(this::drop);
    }

    private String batchesDigest(int through) {
        return Digest.of(manifest.rows(Table.BATCHES, source.name()).headMap(through, true).values().stream()
                .map(batch -> Arrays.asList(batch.file().sha256(), batch.replacesLine()))
                .toList());
    }
}
