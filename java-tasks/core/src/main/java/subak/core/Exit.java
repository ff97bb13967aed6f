package subak.core;

/** How a command ends, from the least to the most serious. */
public enum Exit {
    OK(0, "ok"),
    RETRY(75, "retry"),
    REFUSED(65, "refused"),
    USAGE(2, "usage"),
    BUG(1, "bug");

    private final int code;
    private final String status;

    Exit(int code, String status) {
        this.code = code;
        this.status = status;
    }

    public int code() {
        return code;
    }

    /** The word for it in results and in the run log. */
    public String status() {
        return status;
    }
}
