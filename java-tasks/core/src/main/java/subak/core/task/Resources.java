package subak.core.task;

import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import subak.core.Failure;

/** The cores and memory that a command may use. The Java heap and DuckDB share the memory, and some is left over. */
public record Resources(int threads, long memory) {
    private static final Pattern SIZE = Pattern.compile("(?i)(\\d{1,6}(?:\\.\\d+)?) ?([mgt])i?b?");
    private static final long LEAST_PER_THREAD = 384L << 20;
    private static final double HEAP_SHARE = 0.45;
    private static final double DUCKDB_SHARE = 0.35;

    /** The launcher and the images give the heap its share of the machine or container, so that tells the whole. */
    static long availableMemory() {
        return (long) (Runtime.getRuntime().maxMemory() / HEAP_SHARE);
    }

    /** Each thread holds a row group and a day's rows, so a small container on a large machine must leave cores idle. */
    static int usualThreads(long memory) {
        return (int) Math.max(1, Math.min(Runtime.getRuntime().availableProcessors(), memory / LEAST_PER_THREAD));
    }

    /** Reads a size that was given to an option or a variable. */
    public static long bytes(String setting, String size) {
        Matcher parts = SIZE.matcher(size);
        if (!parts.matches()) {
            throw Failure.usage(setting + " needs a size such as 512m or 4g; found '" + size + "'");
        }
        int power = 2 + "mgt".indexOf(parts.group(2).toLowerCase(Locale.ROOT));
        return (long) (Double.parseDouble(parts.group(1)) * Math.pow(1024, power));
    }

    public long heap() {
        return Math.min(Runtime.getRuntime().maxMemory(), (long) (memory * HEAP_SHARE));
    }

    public long duckDb() {
        return (long) (memory * DUCKDB_SHARE);
    }
}
