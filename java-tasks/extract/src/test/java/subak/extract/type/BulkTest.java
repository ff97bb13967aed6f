package subak.extract.type;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.UUID;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import subak.core.Io;
import subak.core.project.Column;
import subak.core.project.DataType;
import subak.core.project.Format;
import subak.core.project.Place;
import subak.core.task.Resources;
import subak.engine.Duck;
import subak.extract.read.InputFile;
import subak.extract.read.Workspace;

/** Plain rows are read a column at a time, and must come out as those with padded quotes do, which are read value by value. */
class BulkTest {
    private static final List<String> TYPES = List.of(
            "string",
            "timestamp",
            "int",
            "bigint",
            "decimal(4,1)",
            "decimal(9,2)",
            "decimal(18,3)",
            "decimal(30,2)",
            "double",
            "date",
            "boolean",
            "string");
    private static final List<String> NAMES =
            IntStream.range(0, TYPES.size()).mapToObj(column -> "c" + column).toList();

    /** Clocks change on some of these, at midnight too. */
    private static final List<String> DAYS = List.of(
            "2018-03-24",
            "2018-03-25",
            "2018-10-28",
            "2018-11-04",
            "2018-02-17",
            "2018-02-30",
            "1969-12-31",
            "0001-01-01",
            "9999-12-31");

    private static final List<String> ENDINGS =
            List.of("", "Z", "+00:00", "-0330", " +01", " UTC", " CET", " PM", ",5", "+01:00:30", "", "+18:00", "");

    @ParameterizedTest
    @CsvSource(textBlock = """
            1, UTC,               timestamp
            2, Europe/Berlin,     timestamp
            3, America/Sao_Paulo, timestamp
            4, Asia/Kolkata,      date
            5, Europe/Berlin,     none
            """)
    void bothWaysAgree(int seed, ZoneId zone, String time, @TempDir Path folder) {
        Random random = new Random(seed);
        List<List<String>> rows = new ArrayList<>(List.of(NAMES));
        while (rows.size() < 5000) {
            // The last rows are not all ASCII.
            rows.add(row(random, 7 * seed + rows.size() / 400, rows.size() > 4800));
        }
        String lineEnd = seed % 2 == 0 ? "\r\n" : "\n";
        String timeColumn = TYPES.contains(time) ? NAMES.get(TYPES.indexOf(time)) : null;

        try (Duck duck = new Duck(zone, new Resources(1, 1L << 30), folder.resolve("spill"))) {
            Function<String, List<String>> typed = quote -> read(
                    new Workspace(() -> duck, extension -> folder.resolve(UUID.randomUUID() + "." + extension)),
                    rows.stream()
                            .map(row -> row.stream().map(quote::formatted).collect(joining(";")))
                            .collect(joining(lineEnd)),
                    zone,
                    timeColumn);

            assertThat(typed.apply("\"%s\" "))
                    .hasSizeGreaterThan(5000)
                    .isEqualTo(typed.apply("%s"))
                    .isEqualTo(typed.apply("\"%s\""));
        }
    }

    private static List<String> row(Random random, int stretch, boolean accents) {
        // One failing value has its whole row read value by value, so few in a row may be odd.
        List<String> cells = TYPES.stream()
                .map(type -> random.nextInt(type.equals("timestamp") ? 2 : 10) == 0
                        ? value(type, stretch, random)
                        : plain(type, random))
                .map(value -> random.nextInt(25) == 0 ? spoiled(value, random, accents) : value)
                .toList();
        return switch (random.nextInt(400)) {
            case 0 ->
                NAMES.stream().map(name -> " " + name.toUpperCase(Locale.ROOT)).toList();
            case 1 -> NAMES;
            case 2 -> Collections.nCopies(cells.size(), random.nextBoolean() ? "" : " ");
            case 3 -> cells.subList(0, random.nextInt(cells.size()));
            case 4 ->
                Stream.concat(cells.stream(), Stream.of(random.nextBoolean() ? "" : "more"))
                        .toList();
            default -> cells;
        };
    }

    private static String plain(String type, Random random) {
        return switch (type) {
            case "timestamp" -> "2018-06-01 12:00:%02d".formatted(random.nextInt(60));
            case "date" -> "2018-06-01";
            case "boolean" -> "true";
            default -> String.valueOf(random.nextInt(999));
        };
    }

    /** A stretch of rows keeps to two days and one ending, so that the reader learns them. */
    private static String value(String type, int stretch, Random random) {
        String day = DAYS.get((stretch + random.nextInt(2)) % DAYS.size());
        String digits = (random.nextInt(4) == 0 ? "-" : "") + (random.nextLong() >>> (1 + random.nextInt(63)));
        return switch (type) {
            case "string" ->
                random.nextBoolean()
                        ? "c0 and more of the same text".substring(0, random.nextInt(28))
                        : digits + (random.nextInt(9) == 0 ? ".0" : "");
            case "timestamp" ->
                "%s%s%02d:%02d:%02d%s%s"
                        .formatted(
                                day,
                                stretch % 2 == 0 ? " " : "T",
                                random.nextInt(26),
                                random.nextInt(62),
                                random.nextInt(62),
                                random.nextBoolean()
                                        ? ""
                                        : ".%09d"
                                                .formatted(random.nextInt(1_000_000) * 1000 + random.nextInt(2))
                                                .substring(0, 1 + random.nextInt(10)),
                                ENDINGS.get(stretch % ENDINGS.size()));
            case "date" -> day;
            case "boolean" -> String.valueOf(random.nextBoolean());
            default ->
                digits + (random.nextBoolean() ? "" : "." + random.nextInt(12) * (random.nextBoolean() ? 1 : 100));
        };
    }

    private static String spoiled(String value, Random random, boolean accents) {
        String odd = accents ? "e\u0301\u00a0" : " \t\0:/x-0Z";
        // A spoiled year could have the whole file refused.
        int at = Math.min(value.length(), 5 + random.nextInt(26));
        return switch (random.nextInt(6)) {
            case 0 -> "";
            case 1 -> "NA";
            case 2 -> " " + value;
            default ->
                value.substring(0, at)
                        + odd.charAt(random.nextInt(odd.length()))
                        + value.substring(Math.min(value.length(), at + random.nextInt(2)));
        };
    }

    private static List<String> read(Workspace workspace, String text, ZoneId zone, @Nullable String time) {
        Duck duck = workspace.duck().get();
        Path csv = workspace.temporaryFile().apply("csv");
        Io.run(() -> Files.writeString(csv, text));
        List<Column> columns = IntStream.range(0, TYPES.size())
                .mapToObj(i -> new Column(
                        NAMES.get(i),
                        DataType.parse(TYPES.get(i)),
                        List.of(NAMES.get(i)),
                        List.of(),
                        false,
                        null,
                        false,
                        new Place(1)))
                .toList();
        List<String> read = new ArrayList<>();
        try (Flaws flaws = new Flaws(() -> workspace.temporaryFile().apply("jsonl"))) {
            new Typing(columns, time, zone)
                    .read(workspace, new InputFile("v.csv", csv, Format.DEFAULT, zone), Tail.NONE, 1, flaws, table -> {
                        read.clear();
                        read.addAll(
                                duck.list("SELECT typed::VARCHAR FROM " + table + " typed", row -> row.getString(1)));
                    });
            read.addAll(duck.list(
                    "SELECT flaw::VARCHAR FROM " + flaws.table() + " flaw ORDER BY _line", row -> row.getString(1)));
        }
        return read;
    }
}
