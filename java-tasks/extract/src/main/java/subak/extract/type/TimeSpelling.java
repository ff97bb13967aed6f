package subak.extract.type;

import java.util.List;
import org.jspecify.annotations.Nullable;
import subak.extract.type.Evidence.Sign;

/** Reads a time whose format is not stated. */
final class TimeSpelling {
    private static final List<String> ORDINALS = List.of("st", "nd", "rd", "th");
    private static final String GAPS = "-/., ";

    private final TimeText text;
    private final boolean monthFirst;
    private @Nullable Sign sign;

    TimeSpelling(TimeText text, boolean monthFirst) {
        this.text = text;
        this.monthFirst = monthFirst;
    }

    /** What the last value showed about the order of day and month. */
    @Nullable
    Sign sign() {
        return sign;
    }

    boolean read() {
        sign = null;
        if (text.readIsoStart()) {
            return text.atEnd() || afterSeconds();
        }
        if (!date()) {
            return false;
        }
        if (text.atEnd()) {
            return true;
        }
        if (!text.skip('T')) {
            text.skipAny(" ,._t");
            if (text.skipWord("at ")) {
                text.skipAny(" ");
            }
        }
        return (text.atEnd() || clock()) && text.atEnd();
    }

    /** Reads only a time that starts like {@code 2026-11-02 09:05:00}. */
    boolean readIso() {
        return text.readIsoStart() && afterSeconds();
    }

    private boolean date() {
        if (TimeText.isDigit(text.peek())) {
            return startingWithNumber();
        }
        String word = text.word();
        text.skipAny(GAPS);
        if (TimeWords.isWeekday(word)) {
            if (TimeText.isDigit(text.peek())) {
                return startingWithNumber();
            }
            word = text.word();
            text.skipAny(GAPS);
        }
        text.month = TimeWords.month(word);
        text.day = text.number(1, 2);
        skipOrdinal();
        return text.skipAny(GAPS) && yearAfterName();
    }

    private boolean startingWithNumber() {
        int first = text.number(1, 8);
        if (text.digits == 8) {
            text.year = first / 10_000;
            text.month = first / 100 % 100;
            text.day = first % 100;
            // Outside these years it is likelier a number, or a date that ends with its year.
            return text.year >= 1900 && (text.year < 2200 || first == 99_991_231);
        }
        if (text.digits == 4) {
            text.year = first;
            text.skipAny("-/. 年년");
            text.month = TimeText.isDigit(text.peek()) ? text.number(1, 2) : TimeWords.month(text.word());
            boolean parted = text.skipAny("-/. 月월");
            text.day = text.number(1, 2);
            text.skipAny("日일");
            return parted && !TimeText.isDigit(text.peek());
        }
        if (text.digits > 2) {
            return false;
        }
        skipOrdinal();
        boolean parted = text.skipAny(GAPS);
        if (TimeText.isDigit(text.peek())) {
            return parted && allNumbers(first);
        }
        skipLink();
        text.day = first;
        text.month = TimeWords.month(text.word());
        text.skipAny(GAPS);
        skipLink();
        return yearAfterName();
    }

    private boolean allNumbers(int first) {
        int second = text.number(1, 2);
        if (!text.skipAny(GAPS)) {
            return false;
        }
        text.year = text.number(2, 5);
        boolean swapped = second > 12 || (first <= 12 && monthFirst);
        text.day = swapped ? second : first;
        text.month = swapped ? first : second;
        if (text.digits == 2) {
            sign = Sign.SHORT_YEAR;
        } else if (first != second) {
            sign = first > 12 ? Sign.DAY_FIRST : second > 12 ? Sign.MONTH_FIRST : Sign.OPEN_ORDER;
        }
        return text.digits == 4;
    }

    private boolean yearAfterName() {
        int number = text.number(2, 5);
        if (text.digits == 2 && text.skip(':')) {
            // As the date command prints it: the clock, perhaps a zone, and then the year.
            text.hour = number;
            text.minute = text.number(2, 2);
            text.second = text.skip(':') ? text.number(2, 2) : 0;
            text.skipAny(" ");
            boolean zoned = TimeText.isDigit(text.peek()) || (text.zone() && text.skipAny(" "));
            text.year = text.number(4, 4);
            return zoned && text.atEnd();
        }
        text.year = text.digits == 2 ? Strptime.fullYear(number) : number;
        boolean whole = text.digits == 2 || text.digits == 4;
        // Web servers' logs have a colon before the hour.
        text.skip(':');
        return whole;
    }

    private boolean clock() {
        text.hour = text.number(1, 2);
        boolean compact = text.digits == 2 && TimeText.isDigit(text.peek());
        char mark = text.peek() == '.' ? '.' : ':';
        boolean hasMinutes = compact || text.skip(mark);
        if (hasMinutes) {
            text.minute = text.number(2, 2);
            if (compact ? TimeText.isDigit(text.peek()) : text.skip(mark)) {
                text.second = text.number(2, 2);
                return afterSeconds();
            }
        }
        return afterClock(hasMinutes);
    }

    private boolean afterSeconds() {
        return (!(text.skip('.') || text.skip(',')) || text.fraction()) && afterClock(true) && text.atEnd();
    }

    private boolean afterClock(boolean hasMinutes) {
        if (text.atEnd()) {
            return hasMinutes;
        }
        text.skipAny(" ");
        int half = text.halfOfDay();
        if (half >= 0 ? !text.applyHalf(half) : !hasMinutes) {
            return false;
        }
        text.skipAny(" ");
        boolean zoned = text.atEnd() || text.zone();
        text.skipAny(" ");
        text.skipRemark();
        return zoned;
    }

    private void skipOrdinal() {
        for (String ending : ORDINALS) {
            if (text.skipWord(ending)) {
                return;
            }
        }
    }

    private void skipLink() {
        if (text.skipWord("of ") || text.skipWord("de ")) {
            text.skipAny(" ");
        }
    }
}
