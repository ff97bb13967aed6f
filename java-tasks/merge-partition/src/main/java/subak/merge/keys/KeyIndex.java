package subak.merge.keys;

import java.io.UncheckedIOException;
import java.time.LocalDate;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.SortedMap;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import subak.core.Digest;
import subak.core.lake.Batch;
import subak.core.project.Source;
import subak.core.task.Context;
import subak.engine.Duck;
import subak.engine.Sql;

/**
 * Tells which new keys have been seen before, and where, without reading history. It indexes the batches, which never
 * change, so a merge only adds to it. It may name a key or place needlessly, but never misses one.
 */
public final class KeyIndex {
    private static final Logger LOG = LoggerFactory.getLogger(KeyIndex.class);
    /** Raise this when a run is laid out differently. */
    private static final int VERSION = 2;
    /** Joining runs beyond this would make one day's merge slow, and spare the others little. */
    private static final long MOST_JOINED_ENTRIES = 1L << 26;

    /** Fewer rows are not worth a thread. */
    private static final long ROWS_PER_THREAD = 250_000;

    /**
     * The keys that need a closer look.
     *
     * @param condition holds for a row with such a key
     * @param places where their earlier rows lie
     * @param spared by day, how many rows repeat a key that was left out
     */
    public record Contested(long keys, String condition, List<Place> places, Map<LocalDate, Long> spared) {}

    private final Context context;
    private final Duck duck;
    private final NavigableMap<Integer, Batch> batches;
    private final Function<Collection<Integer>, String> rows;
    private final int through;
    private final String hash;
    private final Shelf shelf;
    private final List<Shelf.Span> spans = new ArrayList<>();
    private RunBuilder.@Nullable Built fresh;

    /** Indexes these batches, whose rows the function gives as SQL. Those after {@code through} are new. */
    public KeyIndex(
            Context context,
            Source source,
            NavigableMap<Integer, Batch> batches,
            int through,
            Function<Collection<Integer>, String> rows) {
        this.through = through;
        this.context = context;
        this.duck = Duck.of(context);
        this.batches = batches;
        this.rows = rows;
        hash = "hash(" + Sql.names(source.key()) + ")";
        String hashing = Digest.of(VERSION, hash, duck.list("SELECT version()", row -> row.getString(1)));
        shelf = new Shelf(context.lake().store(), source.name(), hashing, batches);
    }

    /** How many rows the new batches have at each place. */
    public Map<Place, Long> freshRows() {
        return fresh().map(RunBuilder.Built::counts).orElse(Map.of());
    }

    /**
     * The keys of the new batches that have more than one row anywhere.
     *
     * @param revised a table of rows whose keys are contested in any case
     * @param table keeps a query's rows, given a stem for the name that it gives back
     * @param sparesDays whether to leave out a key whose rows are all new events of one day
     */
    public Contested contested(@Nullable String revised, BiFunction<String, String, String> table, boolean sparesDays) {
        try {
            return search(shelf.spans(through), revised, table, sparesDays);
        } catch (Blocks.Damaged damaged) {
            LOG.info("the key index is damaged, so it is made again");
            fresh = null;
            return search(List.of(), revised, table, sparesDays);
        }
    }

    /** Keeps the index for the next merge. The merge is committed by now, so a failure here is no failure of the task. */
    public void save() {
        try {
            while (spans.size() > 1 && joinLastTwo()) {
                LOG.debug("the key index has {} runs", spans.size());
            }
            shelf.keepOnly(spans, last());
        } catch (Blocks.Damaged damaged) {
            shelf.keepOnly(List.of(), last());
        } catch (UncheckedIOException e) {
            LOG.warn("could not keep the key index, which only makes the next merge slower: {}", e.getMessage());
        }
    }

