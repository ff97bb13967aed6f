package subak.cli.merge;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.time.ZoneId;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import subak.cli.TestProject;
import subak.core.lake.Layout;
import subak.core.task.Resources;
import subak.engine.Duck;
import subak.engine.Sql;

/** A day's file is the same whether its rows were sorted in memory, or in SQL for want of days or of room. */
class EventOrderTest {
    private static final String PROJECT = """
            name: shop
            sources:
              orders:
                files: inbox/*
                columns: {id: "%s", part: int, at: timestamp, note: string, price: "decimal(30,2)", paid: boolean}
                key: [%s]
                time: at
            """;

    /** Six days in which every few rows share an instant, and some come days late. */
    private static final String ROWS = """
            SELECT %s AS id, (i %% 3)::INT AS part,
                TIMESTAMPTZ '1969-12-29 00:00:00Z' + to_days(CASE WHEN i %% 9 = 0 THEN i %% 6 ELSE i // 2500 END::INT)
                    + to_seconds(i * 7919 %% 2003) AS "at",
                CASE WHEN i %% 7 > 0 THEN repeat('é', i %% 11) || repeat('x', %s) || i %% 5 END AS note,
                CASE WHEN i %% 5 > 0 THEN (i - 7000) * 10000000000000000::DECIMAL(30, 2) END AS price,
                nullif(i %% 4, 3) = 1 AS paid
            FROM (SELECT range AS i, range * 7907 %% 14000 - 7000 AS n FROM range(15000))""";

    @ParameterizedTest
    @CsvSource(delimiter = ';', quoteCharacter = '"', textBlock = """
            string        ; id       ; md5(n::VARCHAR)
            string        ; id       ; repeat('ü', abs(n) % 3) || n
            string        ; id       ; 'one long beginning ' || n
            string        ; part, id ; chr(abs(n)::INT % 2 * 8000 + 97) || n
            int           ; id       ; n::INT
            double        ; id, part ; n / 8
            decimal(3,1)  ; id, note ; (n % 900 / 10)::DECIMAL(3, 1)
            decimal(38,0) ; id       ; n * 9000000000000000000::DECIMAL(38, 0)
            date          ; id       ; DATE '1970-01-01' + n::INT
            bigint        ; ""       ; n
            """)
    void everyKindOfKeyBreaksTiesAsSqlDoes(String type, String key, String id, @TempDir Path folder) {
        String rows = ROWS.formatted(id, 0);
        String project = PROJECT.formatted(type, key).replace("key: []", "") + "    max_rejected: 20%\n";

        assertThat(days(folder.resolve("memory"), project, rows, false, "--threads=1"))
                .hasSize(6)
                .isEqualTo(days(folder.resolve("sql"), project, rows, true, "--threads=4"));
    }

    @Test
    void daysThatOutgrowTheirMemoryAreTakenAgain(@TempDir Path folder) {
        String rows = ROWS.formatted("n", "CASE WHEN i >= 2500 THEN 6000 ELSE 0 END")
                .replace("i % 9 = 0", "i % 9 = 0 AND i % 6 > 0");
        String project = PROJECT.formatted("bigint", "id");

        assertThat(days(folder.resolve("memory"), project, rows, true, "--threads=1", "--memory=256m"))
                .hasSize(6)
                .isEqualTo(days(folder.resolve("sql"), project, rows, true, "--threads=4"));
    }

    private static List<String> days(Path folder, String text, String rows, boolean usesTable, String... options) {
        TestProject project = new TestProject(folder).write("subak.yml", text).write("inbox/.keep", "");
        try (Duck duck = new Duck(ZoneId.of("UTC"), new Resources(1, 1L << 30), folder.resolve("spill"))) {
            duck.writeParquet(rows, folder.resolve("inbox/1.parquet"));
            project.succeed("extract");
            String log = project.succeed(Stream.concat(Stream.of("merge-partition", "-v"), Stream.of(options))
                            .toArray(String[]::new))
                    .err();
            assertThat(log.contains("CREATE TABLE _arrivals")).isEqualTo(usesTable);
            return project.list(Layout.EVENTS).stream()
                    .map(file -> Sql.parquet(folder.resolve("lake").resolve(file.path())))
                    .flatMap(file -> duck
                            .list(
                                    "SELECT md5(string_agg(event::VARCHAR ORDER BY file_row_number)) FROM " + file
                                            + " event",
                                    row -> row.getString(1))
                            .stream())
                    .toList();
        }
    }
}
