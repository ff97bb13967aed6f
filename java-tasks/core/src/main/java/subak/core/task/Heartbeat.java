package subak.core.task;

import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import subak.core.Parallel;

/** Repeats a sign of life until it is closed. None is given after that, so none can overwrite the last word. */
final class Heartbeat implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Heartbeat.class);

    private final CountDownLatch closed = new CountDownLatch(1);
    private final CompletableFuture<Void> beating;

    Heartbeat(Duration interval, Runnable sign) {
        beating = Parallel.start(() -> {
            try {
                while (!closed.await(interval.toMillis(), TimeUnit.MILLISECONDS)) {
                    give(sign);
                }
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
            }
        });
    }

    private static void give(Runnable sign) {
        try {
            sign.run();
        } catch (RuntimeException | OutOfMemoryError e) {
            LOG.debug("could not record that the task is alive: {}", e.toString());
        }
    }

    @Override
    public void close() {
        closed.countDown();
        beating.join();
    }
}
