package subak.cli;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import subak.core.Io;

/** The count that validate makes by walking two versions must be the one that a plain join gives. */
class ChangedEntitiesTest {

    /** Without digests, the pages are compared, or with a list among the columns DuckDB reads the rows. */
    @ParameterizedTest
    @CsvSource(
            delimiter = ';',
            value = {
                "name; 7000; [top_1d, 1]",
                "day, name; 7000; [top_1d, 1]",
                "name; 7000; top_1d % 3 > 1",
                "wide; 7000; (top_1d * 1e20)::DECIMAL(38,1)",
                "ratio; 7000; top_1d::INT",
                "day, name; 7000; repeat('ab', top_1d::INT % 20)",
                "number; 190000; top_1d % 3 > 1"
            })
    void itEqualsAFullJoin(String entity, int count, String derived, @TempDir Path folder) throws IOException {
        TestProject project = new TestProject(folder)
                .write("subak.yml", """
                name: shop
                sources:
                  sales:
                    files: inbox/*.csv
                    columns:
                      id: int
                      at: date
                      number: bigint
                      amount: double
                      name: {type: string, sql: "repeat('é', abs(number) % 9) || number"}
                      wide: {type: "decimal(38,0)", sql: "number::HUGEINT * 9000000000000000000"}
                      ratio: {type: double, sql: number / 7}
                      day: {type: date, sql: "DATE '1970-01-01' + (number % 5)::INT"}
                    key: [id]
                    time: at
                feature_sets:
                  buyers:
                    source: sales
                    entity: [ENTITY]
                    features:
                      top: {agg: max, of: amount, windows: [1d]}
                      note: {agg: max, of: "'a long and equal start ' || id % 1000", windows: [1d]}
                    derived: {both: "DERIVED"}
                """.replace("ENTITY", entity).replace("DERIVED", derived));
        Random random = new Random(entity.hashCode());
        project.write("inbox/1.csv", rows(random, count, IntStream.range(0, count)))
                .succeed("run");
        for (int file = 2; file <= 3; file++) {
            Files.copy(
                    folder.resolve("lake/features/buyers/snapshot_date=2026-05-01/part-0.parquet"),
                    folder.resolve(file + ".parquet"));
            if (file == 3) {
                Io.discard(folder.resolve("lake/_subak/cache"));
            }
            TestProject.Outcome result = project.write(
                            "inbox/" + file + ".csv", rows(random, count, random.ints(60, 0, count + 500)))
                    .succeed("run", "--json", "-v");
            assertThat(result.err().lines().filter(line -> line.contains("another way")))
                    .hasSize(file - 2)
                    .allMatch(line -> line.contains("no digests"));

            assertThat(project.sql("SELECT count(*) FROM '" + file + ".parquet' a FULL JOIN features.buyers b USING ("
                            + entity + ") WHERE (a.top_1d, a.note_1d) IS DISTINCT FROM (b.top_1d, b.note_1d)"))
                    .containsExactly(
                            result.json().at("/published/0/changed_entities").asString());
        }
    }

    private static String rows(Random random, int count, IntStream ids) {
        return ids.mapToObj(id -> id + ",2026-05-01," + (random.nextInt(2 * count) - count) + ","
                        + (random.nextBoolean() ? "" : random.nextInt(count)))
                .collect(joining("\n", "id,at,number,amount\n", "\n"));
    }
}
