package subak.engine.pages;

/** A file that is not laid out as Subak writes snapshots, or is damaged. It must be read another way, in the end by DuckDB, which says what is wrong. */
public final class UnusualFile extends RuntimeException {
    public UnusualFile(String reason) {
        super(reason);
    }
}
