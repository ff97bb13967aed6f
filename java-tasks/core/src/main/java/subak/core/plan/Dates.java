package subak.core.plan;

import java.time.Instant;
import java.time.LocalDate;
import java.util.List;
import org.jspecify.annotations.Nullable;
import subak.core.Failure;
import subak.core.project.DayCalendar;

/** The days that a command was asked for: a range, the last closed day, or, with neither, every closed day with data. */
public record Dates(@Nullable LocalDate from, @Nullable LocalDate to, boolean latest) {
    public static final Dates UNSTATED = new Dates(null, null, false);
    public static final Dates LATEST = new Dates(null, null, true);

    public static Dates between(LocalDate from, LocalDate to) {
        if (to.isBefore(from)) {
            throw Failure.usage("--to " + to + " is before --from " + from);
        }
        return new Dates(from, to, false);
    }

    /** The days that were named, or none. Naming a day that has not closed is worth trying again. */
    public List<LocalDate> named(DayCalendar calendar, Instant now) {
        LocalDate lastClosed = calendar.lastClosed(now);
        if (from == null || to == null) {
            return latest ? List.of(lastClosed) : List.of();
        }
        if (to.isAfter(lastClosed)) {
            throw Failure.retry(
                    to + " has not closed; it closes at " + calendar.closing(to).atZone(calendar.zone()));
        }
        return from.datesUntil(to.plusDays(1)).toList();
    }

    /** The same for each task that is given the same arguments, so that they find each other's lists. */
    public String key() {
        return from == null ? (latest ? "latest" : "all") : from + "_" + to;
    }

    /** As logs give them, such as {@code 2026-03-01 to 2026-03-04}; empty if none were stated. */
    public String words() {
        if (from == null) {
            return latest ? "latest" : "";
        }
        return from.equals(to) ? from.toString() : from + " to " + to;
    }

    /** As the user would type them, after a space; empty if none were stated. */
    public String arguments() {
        return arguments(words());
    }

    /** The arguments for what {@link #words} gave. */
    public static String arguments(String words) {
        if (words.isEmpty()) {
            return "";
        }
        return words.contains(" to ") ? " --from " + words.replace(" to ", " --to ") : " --date " + words;
    }
}
