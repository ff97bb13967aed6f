package subak.core.lake;

import java.time.Instant;
import java.util.Collections;
import java.util.HashMap;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Optional;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Stream;

/** The state of the whole lake after one commit. It never changes. */
public final class Manifest {
    /** A lake before its first commit. */
    public static final Manifest EMPTY = new Manifest(new Commit.Header(0, "", Instant.EPOCH, ""), Map.of());

    private final Commit.Header header;
    private final Map<Table<?, ?>, Map<String, NavigableMap<Object, Row>>> tables;

    private Manifest(Commit.Header header, Map<Table<?, ?>, Map<String, NavigableMap<Object, Row>>> tables) {
        this.header = header;
        this.tables = tables;
    }

    public long number() {
        return header.number();
    }

    public Instant time() {
        return header.time();
    }

    /** The names that have rows in a table. */
    public SortedSet<String> names(Table<?, ?> table) {
        return new TreeSet<>(tables.getOrDefault(table, Map.of()).keySet());
    }

    @SuppressWarnings("unchecked")
    public <K extends Comparable<? super K>, V extends Row> NavigableMap<K, V> rows(Table<K, V> table, String name) {
        Object rows = tables.getOrDefault(table, Map.of()).get(name);
        return rows == null
                ? Collections.emptyNavigableMap()
                : Collections.unmodifiableNavigableMap((NavigableMap<K, V>) rows);
    }

    public <K extends Comparable<? super K>, V extends Row> Optional<V> row(Table<K, V> table, String name, K key) {
        return Optional.ofNullable(rows(table, name).get(key));
    }

    public <V extends Row> Optional<V> row(Table<String, V> table, String name) {
        return row(table, name, Table.ONLY);
    }

    /** The rows of all its tables. */
    public Stream<Row> rows() {
        return tables.values().stream()
                .flatMap(names -> names.values().stream())
                .flatMap(rows -> rows.values().stream());
    }

    /** Every file that it refers to. */
    public Stream<DataFile> files() {
        return rows().flatMap(row -> row.holds().stream());
    }

    /** The manifest that follows this one. It shares the rows that the commit leaves alone. */
    public Manifest after(Commit commit) {
        Map<Table<?, ?>, Map<String, NavigableMap<Object, Row>>> next = new HashMap<>(tables);
        commit.changes.forEach((table, changesByName) -> {
            Map<String, NavigableMap<Object, Row>> names = new HashMap<>(tables.getOrDefault(table, Map.of()));
            changesByName.forEach((name, changes) -> {
                TreeMap<Object, Row> rows = new TreeMap<>(names.getOrDefault(name, new TreeMap<>()));
                changes.forEach((key, row) -> rows.compute(key, (k, old) -> row));
                names.compute(name, (n, old) -> rows.isEmpty() ? null : rows);
            });
            next.put(table, names);
        });
        return new Manifest(commit.header(), next);
    }

    /** The files of the rows that a commit replaces or removes. */
    Stream<DataFile> filesUnder(Commit commit) {
        Stream.Builder<Row> replaced = Stream.builder();
        commit.changes.forEach((table, names) -> names.forEach((name, changes) -> {
            Map<Object, Row> rows = tables.getOrDefault(table, Map.of()).getOrDefault(name, new TreeMap<>());
            changes.keySet().stream().map(rows::get).filter(Objects::nonNull).forEach(replaced);
        }));
        return replaced.build().flatMap(row -> row.holds().stream());
    }

    Commit asCommit() {
        Commit all = new Commit(header);
        tables.forEach((table, names) ->
                names.forEach((name, rows) -> rows.forEach((key, row) -> all.set(table, name, key, row))));
        return all;
    }
}
