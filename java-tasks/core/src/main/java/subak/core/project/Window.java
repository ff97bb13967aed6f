package subak.core.project;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonValue;
import java.time.LocalDate;

/** The days that end with a snapshot's day. */
public record Window(int days) implements Comparable<Window> {
    /** Longer than any history, and short enough for date arithmetic. */
    public static final Window ALL = new Window(10_000_000);

    @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
    public static Window parse(String text) {
        if (text.equals("all")) {
            return ALL;
        }
        if (!text.matches("[1-9]\\d{0,5}d")) {
            throw new IllegalArgumentException(
                    "a window is a number of days, such as 7d, or all; found '" + text + "'");
        }
        return new Window(Integer.parseInt(text.substring(0, text.length() - 1)));
    }

    public boolean isAll() {
        return equals(ALL);
    }

    public LocalDate firstDay(LocalDate last) {
        return last.minusDays(days - 1L);
    }

    @Override
    public int compareTo(Window other) {
        return Integer.compare(days, other.days);
    }

    @JsonValue
    @Override
    public String toString() {
        return isAll() ? "all" : days + "d";
    }
}
