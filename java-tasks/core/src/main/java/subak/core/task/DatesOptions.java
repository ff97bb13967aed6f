package subak.core.task;

import java.time.LocalDate;
import java.time.format.DateTimeParseException;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;
import subak.core.Failure;
import subak.core.plan.Dates;

/** The options that name days. */
public final class DatesOptions {
    @Option(
            names = "--date",
            paramLabel = "D",
            order = 10,
            description = "One day, or 'latest' for the last that has closed.")
    private @Nullable String date;

    @Option(names = "--from", paramLabel = "A", order = 11, description = "The first day of a range.")
    private @Nullable LocalDate from;

    @Option(
            names = "--to",
            paramLabel = "B",
            order = 12,
            description = "The last day of a range. With no dates: every closed day that has data.")
    private @Nullable LocalDate to;

    public Dates dates() {
        if (date == null && from == null && to == null) {
            return Dates.UNSTATED;
        }
        if (date != null && from == null && to == null) {
            return date.equals("latest") ? Dates.LATEST : Dates.between(day(date), day(date));
        }
        if (date != null || from == null || to == null) {
            throw Failure.usage("give either --date, or both --from and --to");
        }
        return Dates.between(from, to);
    }

    public static LocalDate day(String text) {
        try {
            if (text.length() == "2026-11-02".length()) {
                return LocalDate.parse(text);
            }
        } catch (DateTimeParseException e) {
            throw notADay(text);
        }
        throw notADay(text);
    }

    private static Failure notADay(String text) {
        return Failure.usage("'" + text + "' is not a date such as 2026-11-02");
    }
}
