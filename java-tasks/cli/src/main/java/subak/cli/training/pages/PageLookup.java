package subak.cli.training.pages;

import static java.util.Objects.requireNonNull;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.ObjIntConsumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import subak.core.Parallel;
import subak.core.Words;
import subak.core.lake.DataFile;
import subak.core.lake.Definition;
import subak.core.project.DataType;
import subak.core.project.Field;
import subak.core.task.Context;
import subak.engine.Duck;
import subak.engine.Feed;
import subak.engine.OutVector;
import subak.engine.pages.PagedFile;
import subak.engine.pages.Unpacker;
import subak.engine.pages.UnusualFile;

/**
 * Picks labels' values straight from the pages of snapshots. Labels want a row or two in a hundred, and a join decodes all
 * hundred; this finds each label's row once, and then decodes only those rows, of a few columns at a time.
 */
public final class PageLookup {
    private static final Logger LOG = LoggerFactory.getLogger(PageLookup.class);
    /** What a footer takes in memory for each column of each row group. */
    private static final int BYTES_PER_CHUNK = 700;
    /** A label's place and row, in the few arrays that hold them. */
    private static final int BYTES_PER_LABEL = 16;

    private final int labels;
    private final List<Matches> sources;

    /** A snapshot version, with the definition that its files were written under. */
    public record Source(List<DataFile> files, Definition definition) {}

    /** Some columns, with a row for each label. */
    public interface Picked {
        /** The labels from one place in the input up to another. */
        Feed rows(int first, int end);
    }

    /** A source's labels, the rows that they have, and where its files hold each column. */
    private record Matches(
            Definition definition, Map<String, Integer> positions, int[] places, List<RowFinder.Found> found) {}

    private PageLookup(int labels, List<Matches> sources) {
        this.labels = labels;
        this.sources = sources;
    }

    /**
     * Gives nothing if these files, types or amounts need a join.
     *
     * @param wanted a query for the place of each label that has a source, that source's index, and the entity
     */
    public static Optional<PageLookup> of(
            Context context, String wanted, long labels, List<Source> sources, List<Field> entity, long memory) {
        AtomicLong memoryLeft = new AtomicLong(memory - labels * (BYTES_PER_LABEL + LabelColumn.bytesEach(entity)));
        // The two zeros of a double are one entity, but are not equal bit for bit.
        if (memoryLeft.get() < 0
                || labels > Integer.MAX_VALUE / 2
                || entity.stream().anyMatch(field -> field.type().equals(DataType.DOUBLE))) {
            return Optional.empty();
        }
        SortedLabels sorted = new SortedLabels((int) labels, sources.size(), entity);
        try {
            sorted.load(Duck.of(context), wanted, bytes -> spend(memoryLeft, bytes));
        } catch (UnusualFile tooLong) {
            return Optional.empty();
        }
        IdentityHashMap<Definition, Map<String, Integer>> positions = new IdentityHashMap<>();
        sources.forEach(source -> positions.computeIfAbsent(source.definition(), PageLookup::positions));
        Matches[] matches = new Matches[sources.size()];
        boolean usual = inParallel(context.resources().threads(), sources.size(), (unpacker, index) -> {
            Source source = sources.get(index);
            SortedLabels.Slice slice = sorted.slices.get(index);
            RowFinder finder = new RowFinder(sorted, slice);
            List<RowFinder.Found> found = new ArrayList<>();
            for (Path path : context.lake().local(source.files())) {
                PagedFile file = new PagedFile(path);
                spend(
                        memoryLeft,
                        (long) BYTES_PER_CHUNK
                                * file.rowGroups()
                                * source.definition().columns().size());
                found.addAll(finder.find(file, unpacker));
            }
            matches[index] = new Matches(
                    source.definition(),
                    requireNonNull(positions.get(source.definition())),
                    Arrays.copyOfRange(sorted.places, slice.first, slice.end),
                    found);
        });
        return usual ? Optional.of(new PageLookup((int) labels, List.of(matches))) : Optional.empty();
    }

    /** Gives nothing if these columns need a join. */
    public Optional<Picked> pick(List<Field> fields, int threads, long memory) {
        AtomicLong memoryLeft = new AtomicLong(memory - labels * LabelColumn.bytesEach(fields));
        if (memoryLeft.get() < 0) {
            return Optional.empty();
        }
        List<LabelColumn> values = fields.stream()
                .map(field -> new LabelColumn(field.type(), labels))
                .toList();
        if (!inParallel(threads, fields.size() * sources.size(), (unpacker, index) -> {
            int column = index / sources.size();
            spend(
                    memoryLeft,
                    pick(sources.get(index % sources.size()), fields.get(column), values.get(column), unpacker));
        })) {
            return Optional.empty();
        }
        LOG.debug("picked {} from {}", Words.count(fields.size(), "column"), Words.count(sources.size(), "snapshot"));
        return Optional.of((first, end) -> feed(fields, values, first, end));
    }

    /** Gives the bytes of text that it took. */
    private static long pick(Matches source, Field field, LabelColumn into, Unpacker unpacker) {
        Integer position = source.positions.get(field.name());
        if (position == null) {
            return 0;
        }
        Definition.Output stored = source.definition.columns().get(position);
        if (!stored.type().equals(field.type().sql())) {
            throw new UnusualFile("a type that has changed");
        }
        if (stored.zeroWhenEmpty()) {
            into.setZero(source.places);
        }
        long textBytes = 0;
        for (RowFinder.Found found : source.found) {
            found.file().load(found.group(), position, unpacker.spare(), unpacker);
            textBytes += into.set(found.places(), unpacker.spare(), found.rows());
        }
        return textBytes;
    }

    private static Feed feed(List<Field> fields, List<LabelColumn> values, int first, int end) {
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

    private static Map<String, Integer> positions(Definition definition) {
        Map<String, Integer> positions = new HashMap<>();
        definition
                .features()
                .forEach(column ->
                        positions.put(column.name(), definition.entity().size() + positions.size()));
        return positions;
    }

    /** Gives whether all the steps went through. */
    private static boolean inParallel(int threads, int steps, ObjIntConsumer<Unpacker> step) {
        AtomicInteger next = new AtomicInteger();
        return !Parallel.map(threads, Collections.nCopies(threads, step), own -> {
                    try (Unpacker unpacker = new Unpacker()) {
                        return PagedFile.attempt(() -> {
                            for (int index; (index = next.getAndIncrement()) < steps; ) {
                                own.accept(unpacker, index);
                            }
                        });
                    } finally {
                        next.set(steps);
                    }
                })
                .contains(false);
    }

    private static void spend(AtomicLong memoryLeft, long bytes) {
        if (memoryLeft.addAndGet(-bytes) < 0) {
            throw new UnusualFile("more than memory holds");
        }
    }
}
