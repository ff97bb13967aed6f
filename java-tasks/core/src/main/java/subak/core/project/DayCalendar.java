package subak.core.project;

import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;

/** When days end, and when they close: {@code closesAfter} later. */
public record DayCalendar(ZoneId zone, Duration closesAfter) {
    public Instant end(LocalDate day) {
        return day.plusDays(1).atStartOfDay(zone).toInstant();
    }

    public Instant closing(LocalDate day) {
        return end(day).plus(closesAfter);
    }

    public LocalDate lastClosed(Instant at) {
        return LocalDate.ofInstant(at.minus(closesAfter), zone).minusDays(1);
    }
}
