package subak.core.plan;

import com.fasterxml.jackson.annotation.JsonValue;
import java.util.Locale;

/**
 * A check that a snapshot did not simply pass.
 *
 * @param column the columns that it is about, with commas between; empty if none
 * @param failedRows zero for a check of the whole snapshot
 * @param message what was found, with counts and a sample
 */
public record Finding(String check, String column, Outcome outcome, long failedRows, String message) {
    /** Only {@link #FAILED} stops publication. */
    public enum Outcome {
        FAILED,
        WARNED,
        TOLERATED,
        WAIVED,
        SKIPPED;

        @JsonValue
        @Override
        public String toString() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    public String describe() {
        return check + (column.isEmpty() ? "" : " of " + column) + ": " + message;
    }
}
