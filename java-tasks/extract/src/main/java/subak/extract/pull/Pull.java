package subak.extract.pull;

import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * What one pull from a database or an API brought. It becomes a delivery, unless the last one with this label had the
 * same bytes.
 *
 * @param label stands for the delivery's path; it must hold no credential
 * @param file JSON Lines in UTF-8, made by {@link Context#scratchFile}; the lake takes it over
 * @param cursor the highest cursor value seen so far, if the source has a cursor
 */
public record Pull(String label, Path file, @Nullable String cursor) {
    /** What the raw copy of a pull ends in. */
    public static final String EXTENSION = "pull.jsonl";
}
