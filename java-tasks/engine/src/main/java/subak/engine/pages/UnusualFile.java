package subak.engine.pages;

/** A file that is not laid out as Subak writes snapshots, or is damaged. DuckDB must read it, or say what is wrong. */
public final class UnusualFile extends RuntimeException {
    public UnusualFile(String reason) {
        super(reason);
    }
}
