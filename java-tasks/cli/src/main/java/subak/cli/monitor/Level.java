package subak.cli.monitor;

import com.fasterxml.jackson.annotation.JsonValue;
import java.util.Locale;

/** How much attention something needs. */
public enum Level {
    OK,
    WARN,
    ERROR;

    @JsonValue
    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
