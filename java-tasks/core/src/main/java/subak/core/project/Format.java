package subak.core.project;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.charset.Charset;
import java.util.List;
import org.jspecify.annotations.Nullable;
import subak.core.Digest;

/**
 * How a file is laid out. What is null or empty is settled by the file itself.
 *
 * @param delimiter one character, or {@link #WHITESPACE}
 * @param decimal the decimal mark
 * @param header the names of the fields, for a file that has no header
 * @param nulls extra spellings of a missing value
 */
public record Format(
        @Nullable Type type,
        @Nullable String delimiter,
        Charset encoding,
        @Nullable String decimal,
        List<String> header,
        List<String> nulls,
        @Nullable String sheet) {
    public static final String WHITESPACE = "whitespace";
    public static final Format DEFAULT = new Format(null, null, UTF_8, null, List.of(), List.of(), null);

    public enum Type {
        CSV,
        JSONL,
        JSON,
        PARQUET,
        XLSX
    }

    public String meaning() {
        return Digest.of(type, delimiter, encoding.name(), decimal, header, nulls, sheet);
    }
}
