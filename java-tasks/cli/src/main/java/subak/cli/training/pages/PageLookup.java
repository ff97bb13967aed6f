package subak.cli.training.pages;

import static java.util.stream.Collectors.joining;

import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import subak.core.Parallel;
import subak.core.Words;
import subak.core.lake.DataFile;
import subak.core.lake.Definition;
import subak.core.lake.Lake;
import subak.core.project.DataType;
import subak.core.project.Field;
import subak.core.task.Context;
import subak.engine.Duck;
import subak.engine.Feed;
import subak.engine.InVector;
import subak.engine.OutVector;
import subak.engine.pages.PagedFile;
import subak.engine.pages.UnusualFile;

/**
 * Picks labels' values straight from the pages of snapshots. Labels want a row or two in a hundred, and a join decodes all
 * hundred; this walks the sorted entities, and decodes only the rows that match.
 */
public final class PageLookup {
    private static final Logger LOG = LoggerFactory.getLogger(PageLookup.class);

    private final List<Field> entity;
    private final List<Field> fields;
    private final List<LabelColumn> keys;
    private final List<LabelColumn> values;
    private final AtomicLong memoryLeft;

    /** For each place in the input, the label's index in the columns, while they are in order of source and entity. */
    private final int[] indexes;

    private int loaded;

    /** A snapshot version, with the definition that its files were written under. */
    public record Source(List<DataFile> files, Definition definition) {}

    /** The labels of one source lie from {@code first} up to {@code end}; those from {@code keyless} on have no entity. */
    private static final class Slice {
        int first;
        int keyless;
        int end;
    }

    private PageLookup(List<Field> entity, List<Field> fields, int labels, long memoryLeft, int threads) {
        this.entity = entity;
        this.fields = fields;
        this.keys = LabelColumn.of(entity, labels, threads);
        this.values = LabelColumn.of(fields, labels, threads);
        this.indexes = new int[labels];
        this.memoryLeft = new AtomicLong(memoryLeft);
        Arrays.fill(indexes, -1);
    }

    /**
     * Gives nothing if these files, types or amounts need a join.
     *
     * @param wanted a query for the place of each label that has a source, that source's index, and the entity
     */
    public static Optional<PageLookup> of(
            Context context,
            String wanted,
            long labels,
            List<Source> sources,
            List<Field> entity,
            List<Field> fields,
            long memory) {
        long needed = labels
                * (Integer.BYTES
                        + Long.BYTES * (long) context.resources().threads()
                        + Stream.concat(entity.stream(), fields.stream())
                                .mapToLong(field -> LabelColumn.bytesEach(field.type()))
                                .sum());
        // The two zeros of a double are one entity, but are not equal bit for bit.
        if (needed > memory
                || labels > Integer.MAX_VALUE / 2
                || entity.stream().anyMatch(field -> field.type().equals(DataType.DOUBLE))) {
            return Optional.empty();
        }
        PageLookup lookup = new PageLookup(
                entity,
                fields,
                (int) labels,
                memory - needed,
                context.resources().threads());
        List<Slice> slices = lookup.loadLabels(Duck.of(context), wanted, sources.size());
        AtomicBoolean usual = new AtomicBoolean(true);
        Parallel.forEach(
                context.resources().threads(),
                IntStream.range(0, sources.size()).boxed().toList(),
                index -> {
                    if (usual.get()
                            && !PagedFile.attempt(
                                    () -> lookup.read(context.lake(), sources.get(index), slices.get(index)))) {
                        usual.set(false);
                    }
                });
        if (!usual.get()) {
            return Optional.empty();
        }
        lookup.putInInputOrder(context.resources().threads());
        LOG.debug("picked {} from {}", Words.count(fields.size(), "column"), Words.count(sources.size(), "snapshot"));
        return Optional.of(lookup);
    }

