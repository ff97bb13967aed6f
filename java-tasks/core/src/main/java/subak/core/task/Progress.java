package subak.core.task;

import java.io.PrintWriter;
import me.tongfei.progressbar.DelegatingProgressBarConsumer;
import me.tongfei.progressbar.ProgressBar;
import me.tongfei.progressbar.ProgressBarBuilder;
import org.jspecify.annotations.Nullable;

/** A progress bar on a terminal, which leaves no trace when it ends; anywhere else, nothing. */
public final class Progress implements AutoCloseable {
    static final String CLEAR_LINE = "\r\033[K";
    private static final int WIDTH = 78;
    private static final int REFRESH_MILLIS = 200;

    private final PrintWriter err;
    private final @Nullable ProgressBar bar;

    Progress(Environment environment, String label, long steps) {
        err = environment.err();
        bar = environment.interactive() && steps > 1
                ? new ProgressBarBuilder()
                        .setTaskName(label)
                        .setInitialMax(steps)
                        .setUpdateIntervalMillis(REFRESH_MILLIS)
                        .setConsumer(new DelegatingProgressBarConsumer(this::draw, WIDTH))
                        .build()
                : null;
    }

    public void step() {
        if (bar != null) {
            bar.step();
        }
    }

    @Override
    public void close() {
        if (bar != null) {
            bar.close();
            draw("");
        }
    }

    private void draw(String line) {
        err.print(CLEAR_LINE + line);
        err.flush();
    }
}
