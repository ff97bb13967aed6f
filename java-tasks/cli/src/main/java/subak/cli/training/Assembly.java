package subak.cli.training;

import static java.util.stream.Collectors.joining;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import subak.core.Failure;
import subak.core.Json;
import subak.core.Parallel;
import subak.core.lake.Definition;
import subak.core.task.Context;
import subak.engine.Duck;
import subak.engine.ParquetJoiner;
import subak.engine.Sql;

/**
 * Writes the labels with their features as one Parquet file. Each thread takes a few columns at a time and writes a small file
 * for each row group, and those are joined as they are. So a wide file needs little memory, and uses it again and again.
 */
final class Assembly {
    private static final int LONGEST_ROW_GROUP = 122_880;
    /** Enough to outweigh the cost of a query. */
    private static final int VALUES_A_FILE = 400_000;
    /** What a picked value of any type takes at most, apart from long texts. */
    private static final int BYTES_PER_VALUE = 64;

    /** Some neighbouring columns: the SQL of each by its name in the file, and their table, given the threads that it may use. */
    private record Bundle(Map<String, String> columns, IntFunction<LabelTable> table) {}

    private final Context context;
    private final Labels labels;
    private final List<SetFeatures> sets;
    private final int threads;
    private final int features;
    private final long groupRows;

    Assembly(Context context, Labels labels, List<SetFeatures> sets) {
        this.context = context;
        this.labels = labels;
        this.sets = sets;
        threads = context.resources().threads();
        features = sets.stream()
                .mapToInt(set -> set.definition().features().size())
                .sum();
        // The features are written a few at a time, but are read back together, which takes a quarter of the memory.
        int width = labels.columns().size() + features / 4;
        groupRows = Math.max(1, Math.min(labels.rows(), Duck.of(context).rowGroupRows(width, LONGEST_ROW_GROUP)));
    }

    /** How much of the heap the labels' rows may fill, and as much again their values. */
    static long memory(Context context) {
        return context.resources().heap() / 3;
    }

    /** Gives a temporary file, which records where it came from. */
    Path write(Map<String, Object> origin) {
        requireDistinctNames();
        List<Bundle> bundles =
                new ArrayList<>(List.of(new Bundle(labels.columns(), own -> LabelTable.of(labels.table()))));
        sets.forEach(set -> bundles.addAll(bundles(set)));
        List<List<Path>> written = new ArrayList<>();
        String metadata = "KV_METADATA {subak: " + Sql.text(Json.text(origin)) + "}";
        int threadsEach = Math.max(1, threads / Math.max(1, bundles.size() - 1));
        Duck.of(context)
                .withoutHelperThreads(() ->
                        written.addAll(Parallel.map(threads, bundles, bundle -> write(bundle, threadsEach, metadata))));
        List<Integer> groups = IntStream.range(0, written.get(0).size()).boxed().toList();
        return ParquetJoiner.join(Parallel.map(
                threads,
                groups,
                group -> ParquetJoiner.beside(
                        written.stream().map(files -> files.get(group)).toList())));
    }

    private void requireDistinctNames() {
        Set<String> taken = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
        Stream.concat(
                        labels.columns().keySet().stream(),
                        sets.stream()
                                .flatMap(set ->
                                        set.definition().features().stream().map(set::outputName)))
                .filter(name -> !taken.add(name))
                .findFirst()
                .ifPresent(name -> {
                    throw Failure.refused(
                            "the output would have two columns called '" + name + "'; rename it in the labels");
                });
    }

    private List<Bundle> bundles(SetFeatures set) {
        FeatureLookup lookup = set.values(labels, memory(context) / sets.size());
        long memory = memory(context) / threads;
        long fitting = memory / BYTES_PER_VALUE / Math.max(1, labels.rows());
        int width =
                (int) Math.max(1, Math.min(Math.min(VALUES_A_FILE / groupRows, fitting), features / (4 * threads) + 1));
        List<Definition.Output> all = set.definition().features();
        List<Bundle> bundles = new ArrayList<>();
        for (int first = 0; first < all.size(); first += width) {
            List<Definition.Output> some = all.subList(first, Math.min(all.size(), first + width));
            Map<String, String> columns = new LinkedHashMap<>();
            some.forEach(feature -> columns.put(set.outputName(feature), Sql.name(feature.name())));
            bundles.add(new Bundle(columns, own -> lookup.columns(some, own, memory)));
        }
        return bundles;
    }

    /** Gives a file for each row group. */
    private List<Path> write(Bundle bundle, int threadsEach, String metadata) {
        LabelTable table = bundle.table.apply(threadsEach);
        String select = bundle.columns.entrySet().stream()
                .map(column -> column.getValue() + " AS " + Sql.name(column.getKey()))
                .collect(joining(", ", "SELECT ", " FROM "));
        List<Path> files = new ArrayList<>();
        for (long first = 0; first == 0 || first < labels.rows(); first += groupRows) {
            Path file = context.temporaryFile("parquet");
            table.over(
                    first,
                    Math.min(labels.rows(), first + groupRows),
                    rows -> Duck.of(context)
                            .writeParquet(
                                    Sql.nullable(select + rows),
                                    file,
                                    "ROW_GROUP_SIZE " + 2 * LONGEST_ROW_GROUP,
                                    "DICTIONARY_SIZE_LIMIT 1024",
                                    metadata));
            files.add(file);
        }
        return files;
    }
}
