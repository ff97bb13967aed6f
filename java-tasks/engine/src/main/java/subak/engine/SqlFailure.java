package subak.engine;

import java.sql.SQLException;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import subak.core.Exit;
import subak.core.Failure;

/** An error from DuckDB, sorted by whose fault it is: the machine's, the data's, or else Subak's. */
public final class SqlFailure extends Failure {
    private static final Pattern KIND = Pattern.compile("(?s)([A-Z][\\w ]*?) Error: (.*)");
    private static final Pattern DAMAGED_FILE =
            Pattern.compile("(?i)magic bytes|too small to be a Parquet|TProtocolException|decompress|No files found");

    private static final Pattern NO_MEMORY =
            Pattern.compile("Failed to commit: .*(failed to pin|failed to allocate|could not allocate)");

    private static final String OUT_OF_MEMORY = "out of memory; give Subak more memory, or fewer --threads";

    private final String reason;

    private SqlFailure(Exit exit, String message, String reason, SQLException cause) {
        super(exit, message, cause);
        this.reason = reason;
    }

    static SqlFailure from(SQLException error) {
        String whole = String.valueOf(error.getMessage())
                .replaceFirst("(?s)^.*unsuccessful or closed pending query result\\s*Error: ", "")
                .replaceFirst("(?s)\\s*LINE \\d+:.*", "");
        Matcher parts = KIND.matcher(whole);
        String kind = parts.matches() ? parts.group(1) : "";
        String reason = (kind.isEmpty() ? whole : parts.group(2)).strip().replaceAll("\\s*\\n\\s*", " ");
        if (DAMAGED_FILE.matcher(reason).find()) {
            return new SqlFailure(Exit.REFUSED, "a Parquet file is damaged or missing: " + reason, reason, error);
        }
        // DuckDB calls a full spill folder a lack of memory, and calls that a failed commit while it fills a table.
        if (reason.contains("max_temp_directory_size")) {
            return new SqlFailure(
                    Exit.RETRY,
                    "no room is left to spill to; free space in TMPDIR, or point it at a larger disk",
                    reason,
                    error);
        }
        return switch (NO_MEMORY.matcher(reason).lookingAt() ? "Out of Memory" : kind) {
            case "IO", "Permission" -> new SqlFailure(Exit.RETRY, "cannot read or write: " + reason, reason, error);
            case "Out of Memory" -> new SqlFailure(Exit.RETRY, OUT_OF_MEMORY, reason, error);
            case "Conversion", "Out of Range", "Invalid Input", "Divide by Zero", "Decimal" ->
                new SqlFailure(Exit.REFUSED, reason, reason, error);
            default -> new SqlFailure(Exit.BUG, "this is a bug in Subak: " + whole, reason, error);
        };
    }

    public boolean lacksMemory() {
        return OUT_OF_MEMORY.equals(getMessage());
    }

    /** DuckDB's own words, on one line and without the query. */
    public String reason() {
        return reason;
    }
}
