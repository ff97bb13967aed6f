package subak.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import java.util.concurrent.TimeUnit;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.dhatim.fastexcel.Worksheet;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import subak.core.Io;
import subak.core.Json;
import subak.core.lake.Batch;
import subak.core.lake.Lake;
import subak.core.lake.Table;
import subak.core.task.Resources;
import subak.engine.Duck;

/** Damages good input at random. {@code -Dfuzz.rounds} and {@code -Dfuzz.seed} make it longer or different. */
@Timeout(value = 20, unit = TimeUnit.MINUTES, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class FuzzTest {
    private static final int ROUNDS = Integer.getInteger("fuzz.rounds", 30);
    private static final int ROWS = 12;
    private static final List<String> PIECES = List.of(
            "\"",
            "\"\"",
            ",",
            ";",
            "\t",
            "|",
            "\n",
            "\r",
            "\r\n",
            " ",
            "\0",
            "\uFEFF",
            "é",
            "😀",
            "{",
            "}",
            "[",
            "]",
            ":",
            ": ",
            "- ",
            "\\",
            "\\ud800",
            "'",
            "#",
            "&a ",
            "*a",
            "!!",
            "%",
            "${",
            "~",
            "null",
            "true",
            "NaN",
            "-",
            "+",
            ".",
            "0",
            "1e999",
            "1e99999999999",
            "99999999999999999999",
            "0000-00-00",
            "T24:00",
            "+99:99",
            "<<: ",
            "---\n",
            "? ",
            "(",
            ")",
            "*",
            "0d",
            "999999999999d",
            "_file",
            "tag");

    private static final String PROJECT_FILE = """
            name: farm
            timezone: Asia/Jakarta
            lookups:
              pens: {file: pens.csv, key: pen, columns: {pen: string, size: int}}
            sources:
              feed:
                files: [inbox/*.csv, {glob: "old/**/[a-z]*.{txt,gz}", timezone: "+07:00", format: {delimiter: ";", encoding: latin1}}]
                format: {decimal: ".", nulls: [ERR]}
                columns:
                  tag: {type: string, from: [tag, "id*"], checks: [{matches: "t.*"}, {length: [1, 9]}]}
                  pen: {type: string, checks: [{references: pens, severity: warn}]}
                  time: {type: timestamp, format: ["%Y-%m-%d", epoch_s]}
                  kg: {type: "decimal(12,2)", round: true, checks: [{between: [0, 99], tolerance: 5%}]}
                  grams: {type: bigint, sql: kg * 1000}
                key: [tag]
                sequence_by: kg
                time: time
                where: pen <> 'x'
                deleted: kg < 0
                max_rejected: 10%
                checks: [not_empty, {row_count: [1, 9]}, {mean: [0, 9], column: kg}]
                freshness: {warn_after: 1d}
                shards: {by: pen, count: 2}
            feature_sets:
              pen:
                source: feed
                entity: [pen]
                join: pens
                start: 2026-03-01
                wait: 6h
                features:
                  kg: {agg: percentile, p: 0.5, of: kg, windows: [7d, all], by: {size: [1, 2]}}
                  last: {agg: last_k, k: 2, of: tag, windows: 1d, where: kg > 0}
                derived: {twice: kg_1_7d * 2}
                checks: [{row_count_change: 50%}, {drift: 0.25, column: twice}]
            """;

    private final Random random = new Random(Long.getLong("fuzz.seed", 1));

    @TempDir
    Path folder;

    @ParameterizedTest
    @ValueSource(strings = {"csv", "jsonl", "json", "csv.gz", "csv.zst", "parquet", "xlsx"})
    void aDamagedFileIsTakenOrRefused(String extension) {
        byte[] good = sample(extension);
        for (int round = 0; round < ROUNDS; round++) {
            byte[] bytes = round == 0 ? good : damaged(good);
            TestProject project = project(round, Samples.PROJECT).write("inbox/1." + extension, bytes);
            TestProject.Outcome outcome = project.run("extract", "--json");
            String context = "round " + round + " of "
                    + HexFormat.of().formatHex(bytes, 0, Math.min(bytes.length, 1500)) + ": " + outcome.said();
            assertThat(outcome.exit()).as(context).isIn(round == 0 ? List.of(0) : List.of(0, 65));
            if (outcome.exit() == 65) {
                assertThat(outcome.err()).as(context).contains("inbox/1." + extension);
            }
        }
    }

    /** Damage stays inside each row, so the number of rows is known. */
    @ParameterizedTest
    @ValueSource(strings = {"csv", "jsonl"})
    void everyDamagedRowIsAccountedFor(String extension) {
        int taken = 0;
        for (int round = 0; round < ROUNDS / 2; round++) {
            List<String> lines =
                    new ArrayList<>(new String(sample(extension), UTF_8).lines().toList());
            for (int line = lines.size() - ROWS + 1; line < lines.size(); line++) {
                String start = lines.get(line).substring(0, 1);
                String damaged = new String(damaged(lines.get(line).substring(1).getBytes(UTF_8)), UTF_8);
                lines.set(
                        line,
                        random.nextBoolean()
                                ? lines.get(line)
                                : start + damaged.replaceAll(extension.equals("csv") ? "[\r\n\0\"]" : "[\r\n\0]", ""));
            }
            TestProject project = project(round, Samples.PROJECT + "    where: kg > 3\n")
                    .write("inbox/1." + extension, String.join("\n", lines));
            TestProject.Outcome outcome = project.run("extract", "--json");
            assertThat(outcome.exit()).as("%s: %s", lines, outcome.said()).isIn(0, 65);
            if (outcome.exit() == 0) {
                taken++;
                Batch batch = new Lake(project.store(), project.clock)
                        .head()
                        .rows(Table.BATCHES, "feed")
                        .get(1);
                long listed =
                        project.succeed("rejects", "feed", "--json").json().get("rows").findValues("line").stream()
                                .distinct()
                                .count();
                assertThat(batch.file().rows() + batch.filtered() + listed)
                        .as("%s: %s", lines, outcome.said())
                        .isEqualTo(ROWS);
                assertThat(List.of(batch.accepted(), batch.rejected()))
                        .isEqualTo(List.of(batch.file().rows(), listed));
            }
        }
        assertThat(taken).isPositive();
    }

    @Test
    void aDamagedProjectFileIsReadOrRefused() {
        for (int round = 0; round < 4 * ROUNDS; round++) {
            byte[] bytes = round == 0
                    ? PROJECT_FILE.getBytes(UTF_8)
                    : random.nextBoolean() ? damaged(PROJECT_FILE.getBytes(UTF_8)) : withAnotherValue();
            TestProject project = project(round, "")
                    .write("subak.yml", bytes)
                    .write("pens.csv", "pen,size\na,1\n")
                    .write("inbox/1.csv", "tag,pen,time,kg\nt1,a,2026-03-01,1\n");
            // Only the project's own folder may be read, whatever the damage does to a location.
            if (!Pattern.compile("[\\s\\[\"',]/|\\.\\.|://")
                    .matcher(new String(bytes, UTF_8))
                    .find()) {
                TestProject.Outcome outcome = project.run("extract");
                assertThat(outcome.exit())
                        .as("%s%s", new String(bytes, UTF_8), outcome.said())
                        .isIn(round == 0 ? List.of(0) : List.of(0, 2, 65));
            }
        }
    }

    private TestProject project(int round, String projectFile) {
        Io.discard(folder.resolve("round" + (round - 1)));
        return new TestProject(folder.resolve("round" + round)).write("subak.yml", projectFile);
    }

    /** Keeps the YAML sound, so that the damage reaches the settings. */
    private byte[] withAnotherValue() {
        List<MatchResult> values = Pattern.compile("(?<=: |\\[|, )(\"[^\"]*\"|[^\\[\\]{},:\\n\"]+)(?=[,\\]}\\n])")
                .matcher(PROJECT_FILE)
                .results()
                .toList();
        MatchResult value = values.get(random.nextInt(values.size()));
        List<String> others = List.of(
                "",
                "[]",
                "{}",
                "[[a]]",
                "''",
                "-1",
                Json.text(piece()),
                Json.text(piece() + piece()),
                values.get(random.nextInt(values.size())).group());
        return (PROJECT_FILE.substring(0, value.start())
                        + others.get(random.nextInt(others.size()))
                        + PROJECT_FILE.substring(value.end()))
                .getBytes(UTF_8);
    }

    private String piece() {
        return PIECES.get(random.nextInt(PIECES.size()));
    }

    private byte[] damaged(byte[] good) {
        byte[] bytes = good;
        for (int change = random.nextInt(3); change >= 0; change--) {
            int at = random.nextInt(bytes.length + 1);
            int kind = random.nextInt(10);
            byte[] piece = kind < 4
                    ? piece().getBytes(UTF_8)
                    : kind < 7 ? new byte[] {(byte) random.nextInt(256)} : new byte[0];
            int removed = kind < 3 ? 0 : kind < 7 ? piece.length : kind < 9 ? random.nextInt(9) : bytes.length;
            int rest = Math.min(bytes.length, at + removed);
            bytes = ByteBuffer.allocate(at + piece.length + bytes.length - rest)
                    .put(bytes, 0, at)
                    .put(piece)
                    .put(bytes, rest, bytes.length - rest)
                    .array();
        }
        return bytes;
    }

    private byte[] sample(String extension) {
        List<String> times =
                List.of("2026-03-01T10:00:00.5+07:00", "1 Mar 2026 9:05 PM", "20260301", "13/03/2026 10:00");
        List<List<String>> rows = IntStream.range(0, ROWS)
                .mapToObj(row -> List.of("x" + row, times.get(row % times.size()), row + ".25"))
                .toList();
        String csv = rows.stream().map(row -> String.join(",", row) + "\n").collect(joining("", "tag,at,kg\n", ""));
        Stream<String> objects = rows.stream()
                .map(row -> "{\"tag\": \"%s\", \"at\": \"%s\", \"more\": {\"a\": [1]}, \"kg\": %s}"
                        .formatted(row.toArray()));
        return switch (extension) {
            case "jsonl" -> objects.collect(joining("\n")).getBytes(UTF_8);
            case "json" -> objects.collect(joining(",\n", "{\"data\": [", "]}")).getBytes(UTF_8);
            case "csv.gz" -> Samples.gzip(csv);
            case "csv.zst" -> Samples.zstd(csv);
            case "parquet" -> {
                try (Duck duck = new Duck(ZoneId.of("UTC"), new Resources(1, 1L << 30), folder.resolve("spill"))) {
                    duck.writeParquet(
                            "SELECT 'x' || i AS tag, TIMESTAMP '2026-03-01' AS \"at\", i / 4 AS kg FROM range(12) t(i)",
                            folder.resolve("good"));
                }
                yield Io.get(() -> Files.readAllBytes(folder.resolve("good")));
            }
            case "xlsx" ->
                Samples.workbook(workbook -> {
                    Worksheet sheet = workbook.newWorksheet("Feed");
                    Samples.row(sheet, 0, "tag", "at", "kg");
                    IntStream.range(0, ROWS)
                            .forEach(row ->
                                    Samples.row(sheet, row + 1, rows.get(row).toArray()));
                });
            default -> csv.getBytes(UTF_8);
        };
    }
}
