package subak.cli.sweep;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static subak.cli.sweep.RandomEvents.pick;

import java.nio.file.Path;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.StringJoiner;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import subak.cli.TestProject;
import subak.core.project.Aggregation;
import subak.core.project.DataType;
import subak.core.project.Window;
import subak.core.store.Store;
import subak.engine.Sql;

/**
 * The invariant: however deliveries are grouped into runs, and whatever the dates, threads and memory, the snapshots equal
 * naive SQL, and equal a new lake's bit for bit. {@code -Dseeds=N} tries more.
 */
class SweepPropertyTest {
    private static final String ZONE = "America/New_York";
    private static final LocalDate FIRST_DAY = RandomEvents.FIRST_DAY;
    private static final LocalDate LAST_DAY = FIRST_DAY.plusDays(RandomEvents.DAYS - 1L);

    /** Every pair of an aggregation and a type is tried once in this many seeds. */
    private static final int ROUND = 6;

    private record Tried(Aggregation aggregation, String of, String condition, Window window) {
        String name() {
            return aggregation.name().toLowerCase(Locale.ROOT) + "_of_" + of;
        }
    }

    static IntStream seeds() {
        return IntStream.range(0, Integer.getInteger("seeds", ROUND));
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void snapshotsEqualNaiveSqlAndANewLake(int seed, @TempDir Path folder) {
        Random random = new Random(seed * 7919L);
        List<Tried> features = features(random, seed);
        List<String> entity = List.of(List.of("buyer"), List.of("shop", "buyer"), List.of("shop"))
                .get(seed % 3);
        String project = project(random, features, entity);
        TestProject grown = new TestProject(folder.resolve("grown")).write("subak.yml", project);
        TestProject fresh = new TestProject(folder.resolve("fresh")).write("subak.yml", project);
        for (int file = 1; file <= 4; file++) {
            String csv = RandomEvents.file(random, 10 + random.nextInt(90));
            grown.write("inbox/" + file + ".csv", csv);
            fresh.write("inbox/" + file + ".csv", csv);
            if (random.nextInt(4) > 0) {
                LocalDate from = LAST_DAY.minusDays(random.nextInt(RandomEvents.DAYS / 2));
                run(grown, random, from, Collections.min(List.of(from.plusDays(random.nextInt(3)), LAST_DAY)));
            }
        }
        run(grown, random, LAST_DAY, LAST_DAY);
        run(grown, random, FIRST_DAY, LAST_DAY);
        fresh.succeed("run", "--from", FIRST_DAY.toString(), "--to", LAST_DAY.toString());

        List<String> rows = grown.sql("FROM features.tried ORDER BY ALL");
        assertThat(rows).hasSizeGreaterThan(RandomEvents.DAYS).isEqualTo(fresh.sql("FROM features.tried ORDER BY ALL"));
        assertThat(grown.sql(differences(features, entity))).isEmpty();
        try (Store store = grown.store()) {
            String names = String.join(", ", entity);
            for (Store.Entry file : store.list("features/tried/snapshot_date=" + LAST_DAY)) {
                String entities = "SELECT " + names + " FROM " + Sql.parquet(store.local(file.path()));
                assertThat(grown.sql(entities)).isEqualTo(grown.sql(entities + " ORDER BY ALL"));
            }
        }
    }

    private static void run(TestProject project, Random random, LocalDate from, LocalDate to) {
        // The least memory takes the entities one at a time.
        project.succeed(
                "run",
                "--from",
                from.toString(),
                "--to",
                to.toString(),
                "--threads",
                "" + (1 + random.nextInt(4)),
                "--memory",
                pick(random, List.of("0.1m", "1g", "1g")));
    }

    private static List<Tried> features(Random random, int seed) {
        List<Window> windows = Stream.of("1d", "3d", seed % 2 == 0 ? "all" : "9d")
                .map(Window::parse)
                .toList();
        List<Tried> features = new ArrayList<>();
        int pair = 0;
        for (Aggregation aggregation : Aggregation.values()) {
            for (String column : RandomEvents.VALUES.keySet()) {
                if (suits(aggregation, column) && pair++ % ROUND == (seed + seed / ROUND) % ROUND) {
                    Window window = features.isEmpty() || random.nextBoolean() ? windows.get(2) : pick(random, windows);
                    features.add(new Tried(
                            aggregation,
                            column,
                            pick(random, List.of("true", "true", "flag", "small IN (0, 1, 2, 3, 4, 5, 6)")),
                            window));
                }
            }
        }
        return features;
    }

    private static boolean suits(Aggregation aggregation, String column) {
        // DuckDB's own skewness and kurtosis lose all precision on large values.
        if (aggregation == Aggregation.SKEWNESS || aggregation == Aggregation.KURTOSIS) {
            return column.equals("small");
        }
        return aggregation.operand() != Aggregation.Operand.NUMBER
                || (type(column).isNumber() && !column.equals("extreme"));
    }

    private static DataType type(String column) {
        return DataType.parse(RandomEvents.VALUES.get(column).get(0));
    }

    private static String project(Random random, List<Tried> features, List<String> entity) {
        String columns = RandomEvents.VALUES.keySet().stream()
                .map(name -> ", " + name + ": \"" + type(name) + "\"")
                .collect(joining());
        String layout = pick(random, List.of("copies: skip", "partition_by: flag", "shards: {by: buyer, count: 2}"));
        return """
                name: property
                timezone: %s
                sources:
                  sales:
                    files: inbox/*.csv
                    columns: {id: string, revision: int, gone: boolean, buyer: string, shop: int, at: timestamp%s}
                    key: id
                    time: at
                    sequence_by: revision
                    deleted: gone
                    %s
                feature_sets:
                  tried:
                    source: sales
                    entity: %s
                    features:
                """.formatted(ZONE, columns, layout, entity)
                + features.stream()
                        .map(feature -> "      %s: {agg: %s, of: %s, where: \"%s\", windows: %s%s}\n"
                                .formatted(
                                        feature.name(),
                                        feature.aggregation.name().toLowerCase(Locale.ROOT),
                                        feature.of,
                                        feature.condition,
                                        feature.window,
                                        NaiveSql.parameters(feature.aggregation)))
                        .collect(joining());
    }

    /** A query for each value that is not the naive one, and each row that only one side has. */
    private static String differences(List<Tried> features, List<String> entity) {
        String types = RandomEvents.VALUES.keySet().stream()
                .map(name -> ", " + name + ": '" + type(name).sql() + "'")
                .collect(joining());
        StringJoiner naive = new StringJoiner(", ");
        StringJoiner compared = new StringJoiner(", ");
        for (Tried feature : features) {
            String column = feature.name() + "_" + feature.window;
            naive.add(NaiveSql.of(
                            feature.aggregation,
                            '"' + feature.of + '"',
                            "today - day < " + feature.window.days() + " AND " + feature.condition)
                    + " AS " + column);
            boolean rounded = feature.aggregation.resultType(type(feature.of)).equals("DOUBLE");
            String same = "mine.@ IS NOT DISTINCT FROM naive.@"
                    + (rounded ? " OR abs(mine.@ - naive.@) <= 1e-9 * (1 + abs(naive.@))" : "");
            compared.add(("CASE WHEN (" + same
                            + ") IS NOT TRUE THEN concat('@: ', mine.@::VARCHAR, ' is not ', naive.@::VARCHAR) END")
                    .replace("@", column));
        }
        String names = String.join(", ", entity);
        return """
                WITH came AS (
                  SELECT *, row_number() OVER () AS arrival
                  FROM read_csv('inbox/*.csv', escape = '"', types = {buyer: 'VARCHAR', 'at': 'TIMESTAMPTZ'%s})),
                latest AS (FROM came QUALIFY row_number() OVER (PARTITION BY id ORDER BY revision DESC, arrival DESC) = 1),
                live AS (
                  SELECT *, timezone('%s', "at")::DATE AS day, row_number() OVER (ORDER BY "at", id) AS position
                  FROM latest WHERE NOT gone AND (%s)),
                naive AS (
                  SELECT today AS snapshot_date, %s, true AS expected, %s
                  FROM (SELECT range::DATE AS today FROM range(DATE '%s', DATE '%s' + 1, INTERVAL 1 DAY))
                  JOIN live ON today - day BETWEEN 0 AND %d - 1 GROUP BY today, %s)
                SELECT snapshot_date, %s, concat_ws('; ', CASE WHEN (expected AND published) IS NULL THEN 'one side only' END, %s) AS wrong
                FROM (SELECT *, true AS published FROM features.tried) mine FULL JOIN naive USING (snapshot_date, %s)
                WHERE wrong <> '' LIMIT 3
                """.formatted(
                        types,
                        ZONE,
                        entity.stream().map(name -> name + " IS NOT NULL").collect(joining(" AND ")),
                        names,
                        naive,
                        FIRST_DAY,
                        LAST_DAY,
                        features.get(0).window.days(),
                        names,
                        names,
                        compared,
                        names);
    }
}
