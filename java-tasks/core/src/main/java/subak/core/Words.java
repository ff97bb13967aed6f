package subak.core;

import static java.util.stream.Collectors.joining;

import java.time.Duration;
import java.time.LocalDate;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.NavigableSet;
import java.util.StringJoiner;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** Wording that messages share. */
public final class Words {
    private static final int MOST_NAMES_SHOWN = 20;
    private static final int FEW = 5;
    private static final int LONGEST_DAYS = 80;
    private static final int LONGEST_COMPARED = 100;

    /** Control characters, line breaks, and the marks that reverse the direction of text. */
    private static final Pattern UNSEEN = Pattern.compile("[\\p{Cc}\\u2028-\\u202E\\u2066-\\u2069]");

    private Words() {}

    /** For example: unknown column 'totl'; did you mean 'total'? */
    public static String unknown(String kind, String name, Collection<String> valid) {
        String start = "unknown " + kind + " '" + name + "'";
        if (valid.isEmpty()) {
            return start + "; there is none to choose from";
        }
        String nearest = Collections.min(valid, Comparator.comparingInt(candidate -> distance(name, candidate)));
        String all = valid.size() > 1 && valid.size() <= MOST_NAMES_SHOWN
                ? " (one of " + String.join(", ", valid) + ")"
                : "";
        return start + "; did you mean '" + nearest + "'?" + all;
    }

    /** For example: 1 row, 1,200 rows, 3 entities. */
    public static String count(long count, String noun) {
        String plural = noun.matches(".*[^aeiou]y") ? noun.substring(0, noun.length() - 1) + "ies" : noun + "s";
        return number(count) + " " + (count == 1 ? noun : plural);
    }

    public static String number(long value) {
        return Long.toString(value).replaceAll("(?<=\\d)(?=(\\d{3})+$)", ",");
    }

    /** For a terminal: characters that would move the cursor or break the line are spelled as escapes. */
    public static String visible(String text) {
        return UNSEEN.matcher(text)
                .replaceAll(
                        found -> Matcher.quoteReplacement(escape(found.group().charAt(0))));
    }

    /** Like {@link #visible}, for text that may have several lines. */
    public static String visibleLines(String text) {
        return text.lines().map(Words::visible).collect(joining("\n"));
    }

    private static String escape(char unseen) {
        return switch (unseen) {
            case '\n' -> "\\n";
            case '\r' -> "\\r";
            case '\t' -> "\\t";
            default -> "\\u" + HexFormat.of().toHexDigits(unseen);
        };
    }

    /** For example: 512 B, 1.5 MB. */
    public static String bytes(long bytes) {
        int power = (Long.toString(bytes).length() - 1) / 3;
        return power == 0
                ? bytes + " B"
                : String.format(Locale.ROOT, "%.1f %sB", bytes / Math.pow(1000, power), "kMGTPE".charAt(power - 1));
    }

    /** Days as runs, for example: 2026-03-01 to 2026-03-04, 2026-03-09. */
    public static String days(Collection<LocalDate> days) {
        NavigableSet<LocalDate> sorted = new TreeSet<>(days);
        StringJoiner runs = new StringJoiner(", ");
        for (LocalDate first : sorted) {
            if (!sorted.contains(first.minusDays(1))) {
                LocalDate last = first;
                while (sorted.contains(last.plusDays(1))) {
                    last = last.plusDays(1);
                }
                runs.add(last.equals(first) ? first.toString() : first + " to " + last);
            }
        }
        return runs.toString();
    }

    /** Like {@link #days}, but short however many gaps there are. */
    public static String someDays(Collection<LocalDate> days) {
        String runs = days(days);
        return runs.length() <= LONGEST_DAYS
                ? runs
                : count(days.size(), "day") + " from " + Collections.min(days) + " to " + Collections.max(days);
    }

    /** The two largest units, for example: 3d 4h, 12m, 0s. */
    public static String duration(Duration duration) {
        long[] parts = {duration.toDays(), duration.toHoursPart(), duration.toMinutesPart(), duration.toSecondsPart()};
        int first = 0;
        while (first < parts.length - 1 && parts[first] == 0) {
            first++;
        }
        String units = "dhms";
        boolean second = first < parts.length - 1 && parts[first + 1] > 0;
        return number(parts[first])
                + units.charAt(first)
                + (second ? " " + parts[first + 1] + units.charAt(first + 1) : "");
    }

    /** The first few of many, for example: a, b, c, d, e and 7 more. */
    public static String some(List<String> names) {
        return names.size() <= FEW
                ? String.join(", ", names)
                : String.join(", ", names.subList(0, FEW)) + " and " + number(names.size() - FEW) + " more";
    }

    private static int distance(String typed, String valid) {
        String from = typed.substring(0, Math.min(typed.length(), LONGEST_COMPARED));
        int[] row = IntStream.rangeClosed(0, valid.length()).toArray();
        for (int i = 1; i <= from.length(); i++) {
            int diagonal = row[0]++;
            for (int j = 1; j <= valid.length(); j++) {
                int replaced = diagonal + (from.regionMatches(true, i - 1, valid, j - 1, 1) ? 0 : 1);
                diagonal = row[j];
                row[j] = Math.min(replaced, Math.min(row[j], row[j - 1]) + 1);
            }
        }
        return row[valid.length()];
    }
}
