package subak.extract.type;

import java.time.ZoneId;
import java.util.Locale;
import org.jspecify.annotations.Nullable;
import subak.extract.read.Cells;

/** A cursor over one written time, and the parts of it that have been read. */
final class TimeText {
    static final int NO_OFFSET = Integer.MIN_VALUE;

    int year;
    int month;
    int day;
    int hour;
    int minute;
    int second;
    int nano;

    /** In seconds east of UTC. */
    int offset;

    @Nullable
    ZoneId region;

    /** How many digits the last {@link #number} had. */
    int digits;

    private char[] text = new char[0];
    private int at;
    private int end;

    void start(Cells row, int position) {
        start(row.characters(), row.start(position), row.end(position));
    }

    void start(char[] characters, int from, int to) {
        text = characters;
        at = from;
        end = to;
        year = 1900;
        month = 1;
        day = 1;
        hour = 0;
        minute = 0;
        second = 0;
        nano = 0;
        offset = NO_OFFSET;
        region = null;
    }

    /** Reads {@code 2026-11-02 09:05:00}, as most times start, in one step; or else nothing. */
    boolean readIsoStart() {
        int i = at;
        if (end - i < 19
                || text[i + 4] != '-'
                || text[i + 7] != '-'
                || (text[i + 10] != ' ' && text[i + 10] != 'T')
                || text[i + 13] != ':'
                || text[i + 16] != ':') {
            return false;
        }
        int century = pair(i);
        int ofCentury = pair(i + 2);
        if ((century | ofCentury | pair(i + 5) | pair(i + 8) | pair(i + 11) | pair(i + 14) | pair(i + 17)) < 0) {
            return false;
        }
        year = century * 100 + ofCentury;
        month = pair(i + 5);
        day = pair(i + 8);
        hour = pair(i + 11);
        minute = pair(i + 14);
        second = pair(i + 17);
        at += 19;
        return true;
    }

    private int pair(int index) {
        return isDigit(text[index]) && isDigit(text[index + 1]) ? (text[index] - '0') * 10 + text[index + 1] - '0' : -1;
    }

    boolean atEnd() {
        return at == end;
    }

    char peek() {
        return at < end ? Scripts.ascii(text[at]) : 0;
    }

    boolean skip(char expected) {
        boolean found = at < end && peek() == expected;
        at += found ? 1 : 0;
        return found;
    }

    /** Passes over any of these characters, and says whether there was one. */
    boolean skipAny(String characters) {
        int start = at;
        while (at < end && characters.indexOf(peek()) >= 0) {
            at++;
        }
        return at > start;
    }

    /** Passes over a word that is given in lower case, whatever its case in the text. */
    boolean skipWord(String word) {
        for (int i = 0; i < word.length(); i++) {
            if (at + i >= end || Character.toLowerCase(text[at + i]) != word.charAt(i)) {
                return false;
            }
        }
        at += word.length();
        return true;
    }

    /** Reads up to {@code most} digits; -1 if there are fewer than {@code least}. */
    int number(int least, int most) {
        int value = 0;
        for (digits = 0; digits < most && isDigit(peek()); digits++, at++) {
            value = value * 10 + (peek() - '0');
        }
        return digits < least ? -1 : value;
    }

    /** Reads the digits after a second's point. Any beyond nanoseconds only show that it is not a whole microsecond. */
    boolean fraction() {
        nano = number(1, 9);
        for (int place = digits; place < 9; place++) {
            nano *= 10;
        }
        for (; isDigit(peek()); at++) {
            nano |= peek() == '0' ? 0 : 1;
        }
        return nano >= 0;
    }

    /** Reads letters, in lower case. */
    String word() {
        int start = at;
        while (at < end && Character.isLetter(text[at])) {
            at++;
        }
        return new String(text, start, at - start).toLowerCase(Locale.ROOT);
    }

    /** Reads AM or PM, and gives the hours to add: 0 or 12, or -1 if neither stands here. */
    int halfOfDay() {
        if (skipWord("am") || skipWord("a.m.") || skipWord("a. m.")) {
            return 0;
        }
        return skipWord("pm") || skipWord("p.m.") || skipWord("p. m.") ? 12 : -1;
    }

    /** Applies {@link #halfOfDay}, unless the hour is none of a twelve-hour clock. */
    boolean applyHalf(int half) {
        boolean valid = hour >= 0 && hour <= 12;
        hour = hour % 12 + half;
        return valid;
    }

    /** Reads an offset, or a zone's name that has one meaning. */
    boolean zone() {
        if (skip('Z') || skip('z')) {
            offset = 0;
            return true;
        }
        boolean universal = skipWord("utc") || skipWord("gmt");
        int sign = skip('+') ? 1 : skip('-') ? -1 : 0;
        if (sign == 0) {
            offset = universal ? 0 : NO_OFFSET;
            return universal || namedZone();
        }
        int hours = number(1, 2);
        int minutes = skip(':') || isDigit(peek()) ? number(2, 2) : 0;
        int seconds = skip(':') ? number(2, 2) : 0;
        offset = sign * (hours * 3600 + minutes * 60 + seconds);
        return hours >= 0 && hours <= 18 && minutes >= 0 && minutes < 60 && seconds >= 0 && seconds < 60;
    }

    /** Passes over a zone's name in brackets, which adds nothing to the offset before it. */
    void skipRemark() {
        if (offset != NO_OFFSET && (peek() == '[' || peek() == '(') && (text[end - 1] == ']' || text[end - 1] == ')')) {
            at = end;
        }
    }

    private boolean namedZone() {
        int start = at;
        while (at < end && (Character.isLetter(text[at]) || text[at] == '/' || text[at] == '_')) {
            at++;
        }
        String name = new String(text, start, at - start);
        region = TimeWords.zone(name);
        return region != null;
    }

    static boolean isDigit(char c) {
        return c >= '0' && c <= '9';
    }
}
