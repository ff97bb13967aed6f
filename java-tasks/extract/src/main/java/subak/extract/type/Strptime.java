package subak.extract.type;

import java.time.LocalDate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import subak.extract.read.Unreadable;

/** Reads a time by a stated pattern. */
final class Strptime {
    private Strptime() {}

    /** The year that two digits stand for, as POSIX has it. */
    static int fullYear(int twoDigits) {
        return twoDigits < 0 ? -1 : twoDigits + (twoDigits < 69 ? 2000 : 1900);
    }

    /** The pattern with each shorthand written out. */
    static String expanded(String pattern) {
        return Pattern.compile("%-?(.)")
                .matcher(pattern)
                .replaceAll(code -> Matcher.quoteReplacement(
                        switch (code.group(1)) {
                            case "F", "x" -> "%Y-%m-%d";
                            case "T", "X" -> "%H:%M:%S";
                            case "c" -> "%Y-%m-%d %H:%M:%S";
                            default -> "%" + code.group(1);
                        }));
    }

    static boolean read(String pattern, TimeText text) {
        int half = -1;
        int dayOfYear = -1;
        for (int i = 0; i < pattern.length(); i++) {
            char c = pattern.charAt(i);
            boolean found;
            if (c == '%' && i + 1 < pattern.length()) {
                char code = pattern.charAt(++i);
                found = switch (code) {
                    case 'p' -> (half = text.halfOfDay()) >= 0;
                    case 'j' -> (dayOfYear = text.number(1, 3)) > 0;
                    default -> part(code, text);
                };
            } else {
                found = c == ' '
                        ? text.skipAny(" \t") || (i > 0 && pattern.charAt(i - 1) == ' ')
                        : text.skip(Scripts.ascii(c));
            }
            if (!found) {
                return false;
            }
        }
        if (dayOfYear > 0) {
            LocalDate date = LocalDate.of(text.year, 1, 1).plusDays(dayOfYear - 1);
            text.month = date.getYear() == text.year ? date.getMonthValue() : -1;
            text.day = date.getDayOfMonth();
        }
        return text.atEnd() && (half < 0 || text.applyHalf(half));
    }

    private static boolean part(char code, TimeText text) {
        return switch (code) {
            case 'Y' -> (text.year = text.number(4, 4)) >= 0;
            case 'y' -> (text.year = fullYear(text.number(2, 2))) >= 0;
            case 'm' -> (text.month = text.number(1, 2)) >= 0;
            case 'b', 'B', 'h' -> (text.month = TimeWords.month(text.word())) >= 0;
            case 'd', 'e' -> (text.day = text.number(1, 2)) >= 0;
            case 'H', 'I' -> (text.hour = text.number(1, 2)) >= 0;
            case 'M' -> (text.minute = text.number(1, 2)) >= 0;
            case 'S' -> (text.second = text.number(1, 2)) >= 0;
            case 'f', 'g', 'n' -> text.fraction();
            case 'a', 'A' -> !text.word().isEmpty();
            case 'z', 'Z' -> text.zone();
            case '%' -> text.skip('%');
            default ->
                throw new Unreadable("a column's format has %" + code + ", which Subak does not read; use the codes"
                        + " Y y m b B d j H I p M S f z Z a A");
        };
    }
}
