package subak.cli.training;

import com.fasterxml.jackson.annotation.JsonValue;
import java.util.Locale;

/** Which values a label gets. */
enum Mode {
    RESTATED,
    AS_PUBLISHED;

    @JsonValue
    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
}
