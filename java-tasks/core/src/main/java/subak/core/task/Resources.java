package subak.core.task;

/** The cores and memory that a command may use. The Java heap and DuckDB share the memory, and some is left over. */
public record Resources(int threads, long memory) {
    private static final double HEAP_SHARE = 0.45;
    private static final double DUCKDB_SHARE = 0.35;

    /** The launcher and the images give the heap its share of the machine or container, so that tells the whole. */
    static long availableMemory() {
        return (long) (Runtime.getRuntime().maxMemory() / HEAP_SHARE);
    }

    public long heap() {
        return Math.min(Runtime.getRuntime().maxMemory(), (long) (memory * HEAP_SHARE));
    }

    public long duckDb() {
        return (long) (memory * DUCKDB_SHARE);
    }
}
