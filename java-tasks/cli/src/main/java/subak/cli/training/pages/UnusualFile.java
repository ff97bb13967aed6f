package subak.cli.training.pages;

/** A file that is not laid out as Subak writes snapshots, or is damaged. DuckDB must read it, or say what is wrong. */
final class UnusualFile extends Exception {
    UnusualFile(String reason) {
        super(reason);
    }
}
