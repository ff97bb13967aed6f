package subak.cli.lake;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Clock;
import java.time.Instant;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import subak.core.Failure;
import subak.core.lake.Lake;
import subak.core.store.Leftovers;
import subak.core.store.Store;

@Tag("s3")
class S3StoreTest extends StoreContract {
    private final String location = Seaweed.newLocation();

    @Override
    Store open() {
        return open(Seaweed.variables());
    }

    @Test
    void theCacheKeepsToItsLimitButNeverTakesAFileInUse() throws IOException {
        for (int number : numbers(8)) {
            upload(DATA + number, new byte[400_000]);
        }
        Map<String, String> worker = Seaweed.variables();
        worker.put("SUBAK_CACHE_SIZE", "1m");
        Path cache = Path.of(worker.get("SUBAK_CACHE_DIR"));
        try (Store slow = open(worker)) {
            Path inUse = slow.local(DATA + 0);
            for (int number = 1; number < 8; number++) {
                try (Store other = open(worker)) {
                    assertThat(other.local(DATA + number)).hasSize(400_000);
                }
            }
            assertThat(inUse).hasSize(400_000);
        }
        assertThat(Leftovers.children(cache.resolve("objects"))).hasSize(2);
        assertThat(cache.resolve("leases")).isEmptyDirectory();

        store.delete(DATA + 7);
        try (Store later = open(worker)) {
            assertThat(later.local(DATA + 7)).hasSize(400_000);
        }
    }

    @Test
    void aKilledProcessDoesNotHoldItsCopiesForEver() throws IOException {
        upload(DATA + "a", bytes("rows"));
        Map<String, String> worker = Seaweed.variables();
        Path lease = Files.createDirectories(Path.of(worker.get("SUBAK_CACHE_DIR"), "leases", "killed"));
        Files.writeString(lease.resolve("copy"), "rows");
        Files.setLastModifiedTime(lease, FileTime.from(Instant.EPOCH));
        try (Store next = open(worker)) {
            next.local(DATA + "a");
        }
        assertThat(lease).doesNotExist();
    }

    @Test
    void readersWriteNothing() {
        new Lake(store, Clock.systemUTC()).head();
        assertThat(store.list("")).isEmpty();
    }

    @Test
    void wrongCredentialsAreNamedButNotShown() {
        Map<String, String> variables = Seaweed.variables();
        variables.put("AWS_SECRET_ACCESS_KEY", "not-the-secret");
        try (Store refused = open(variables)) {
            assertThatThrownBy(() -> refused.read("a"))
                    .hasMessageContainingAll(location, "403", "credentials")
                    .hasMessageNotContaining("not-the-secret");
        }
    }

    @Test
    void aMissingBucketIsNoEmptyLake() {
        try (Store nowhere = Store.open("s3://not-made/lake", folder, Seaweed.variables())) {
            assertThatThrownBy(() -> new Lake(nowhere, Clock.systemUTC()).head())
                    .hasMessageContaining("there is no bucket not-made");
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"s3://", "s3:///lake", "s3://key:hunter2@lakes/shop"})
    void aMalformedLocationIsRefusedUnquoted(String malformed) {
        assertThatThrownBy(() -> Store.open(malformed, folder, Seaweed.variables()))
                .isInstanceOf(Failure.class)
                .hasMessageContaining("s3://bucket/prefix")
                .hasMessageNotContaining("hunter2");
    }

    private Store open(Map<String, String> variables) {
        return Store.open(location, folder, variables);
    }
}
