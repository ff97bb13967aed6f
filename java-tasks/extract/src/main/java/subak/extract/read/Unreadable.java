package subak.extract.read;

import java.util.function.Supplier;
import subak.core.Exit;
import subak.core.Failure;

/** Why a whole file is refused. Whoever knows the file's name adds it. */
public final class Unreadable extends Failure {
    private final long line;

    public Unreadable(String reason) {
        this(0, reason);
    }

    public Unreadable(long line, String reason) {
        super(Exit.REFUSED, reason, null);
        this.line = line;
    }

    /** Runs work on a file, and names the file in a refusal. */
    public static <T> T naming(String file, Supplier<T> work) {
        try {
            return work.get();
        } catch (Unreadable e) {
            throw Failure.refused(file + (e.line > 0 ? ":" + e.line : "") + ": " + e.getMessage());
        }
    }
}
