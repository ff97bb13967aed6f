package subak.cli;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Values picked from pages, and those that a join gives when memory is short, must both be what plain SQL reads. */
class TrainingLookupTest {
    private static final String PROJECT = """
            name: shop
            sources:
              sales:
                files: inbox/*.csv
                columns:
                  id: bigint
                  day: date
                  name: {type: string, sql: "repeat('é', abs(id) % 9) || id"}
                  wide: {type: "decimal(38,1)", sql: "id::HUGEINT * 9000000000000000000"}
                  kind: {type: boolean, sql: id % 2 = 0}
                  town: {type: string, sql: "'t' || id % 7"}
                time: day
                SHARDS
            feature_sets:
              things:
                source: sales
                entity: [ENTITY]
                features:
                  rows: {agg: count, windows: [1d]}
                  n: {agg: max, of: abs(id) + day(day), windows: [1d]}
                derived:
                  sparse: CASE WHEN n_1d % 97 = 0 THEN n_1d / 7 END
                  stretches: CASE WHEN n_1d // 700 % 2 = 0 THEN (n_1d // 100 - 50)::INT END
                  flag: CASE WHEN n_1d % 5 > 0 THEN n_1d % 3 = 0 END
                  small: (n_1d % 900 / -10)::DECIMAL(4,1)
                  big: CASE WHEN n_1d % 3 > 0 THEN (n_1d::HUGEINT * -9000000000000000000)::DECIMAL(38,2) END
                  word: CASE WHEN n_1d % 4 > 0 THEN repeat('ab', n_1d % 11) END
                  own: CASE WHEN n_1d % 4 > 0 THEN 'a text of its own ' || n_1d END
                  nothing: NULL::VARCHAR
                  moment: to_timestamp(n_1d)
                  since: snapshot_date - (n_1d % 300)::INT
                  pair: "[n_1d, NULL]"
            """;

    /** The first has more than one row group, in its snapshots and in its training file. */
    @ParameterizedTest
    @CsvSource(
            delimiter = ';',
            value = {"id; 1; 140000", "name; 3; 5000", "wide; 1; 3000", "kind, town, id; 1; 3000"})
    void bothWaysEqualAPlainJoin(String entity, int shards, int entities, @TempDir Path folder) {
        Random random = new Random(entities);
        TestProject project = new TestProject(folder)
                .write(
                        "subak.yml",
                        PROJECT.replace("ENTITY", entity)
                                .replace("SHARDS", shards > 1 ? "shards: {by: name, count: " + shards + "}" : ""))
                .write(
                        "inbox/1.csv",
                        IntStream.range(-entities / 2, entities / 2)
                                .mapToObj(id -> id + ",2026-05-0" + (random.nextInt(10) == 0 ? 2 : 1))
                                .collect(joining("\n", "id,day\n", "\n")));
        project.succeed("run");
        project.write(
                "labels.csv",
                IntStream.range(0, entities > 100_000 ? 130_000 : 4000)
                        .mapToObj(place ->
                                label(place, random.nextInt(entities + 99) - entities / 2 - 50, 2 + random.nextInt(3)))
                        .collect(joining("\n", "place,id,name,wide,kind,town,asked\n", "\n")));
        List<String> expected = project.sql(
                "SELECT place, CASE WHEN day(asked) < 4 THEN coalesce(rows_1d, 0) END, t.* EXCLUDE (" + entity
                        + ", rows_1d, snapshot_date) FROM (SELECT *, asked - 1 AS snapshot_date FROM read_csv('labels.csv', types = {wide: 'DECIMAL(38,1)', name: 'VARCHAR'}))"
                        + " LEFT JOIN features.things t USING (" + entity + ", snapshot_date) ORDER BY place");

        for (String memory : List.of("1g", "0.1m")) {
            String log = project.succeed(
                            ("training-set --labels labels.csv --time asked --feature-set things --values restated --allow-missing"
                                            + " --out out.parquet -v --memory " + memory)
                                    .split(" "))
                    .err();

            assertThat(log.contains("picked ")).as(log).isEqualTo(memory.equals("1g"));
            assertThat(project.sql("SELECT place, COLUMNS('things__') FROM 'out.parquet'"))
                    .isEqualTo(expected);
        }
    }

    @ParameterizedTest
    @CsvSource({"1, true", "20000, false"})
    void longKeysCountAgainstTheMemory(int length, boolean picks, @TempDir Path folder) {
        TestProject project = new TestProject(folder)
                .write("subak.yml", PROJECT.replace("ENTITY", "town").replace("SHARDS", ""))
                .write("inbox/1.csv", "id,day\n1,2026-05-01\n")
                .write(
                        "labels.csv",
                        "town,asked\nt1,2026-05-02\n" + ("x".repeat(length) + ",2026-05-02\n").repeat(200));
        project.succeed("run");

        String log = project.succeed(
                        "training-set --labels labels.csv --time asked --feature-set things --values restated --out out.parquet -v --memory 4m"
                                .split(" "))
                .err();

        assertThat(log.contains("picked ")).as(log).isEqualTo(picks);
        assertThat(project.sql("SELECT count(*), sum(things__rows_1d) FROM 'out.parquet'"))
                .containsExactly("201,1");
    }

    private static String label(int place, int id, int day) {
        String entity = place % 100 == 0
                ? ",,,,"
                : id + "," + "é".repeat(Math.abs(id) % 9) + id + "," + 9L * id + "0".repeat(id == 0 ? 0 : 18) + ","
                        + (id % 2 == 0) + ",t" + id % 7;
        return place + "," + entity + ",2026-05-0" + day;
    }
}
