package subak.cli.sweep;

import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;

/** Files of events that come late, twice, moved and deleted, with nulls, ties, huge values and one busy entity. */
final class RandomEvents {
    static final LocalDate FIRST_DAY = LocalDate.parse("2026-02-20");
    static final int DAYS = 24;

    /** Each column's type, then the values that it takes. */
    static final Map<String, List<String>> VALUES = new TreeMap<>(Map.of(
            "small", List.of("int", "-3", "0", "1", "1", "2", "7", "40"),
            "large", List.of("bigint", "36028797018963968", "-5", "9", "9", "4294967296"),
            "extreme", List.of("bigint", "9223372036854775807", "-9223372036854775808", "0", "-1"),
            "money", List.of("decimal(18,2)", "9999999999999999.99", "0.01", "-12.50", "12.50", "80000.00"),
            "wide",
                    List.of(
                            "decimal(38,4)",
                            "99999999999999999999999999999.9999",
                            "-18446744073709551616.0001",
                            "0.0001",
                            "-0.5"),
            "real", List.of("double", "1e18", "0.1", "0.25", "-7.3", "1000000004.5", "-0.0", "0", "3e-7"),
            "word",
                    List.of(
                            "string",
                            "NULL",
                            "a",
                            "b",
                            "é",
                            "it's \"so\", [a]={b}\\",
                            "a rather long piece of text",
                            "twelve bytes"),
            "flag", List.of("boolean", "true", "false"),
            "due", List.of("date", "1969-12-31", "2026-03-01", "2031-07-09"),
            "seen",
                    List.of(
                            "timestamp",
                            "1969-12-31T23:59:59.5Z",
                            "2026-03-01T10:00:00.000001Z",
                            "2026-03-01T10:00:00Z")));

    private static final List<String> OTHER_BUYERS =
            List.of("", "a", "ab", "Zoë", "042", "a buyer with a long name", "a buyer with a longer name");

    private RandomEvents() {}

    static String file(Random random, int rows) {
        StringBuilder csv =
                new StringBuilder("id,revision,gone,buyer,shop,at," + String.join(",", VALUES.keySet()) + "\n");
        for (int row = 0; row < rows; row++) {
            // Few ids and hours make corrections and ties common; the days skip some, to leave windows empty.
            int day = random.nextInt(DAYS - 5);
            // A few are old enough to be folded as history.
            int offset = random.nextInt(8) == 0 ? -20 - random.nextInt(40) : day < 10 ? day : day + 5;
            String at = FIRST_DAY.plusDays(offset) + "T" + pick(random, List.of("00", "04", "05", "23")) + ":00:00Z";
            String buyer = random.nextBoolean() ? "busy" : pick(random, OTHER_BUYERS);
            csv.append(String.join(
                    ",",
                    "e" + random.nextInt(150),
                    "" + random.nextInt(3),
                    "" + (random.nextInt(10) == 0),
                    buyer,
                    "" + (random.nextInt(3) - 1),
                    at));
            for (List<String> column : VALUES.values()) {
                String value = random.nextInt(5) == 0 ? "" : pick(random, column.subList(1, column.size()));
                csv.append(",").append(value.contains(",") ? '"' + value.replace("\"", "\"\"") + '"' : value);
            }
            csv.append("\n");
        }
        return csv.toString();
    }

    static <T> T pick(Random random, List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }
}
