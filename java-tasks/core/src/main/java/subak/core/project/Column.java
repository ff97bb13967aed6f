package subak.core.project;

import java.util.List;
import org.jspecify.annotations.Nullable;
import subak.core.Digest;

/**
 * A declared column of a source or lookup.
 *
 * @param from the input fields that it may be read from; its own name unless stated
 * @param formats strptime patterns, {@code epoch_s} or {@code epoch_ms}; empty to read every unambiguous spelling
 * @param sql computes the column instead of reading it
 */
public record Column(
        String name,
        DataType type,
        List<String> from,
        List<String> formats,
        boolean round,
        @Nullable Expression sql,
        boolean optional,
        Place place) {

    /** The one format of a string, which keeps a CSV's {@code 1.0} as it is written. */
    public static final String TEXT = "text";

    public Field field() {
        return new Field(name, type);
    }

    String meaning() {
        return Digest.of(name, type, from, formats, round, Expression.meaning(sql), optional);
    }
}
