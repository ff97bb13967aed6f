package subak.cli.init;

import java.util.HashSet;
import org.jspecify.annotations.Nullable;
import subak.core.project.DataType;
import subak.extract.read.Sample;

/**
 * The column that a field of the sample probably is.
 *
 * @param format the pattern of its times, if they need one
 * @param doubt what the sample left open
 */
record Guess(
        String name,
        Sample.Values values,
        DataType type,
        @Nullable String format,
        @Nullable String doubt) {
    /** Whether one of the words of its name matches. */
    boolean isCalled(String words) {
        return name.matches("(.*_)?(" + words + ")(_.*)?");
    }

    boolean isIdentifier() {
        return isCalled("id|uuid|guid|key|code|no|nr|number|sku|zip|phone|ref|invoice");
    }

    boolean isMoney() {
        return isCalled("total|amount|price|cost|revenue|spend|fee|tax|discount|balance|paid");
    }

    /** A part of a date has no useful average. */
    boolean isMeasure() {
        return type.isNumber() && !name.matches("year|quarter|month|week|weekday|day|hour|minute|second");
    }

    boolean isUnique() {
        return !values.texts().contains("")
                && new HashSet<>(values.texts()).size() == values.texts().size();
    }

    Guess as(DataType other) {
        return new Guess(name, values, other, null, null);
    }

    Guess doubting(@Nullable String pattern, String reason) {
        return new Guess(name, values, type, pattern, reason);
    }
}
