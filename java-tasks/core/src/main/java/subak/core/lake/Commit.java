package subak.core.lake;

import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The rows that one manifest sets or removes. A checkpoint is a commit that sets them all. */
public final class Commit {
    /** Who made it. The attempt id tells a writer whether a manifest that it finds is its own. */
    public record Header(long number, String attempt, Instant time, String task) {}

    private final Header header;

    /** By table, name and key; null removes the row. */
    final Map<Table<?, ?>, Map<String, Map<Object, @Nullable Row>>> changes = new LinkedHashMap<>();

    Commit(Header header) {
        this.header = header;
    }

    public Header header() {
        return header;
    }

    /** The number that the manifest gets if this commit wins. */
    public long number() {
        return header.number();
    }

    public Instant time() {
        return header.time();
    }

    public <K extends Comparable<? super K>, V extends Row> void put(Table<K, V> table, String name, K key, V row) {
        set(table, name, key, row);
    }

    public <V extends Row> void put(Table<String, V> table, String name, V row) {
        set(table, name, Table.ONLY, row);
    }

    public <K extends Comparable<? super K>> void remove(Table<K, ?> table, String name, K key) {
        set(table, name, key, null);
    }

    /** The keys that it sets or removes in a table, by name. */
    @SuppressWarnings("unchecked")
    public <K extends Comparable<? super K>> Map<String, Set<K>> keys(Table<K, ?> table) {
        Map<String, Set<K>> keys = new TreeMap<>();
        changes.getOrDefault(table, Map.of()).forEach((name, rows) -> keys.put(name, (Set<K>) (Set<?>) rows.keySet()));
        return keys;
    }

    /** The rows that it sets. */
    public Stream<Row> rows() {
        return changes.values().stream()
                .flatMap(names -> names.values().stream())
                .flatMap(rows -> rows.values().stream())
                .filter(Objects::nonNull);
    }

    void set(Table<?, ?> table, String name, Object key, @Nullable Row row) {
        changes.computeIfAbsent(table, t -> new TreeMap<>())
                .computeIfAbsent(name, n -> new TreeMap<>())
                .put(key, row);
    }
}