    /** A row for each label from one place in the input up to another. */
    public Feed rows(int first, int end) {
        return new Feed() {
            private int next = first;

            @Override
            public List<Field> fields() {
                return fields;
            }

            @Override
            public int fill(List<OutVector> vectors) {
                int count = Math.min(CHUNK, end - next);
                for (int column = 0; column < values.size(); column++) {
                    values.get(column).write(next, count, vectors.get(column));
                }
                next += count;
                return count;
            }
        };
    }

    /** The labels that have no source take the indexes that are left, which hold nulls. */
    private void putInInputOrder(int threads) {
        Arrays.setAll(indexes, place -> indexes[place] < 0 ? loaded++ : indexes[place]);
        Parallel.forEach(
                threads,
                IntStream.range(0, Math.min(threads, values.size())).boxed().toList(),
                thread -> {
                    long[] spare = new long[indexes.length];
                    for (int column = thread; column < values.size(); column += threads) {
                        values.get(column).reorder(indexes, spare);
                    }
                });
    }

    private List<Slice> loadLabels(Duck duck, String wanted, int sources) {
        List<Slice> slices = Stream.generate(Slice::new).limit(sources).toList();
        List<String> names = IntStream.range(0, entity.size())
                .mapToObj(column -> "key" + column)
                .toList();
        String columns = String.join(", ", names);
        String keyless = names.stream().map(name -> name + " IS NULL").collect(joining(" OR "));
        duck.scan(
                "SELECT place::INTEGER, source::INTEGER, " + keyless + ", " + columns + " FROM (" + wanted
                        + ") t(place, source, " + columns + ") ORDER BY 2, 3, " + columns,
                chunk -> {
                    InVector place = new InVector(chunk, 0, DataType.INT);
                    InVector source = new InVector(chunk, 1, DataType.INT);
                    InVector lacksKey = new InVector(chunk, 2, DataType.BOOLEAN);
                    InVector[] key = new InVector[entity.size()];
                    Arrays.setAll(
                            key,
                            column -> new InVector(
                                    chunk, 3 + column, entity.get(column).type()));
                    long textBytes = 0;
                    for (int row = 0, rows = (int) chunk.rowCount(); row < rows; row++, loaded++) {
                        Slice slice = slices.get((int) source.bits(row));
                        if (slice.end == 0) {
                            slice.first = loaded;
                            slice.keyless = loaded;
                        }
                        slice.end = loaded + 1;
                        indexes[(int) place.bits(row)] = loaded;
                        for (int column = 0; column < key.length && lacksKey.bits(row) == 0; column++) {
                            textBytes += keys.get(column).set(loaded, key[column], row);
                            slice.keyless = slice.end;
                        }
                    }
                    memoryLeft.addAndGet(-textBytes);
                });
        return slices;
    }

    private void read(Lake lake, Source source, Slice slice) {
        int[] stored = positions(source.definition());
        for (int column = 0; column < stored.length; column++) {
            if (stored[column] >= 0
                    && source.definition().columns().get(stored[column]).zeroWhenEmpty()) {
                values.get(column).setZero(slice.first, slice.end);
            }
        }
        Picker picker = new Picker(keys, values, stored, slice.first, slice.keyless);
        for (Path path : lake.local(source.files())) {
            try (PagedFile file = new PagedFile(path)) {
                picker.pick(file, memoryLeft);
            }
        }
    }

    /** Where a file holds each field; -1 if it does not. */
    private int[] positions(Definition definition) {
        Map<String, Integer> byName = new HashMap<>();
        definition.features().forEach(column -> byName.put(column.name(), entity.size() + byName.size()));
        int[] positions = fields.stream()
                .mapToInt(field -> byName.getOrDefault(field.name(), -1))
                .toArray();
        for (int column = 0; column < positions.length; column++) {
            if (positions[column] >= 0
                    && !definition
                            .columns()
                            .get(positions[column])
                            .type()
                            .equals(fields.get(column).type().sql())) {
                throw new UnusualFile("a type that has changed");
            }
        }
        return positions;
    }
}
