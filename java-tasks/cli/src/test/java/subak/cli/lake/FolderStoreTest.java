package subak.cli.lake;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Clock;
import java.util.Map;
import org.junit.jupiter.api.Test;
import subak.core.Parallel;
import subak.core.lake.Lake;
import subak.core.store.Store;

class FolderStoreTest extends StoreContract {
    @Override
    Store open() {
        return Store.open("lake", folder, Map.of());
    }

    @Test
    void readingCreatesNothing() {
        new Lake(store, Clock.systemUTC()).head();
        assertThat(folder).isEmptyDirectory();
    }

    @Test
    void theViewSharesItsFilesAndLeavesNoEmptyPartition() throws IOException {
        upload(DATA + "a", bytes("rows"));
        store.link(DATA + "a", "events/unit=a/day=1/part-0");
        assertThat(Files.isSameFile(store.local(DATA + "a"), store.local("events/unit=a/day=1/part-0")))
                .isTrue();
        assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(store.local(DATA + "a"))))
                .doesNotContain("w");

        store.delete("events/unit=a/day=1/part-0");
        assertThat(store.local("events")).isEmptyDirectory();
        assertThat(store.scratch()).isEmptyDirectory();
    }

    @Test
    void linksSurviveARivalThatEmptiesTheirFolder() throws IOException {
        upload(DATA + "a", bytes("rows"));
        Parallel.forEach(
                2,
                numbers(2),
                writer -> numbers(100).forEach(step -> {
                    String path = "events/unit=a/day=" + writer + "/part-0";
                    store.link(DATA + "a", path);
                    assertThat(text(path)).isEqualTo("rows");
                    store.delete(path);
                }));
    }
}
