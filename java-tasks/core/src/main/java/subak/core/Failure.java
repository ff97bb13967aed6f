package subak.core;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.NoSuchFileException;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.exc.JacksonIOException;

/** An error that the user can act on. Its message is all that they see, so it names the cause and the cure. */
public class Failure extends RuntimeException {
    private final Exit exit;

    protected Failure(Exit exit, String message, @Nullable Throwable cause) {
        super(message, cause);
        this.exit = exit;
    }

    /** Wrong arguments, or a wrong project file. */
    public static Failure usage(String message) {
        return new Failure(Exit.USAGE, message, null);
    }

    /** Data that must not go on. Trying again will not help. */
    public static Failure refused(String message) {
        return new Failure(Exit.REFUSED, message, null);
    }

    /** Something that may work later: an outage, a lost race, an open day. */
    public static Failure retry(String message) {
        return new Failure(Exit.RETRY, message, null);
    }

    /** What any error means to the user. One that nobody foresaw is a bug. */
    public static Failure of(Throwable error) {
        if (error instanceof Failure failure) {
            return failure;
        }
        if ((error instanceof UncheckedIOException || error instanceof JacksonIOException)
                && error.getCause() != null) {
            return of(error.getCause());
        }
        if (error instanceof IOException io) {
            return new Failure(Exit.RETRY, "cannot read or write: " + describe(io), io);
        }
        if (error instanceof OutOfMemoryError) {
            return new Failure(Exit.RETRY, "out of memory; give Subak more memory, or fewer --threads", error);
        }
        return new Failure(Exit.BUG, "this is a bug in Subak: " + error, error);
    }

    private static String describe(IOException error) {
        if (error instanceof AccessDeniedException) {
            return error.getMessage() + ": permission denied for user " + System.getProperty("user.name");
        }
        if (error instanceof NoSuchFileException) {
            return error.getMessage() + ": no such file";
        }
        return error.getMessage() == null ? error.toString() : error.getMessage();
    }

    public Exit exit() {
        return exit;
    }

    /** The message, without any credential that a library may have put in it. */
    @Override
    public String getMessage() {
        return Secrets.hide(String.valueOf(super.getMessage()));
    }
}