    private Contested search(
            List<Shelf.Span> kept,
            @Nullable String revised,
            BiFunction<String, String, String> table,
            boolean sparesDays) {
        spans.clear();
        for (Shelf.Span span : kept) {
            coverThrough(span.first() - 1);
            spans.add(span);
        }
        coverThrough(through);
        List<Run> earlier = new ArrayList<>(spans.stream().map(Shelf.Span::run).toList());
        List<Search.Walk> walks = new ArrayList<>();
        fresh().map(RunBuilder.Built::run).ifPresent(run -> {
            spans.add(new Shelf.Span(through + 1, last(), run, null));
            walks.add(new Search.Walk(run, false, sparesDays ? run.days() : new int[0]));
        });
        if (revised != null) {
            Run run = new RunBuilder(context, hash, Run.PLACE_MASK)
                    .build(List.of(revised), duck.number("SELECT count(*) FROM " + revised), 0)
                    .run();
            walks.add(new Search.Walk(run, true, new int[0]));
            earlier.add(run);
        }
        Search search = new Search(walks, earlier);
        String hashes = duck.over(search, found -> table.apply("contested", "FROM " + found));
        return new Contested(
                search.found(),
                "(%s >> %s IN (SELECT _hash::UBIGINT FROM %s))".formatted(hash, Run.DROPPED_BITS, hashes),
                earlier.stream().flatMap(run -> run.markedPlaces().stream()).toList(),
                search.spared());
    }

    private Optional<RunBuilder.Built> fresh() {
        if (fresh == null && through < last()) {
            fresh = build(through + 1, last());
        }
        return Optional.ofNullable(fresh);
    }

    private int last() {
        return batches.isEmpty() ? 0 : batches.lastKey();
    }

    /** Adds a run for the deliveries up to this one that none covers. */
    private void coverThrough(int last) {
        int first = spans.isEmpty() ? 1 : spans.get(spans.size() - 1).last() + 1;
        if (first <= last) {
            spans.add(new Shelf.Span(first, last, build(first, last).run(), null));
        }
    }

    private RunBuilder.Built build(int first, int last) {
        SortedMap<Integer, Batch> covered = batches.subMap(first, true, last, true);
        LongSummaryStatistics sizes = covered.values().stream()
                .mapToLong(batch -> batch.file().rows())
                .summaryStatistics();
        // Each batch has a place for its removals, and at most one for each of its days.
        long places = covered.values().stream()
                .mapToLong(batch ->
                        batch.firstDay() == null ? 1 : 2 + ChronoUnit.DAYS.between(batch.firstDay(), batch.lastDay()))
                .sum();
        return new RunBuilder(context, hash, places)
                .build(parts(covered, sizes), sizes.getSum(), shelf.seed(first, last));
    }

    /** Their rows, in a table for each thread: some of the batches or, if one holds most rows, a range of lines. */
    private List<String> parts(SortedMap<Integer, Batch> covered, LongSummaryStatistics sizes) {
        int count = (int) Math.min(context.resources().threads(), sizes.getSum() / ROWS_PER_THREAD);
        if (count < 2) {
            return List.of(rows.apply(covered.keySet()));
        }
        if (sizes.getMax() < sizes.getSum() / 2) {
            return IntStream.range(0, count)
                    .mapToObj(part -> rows.apply(covered.keySet().stream()
                            .filter(number -> number % count == part)
                            .toList()))
                    .toList();
        }
        String all = rows.apply(covered.keySet());
        long length = duck.number("SELECT max(_line) FROM " + all) / count + 1;
        return IntStream.range(0, count)
                .mapToObj(part -> "(FROM " + all + " WHERE _line >= " + part * length + " AND _line < "
                        + (part + 1) * length + ")")
                .toList();
    }

    /** Joining runs of like size keeps their number, and the work on each entry, logarithmic. */
    private boolean joinLastTwo() {
        Shelf.Span older = spans.get(spans.size() - 2);
        Shelf.Span newer = spans.get(spans.size() - 1);
        if (older.run().size() > 2 * newer.run().size()
                || older.run().size() + newer.run().size() > MOST_JOINED_ENTRIES) {
            return false;
        }
        Run joined = Run.join(
                context.scratchFile("keys"), shelf.seed(older.first(), newer.last()), older.run(), newer.run());
        spans.subList(spans.size() - 2, spans.size()).clear();
        return spans.add(new Shelf.Span(older.first(), newer.last(), joined, null));
    }
}
