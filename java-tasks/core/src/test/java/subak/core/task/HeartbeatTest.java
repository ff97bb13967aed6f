package subak.core.task;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;

class HeartbeatTest {
    @Test
    void goesOnAfterASignThatFails() throws InterruptedException {
        CountDownLatch signs = new CountDownLatch(3);
        try (Heartbeat heartbeat = new Heartbeat(Duration.ofMillis(1), () -> {
            signs.countDown();
            throw new UncheckedIOException(new IOException("the store is down"));
        })) {
            assertThat(signs.await(1, TimeUnit.MINUTES)).isTrue();
        }
    }
}
