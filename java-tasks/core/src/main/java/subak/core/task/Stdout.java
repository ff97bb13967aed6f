package subak.core.task;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.FilterOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintWriter;
import subak.core.Failure;

/** Where results go. It tells a reader that has seen enough, such as {@code head}, from a full disk. */
public final class Stdout extends PrintWriter {
    private final Watched stream;

    public Stdout(OutputStream stream) {
        this(new Watched(stream));
    }

    private Stdout(Watched stream) {
        super(stream, false, UTF_8);
        this.stream = stream;
    }

    /** Flushes, and gives whether anyone still reads. Output that was lost in any other way is a failure. */
    public boolean isStillRead() {
        if (checkError() && !stream.error.contains("Broken pipe")) {
            throw Failure.retry("cannot write to stdout: " + stream.error);
        }
        return !checkError();
    }

    /** A {@code PrintWriter} keeps only that there was an error, and not which. */
    private static final class Watched extends FilterOutputStream {
        private volatile String error = "";

        Watched(OutputStream out) {
            super(out);
        }

        @Override
        public void write(byte[] bytes, int offset, int length) throws IOException {
            try {
                out.write(bytes, offset, length);
            } catch (IOException e) {
                error = String.valueOf(e.getMessage());
                throw e;
            }
        }
    }
}
