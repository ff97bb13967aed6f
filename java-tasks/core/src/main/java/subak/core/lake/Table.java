package subak.core.lake;

import java.time.LocalDate;
import java.util.List;
import java.util.function.Function;

/** One table of the manifest. Its rows are found by the name of a source, lookup or feature set, and then by a key. */
public record Table<K extends Comparable<? super K>, V extends Row>(
        String name, Function<String, K> parseKey, Class<V> type) {
    /** The key in a table that has one row for each name. */
    public static final String ONLY = "current";

    /** By source and delivery number. */
    public static final Table<Integer, Delivery> DELIVERIES =
            new Table<>("deliveries", Integer::valueOf, Delivery.class);

    /** By source and delivery number. */
    public static final Table<Integer, Batch> BATCHES = new Table<>("batches", Integer::valueOf, Batch.class);

    /** By source and delivery number. */
    public static final Table<Integer, Retraction> RETRACTIONS =
            new Table<>("retractions", Integer::valueOf, Retraction.class);

    /** One for each source that has been merged. */
    public static final Table<String, MergedSource> SOURCES = new Table<>("sources", key -> key, MergedSource.class);

    /** By source and day. A day with no rows has no partition. */
    public static final Table<LocalDate, Partition> PARTITIONS =
            new Table<>("partitions", LocalDate::parse, Partition.class);

    /** By source and the number of the manifest that made it. */
    public static final Table<Long, Merge> MERGES = new Table<>("merges", Long::valueOf, Merge.class);

    /** One for each lookup. */
    public static final Table<String, LookupData> LOOKUPS = new Table<>("lookups", key -> key, LookupData.class);

    /** By feature set and {@link FeatureSet#meaning()}. */
    public static final Table<String, Definition> DEFINITIONS =
            new Table<>("definitions", key -> key, Definition.class);

    /** One for each feature set that has been published. */
    public static final Table<String, PublishedSet> FEATURE_SETS =
            new Table<>("feature_sets", key -> key, PublishedSet.class);

    /** By feature set and day. */
    public static final Table<LocalDate, Snapshot> SNAPSHOTS =
            new Table<>("snapshots", LocalDate::parse, Snapshot.class);

    /** By feature set and day. */
    public static final Table<LocalDate, Waiver> WAIVERS = new Table<>("waivers", LocalDate::parse, Waiver.class);

    /** One for each pin's name. */
    public static final Table<String, Pin> PINS = new Table<>("pins", key -> key, Pin.class);

    /** One, named {@link Removal#NAME}, once the lake has been vacuumed. */
    public static final Table<String, Removal> REMOVALS = new Table<>("removals", key -> key, Removal.class);

    public static final List<Table<?, ?>> ALL = List.of(
            DELIVERIES,
            BATCHES,
            RETRACTIONS,
            SOURCES,
            PARTITIONS,
            MERGES,
            LOOKUPS,
            DEFINITIONS,
            FEATURE_SETS,
            SNAPSHOTS,
            WAIVERS,
            PINS,
            REMOVALS);
}
