package subak.cli.merge;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import subak.cli.TestProject;
import subak.core.lake.Lake;
import subak.core.lake.Manifest;
import subak.core.lake.Table;
import subak.core.task.Resources;
import subak.engine.Duck;
import subak.engine.LakeTables;

/** Repeats that are settled while their day is sorted come out as when SQL judges them, which it does for want of days. */
class DayRepeatsTest {
    private static final String PROJECT = """
            name: shop
            sources:
              orders:
                files: inbox/*
                columns: {id: string, at: timestamp, note: string, price: double, void: boolean}
                key: [id]
                time: at
                deleted: void
            """;

    /**
     * Four files of six days. Every event of the first is sent again, the others overlap in part and repeat themselves,
     * and some repeats have other values.
     */
    private static final String ROWS = """
            SELECT 'an order numbered ' || n AS id,
                TIMESTAMPTZ '2026-01-01 00:00:00Z' + to_days((n // 1000)::INT) + to_seconds(n * 7919 %% 1500) + %s AS "at",
                CASE WHEN (i + n) %% 7 > 0 THEN repeat('long ', n %% 5) || (i %% 11 = 0) END AS note,
                CASE WHEN i %% 13 = 0 THEN 1 WHEN n %% 3 > 0 THEN n END::DOUBLE AS price,
                %s AS void
            FROM (SELECT range AS i, [range %% 500, range %% 2500, 2000 + range %% 2500, 3500 + range * 7 %% 2500][range // 3000 + 1] AS n
                FROM range(12000))
            WHERE i // 3000 = %s ORDER BY i""";

    private record Merged(String log, String result, List<Object> days) {}

    @ParameterizedTest
    @CsvSource(delimiter = ';', textBlock = """
            to_days(0)                      ; false        ; false ; 0
            to_days(0)                      ; i % 101 = 0  ; false ; 1
            to_days((i % 997 = 0)::INT)     ; false        ; false ; 1
            to_days(0)                      ; false        ; true  ; 1
            to_seconds((i = 11111)::INT)    ; false        ; false ; 1
            to_seconds((i = 7)::INT)        ; i % 101 = 0  ; false ; 2
            """)
    void bothWaysAgree(String shift, String deleted, boolean inTwoMerges, int judgings, @TempDir Path folder) {
        IntFunction<String> rows = file -> ROWS.formatted(shift, deleted, file);

        Merged sorted = merge(folder.resolve("sorted"), rows, inTwoMerges, "--threads=1");
        Merged judged = merge(folder.resolve("judged"), rows, inTwoMerges, "--threads=4");

        assertThat(sorted.log().split("CREATE TABLE _contenders", -1)).hasSize(1 + judgings);
        assertThat(judged.log()).contains("CREATE TABLE _contenders", "CREATE TABLE _arrivals");
        assertThat(sorted.result()).isEqualTo(judged.result());
        assertThat(sorted.days()).isEqualTo(judged.days());
    }

    private static Merged merge(Path folder, IntFunction<String> rows, boolean inTwoMerges, String threads) {
        TestProject project =
                new TestProject(folder).write("subak.yml", PROJECT).write("inbox/.keep", "");
        try (Duck duck = new Duck(ZoneId.of("UTC"), new Resources(1, 1L << 30), folder.resolve("spill"))) {
            for (int file = 0; file < 4; file++) {
                duck.writeParquet(rows.apply(file), folder.resolve("inbox/" + file + ".parquet"));
                if (file == 0 && inTwoMerges) {
                    project.succeed("run");
                }
            }
            project.succeed("extract");
            var merged = project.succeed("merge-partition", "-v", "--json", threads);
            Lake lake = new Lake(project.store(), project.clock);
            Manifest manifest = lake.head();
            List<Object> days =
                    new ArrayList<>(manifest.rows(Table.MERGES, "orders").values());
            manifest.rows(Table.PARTITIONS, "orders").values().forEach(day -> days.add(day.newest()));
            assertThat(duck.list(
                            "SELECT DISTINCT repetition_type FROM parquet_schema('" + folder
                                    + "/lake/events/*/*/*.parquet') WHERE type IS NOT NULL",
                            row -> row.getString(1)))
                    .containsExactly("OPTIONAL");
            days.addAll(duck.list(
                    "SELECT event::VARCHAR FROM " + new LakeTables(lake, manifest).events("orders") + " event",
                    row -> row.getString(1)));
            return new Merged(merged.err(), merged.out(), days);
        }
    }
}
