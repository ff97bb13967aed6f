package subak.compute.sweep;

import static java.util.Objects.requireNonNull;

import java.time.LocalDate;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import subak.compute.values.Domain;
import subak.core.lake.DataFile;

/** Gets the tiles that some snapshots need for one range of entities: from the cache where it can, else from the events. */
final class TileLoader implements AutoCloseable {
    /** History ends this many days early, so that data about this late does not outdate it. */
    private static final int HISTORY_MARGIN = 32;
    /** Without history, later data only means reading a few old days again. */
    private static final int MARGIN = 8;
    /** Writing the cache costs about as much as reading a few days, so it waits until it is this many behind. */
    private static final int NEW_DAYS_WORTH_SAVING = 5;
    /** Or until a change to an old day leaves it lacking this many. */
    private static final int DAYS_WORTH_SAVING = 16;

    private final Sweep.Input input;
    private final int part;
    private final boolean hasHistory;
    private final LocalDate last;
    /** The last day that lies in no window with a start. */
    private final LocalDate beforeWindows;

    private final EntityRange range;
    private final @Nullable TileFile cached;
    private boolean cacheIsNewer;

    /** Takes the whole of the range, or as much of its start as the cache's file with the number {@code part} has. */
    TileLoader(Sweep.Input input, int part, EntityRange wanted, LocalDate firstSnapshot, LocalDate lastSnapshot) {
        this.input = input;
        this.part = part;
        hasHistory = input.blueprint().set().window().isAll();
        last = lastSnapshot;
        beforeWindows = firstSnapshot.minusDays(input.blueprint().longestWithStart());
        TileFile file = input.cache() == null
                ? null
                : input.cache().open(part, this::serves).orElse(null);
        if (file != null && !wanted.startsWith(file.range)) {
            file.close();
            file = null;
        }
        cached = file;
        range = file == null ? wanted : file.range;
    }

    EntityRange range() {
        return range;
    }

    /** They can be used until this is closed. */
    Tiles load() {
        NavigableMap<LocalDate, List<DataFile>> days =
                new TreeMap<>(input.files().subMap(hasHistory ? LocalDate.MIN : beforeWindows, false, last, true));
        if (cached == null) {
            Domains domains = new Domains(input.blueprint());
            EventReader events = new EventReader(input, range, domains, input.memory());
            return Tiles.of(events.read(days, heldAfter()), domains, events.withoutEntity());
        }
        // Each entity's days must ascend, so the cache serves only up to the first day that has changed.
        LocalDate from = hasHistory ? LocalDate.MIN : cached.contents.after();
        LocalDate through = servedThrough(cached.contents);
        days.subMap(from, false, through, true).clear();
        EventReader events = new EventReader(input, range, cached.domains, input.memory() - cached.contents.bytes());
        GroupedTiles fresh = events.read(days, LocalDate.MIN);
        events.withoutEntity().putAll(cached.contents.withoutEntity().subMap(from, false, through, true));
        return Tiles.around(cached, (int) through.toEpochDay(), fresh, cached.domains, events.withoutEntity());
    }

    boolean isWorthSaving() {
        return input.cache() != null
                && !cacheIsNewer
                && (cached == null
                        || days(cached.contents.last(), last) >= NEW_DAYS_WORTH_SAVING
                        || days(servedThrough(cached.contents), last) >= DAYS_WORTH_SAVING);
    }

    /** Keeps what the next nights will need. */
    void save(Tiles tiles) {
        LocalDate needed =
                last.minusDays((long) input.blueprint().longestWithStart() + (hasHistory ? HISTORY_MARGIN : MARGIN));
        requireNonNull(input.cache())
                .save(
                        part,
                        range,
                        tiles,
                        later(heldAfter(), needed),
                        last,
                        cached == null ? last : cached.contents.built());
    }

    @Override
    public void close() {
        if (cached != null) {
            cached.close();
        }
    }

    /** The days after this one have tiles; those up to it are history, or are not needed. */
    private LocalDate heldAfter() {
        if (cached == null) {
            return hasHistory ? beforeWindows.minusDays(HISTORY_MARGIN) : beforeWindows;
        }
        return earlier(beforeWindows, cached.contents.after());
    }

    private boolean serves(TileCache.Contents contents) {
        cacheIsNewer = contents.last().isAfter(last);
        if (2 * contents.bytes() > input.memory()) {
            return false;
        }
        if (hasHistory) {
            return !contents.after().isAfter(beforeWindows);
        }
        long span = days(contents.after(), contents.last());
        // Values that have left the window stay in the domains, until the tiles are made afresh.
        boolean isOld = days(contents.built(), last) > span
                && !new Domains(input.blueprint()).all().stream().allMatch(Domain::isOrdered);
        return !isOld && 4 * days(later(beforeWindows, contents.after()), servedThrough(contents)) >= span;
    }

    private LocalDate servedThrough(TileCache.Contents contents) {
        return earlier(last, requireNonNull(input.cache()).goodThrough(contents));
    }

    private static long days(LocalDate from, LocalDate to) {
        return ChronoUnit.DAYS.between(from, to);
    }

    private static LocalDate earlier(LocalDate one, LocalDate other) {
        return one.isBefore(other) ? one : other;
    }

    private static LocalDate later(LocalDate one, LocalDate other) {
        return one.isAfter(other) ? one : other;
    }
}
