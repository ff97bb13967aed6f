package subak.cli;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The count that validate makes by walking two versions must be the one that a plain join gives. */
class ChangedEntitiesTest {
    private static final int ROWS = 7000;

    @ParameterizedTest
    @ValueSource(strings = {"name", "number", "wide", "ratio", "day, name"})
    void itEqualsAFullJoin(String entity, @TempDir Path folder) throws IOException {
        TestProject project = new TestProject(folder).write("subak.yml", """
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
                    derived: {both: "[top_1d, 1]"}
                """.replace("ENTITY", entity));
        Random random = new Random(entity.hashCode());
        project.write("inbox/1.csv", rows(random, IntStream.range(0, ROWS))).succeed("run");
        Files.copy(
                folder.resolve("lake/features/buyers/snapshot_date=2026-05-01/part-0.parquet"),
                folder.resolve("before.parquet"));

        JsonNode result = project.write("inbox/2.csv", rows(random, random.ints(60, 0, ROWS + 500)))
                .succeed("run", "--json")
                .json();

        assertThat(project.sql("SELECT count(*) FROM 'before.parquet' a FULL JOIN features.buyers b USING (" + entity
                        + ") WHERE (a.top_1d, a.note_1d) IS DISTINCT FROM (b.top_1d, b.note_1d)"))
                .containsExactly(result.at("/published/0/changed_entities").asText());
    }

    private static String rows(Random random, IntStream ids) {
        return ids.mapToObj(id -> id + ",2026-05-01," + (random.nextInt(2 * ROWS) - ROWS) + ","
                        + (random.nextBoolean() ? "" : random.nextInt(50)))
                .collect(joining("\n", "id,at,number,amount\n", "\n"));
    }
}
