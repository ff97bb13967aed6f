package subak.cli.lake;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Clock;
import java.time.Instant;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import subak.core.lake.Lake;
import subak.core.lake.Layout;
import subak.core.lake.Table;
import subak.core.lake.View;
import subak.core.store.FolderStore;
import subak.core.store.Store;

class ViewTest {
    private static final LocalDate FIRST = Lakes.DAY;
    private static final LocalDate SECOND = FIRST.plusDays(1);

    private Store store;
    private Lake lake;

    @BeforeEach
    void showOneDay(@TempDir Path folder) {
        store = new FolderStore(folder);
        lake = new Lake(store, Clock.systemUTC());
        Lakes.put(lake, FIRST, "one");
        refresh(store);
    }

    @Test
    void showsTheNewestManifestAndRemovesBeforeItAdds() {
        Lakes.put(lake, SECOND, "moved");
        lake.commit("test", (base, commit) -> commit.remove(Table.PARTITIONS, "orders", FIRST));
        List<String> log = new ArrayList<>();
        refresh(ForwardingStore.recording(store, log));
        assertThat(shown()).containsExactly("moved");
        assertThat(log)
                .filteredOn(line -> line.contains(" events/"))
                .map(line -> line.split(" ", 2)[0])
                .containsExactly("delete", "link");
    }

    @Test
    void aViewThatIsUpToDateIsNotWrittenTo() {
        List<String> log = new ArrayList<>();
        refresh(ForwardingStore.recording(store, log));
        assertThat(log).isNotEmpty().allMatch(line -> line.matches("(read|list) .*"));
    }

    @Test
    void aSlowWriterDoesNotLeaveAnOldFileShowing() {
        Lakes.put(lake, FIRST, "two");
        refresh(overtaken(store));
        assertThat(shown()).containsExactly("three");
    }

    @Test
    void aSlowWriterThatIsThenKilledIsRepairedByTheNext() {
        Lakes.put(lake, FIRST, "two");
        Store killed = ForwardingStore.before(overtaken(store), "replace", Layout.VIEW, () -> {
            throw ForwardingStore.outage();
        });
        assertThatThrownBy(() -> refresh(killed)).hasMessageContaining("outage");
        assertThat(shown()).containsExactly("two");
        refresh(store);
        assertThat(shown()).containsExactly("three");
    }

    @Test
    void aDeadWritersNoteIsDroppedInTime() throws IOException {
        String note = Layout.VIEW + "/updating/0-dead";
        store.create(note, new byte[0]);
        Files.setLastModifiedTime(store.local(note), FileTime.from(Instant.EPOCH));
        refresh(store);
        assertThat(store.stat(note)).isEmpty();
    }

    @Test
    void aRebuildMendsTheViewAndSparesOtherPeoplesFiles() {
        store.replace("events/orders/event_date=2026-11-01/part-0.parquet", "overwritten".getBytes(UTF_8));
        store.replace("events/orders/event_date=2026-11-09/part-0.parquet", "stray".getBytes(UTF_8));
        store.replace("events/orders/notes.txt", "mine".getBytes(UTF_8));
        new View(lake).rebuild();
        assertThat(shown()).containsExactly("one", "mine");
    }

    @Test
    void aNewLakeDoesNotTakeOverTheFilesOfOthers(@TempDir Path folder) {
        String theirs = "events/clicks/event_date=2026-11-01/part-0.parquet";
        Store shared = new FolderStore(folder);
        shared.replace(theirs, "theirs".getBytes(UTF_8));
        assertThatThrownBy(() -> Lakes.put(new Lake(shared, Clock.systemUTC()), FIRST, "one"))
                .hasMessageContaining(theirs + " is there already");
        refresh(shared);
        assertThat(shared.stat(theirs)).isPresent();
    }

    private Store overtaken(Store slow) {
        return ForwardingStore.before(slow, "link", Layout.EVENTS, () -> {
            Lakes.put(lake, FIRST, "three");
            refresh(store);
        });
    }

    private static void refresh(Store store) {
        new View(new Lake(store, Clock.systemUTC())).refresh();
    }

    private List<String> shown() {
        return store.list(Layout.EVENTS).stream()
                .map(entry -> new String(store.read(entry.path()).orElseThrow(), UTF_8))
                .toList();
    }
}
