package subak.cli.lake;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Path;
import java.time.Clock;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import subak.core.Failure;
import subak.core.lake.Lake;
import subak.core.lake.Layout;
import subak.core.lake.Partition;
import subak.core.lake.Pin;
import subak.core.lake.Removal;
import subak.core.lake.Table;
import subak.core.lake.View;
import subak.core.store.FolderStore;
import subak.core.store.Store;

/** The commit loop and its checkpoints. */
class LakeTest {
    private Store store;

    @BeforeEach
    void openStore(@TempDir Path folder) {
        store = new FolderStore(folder);
    }

    @Test
    void aCommitThatChangesNothingMakesNoManifest() {
        assertThat(open(store).commit("test", (base, commit) -> {}).number()).isZero();
        assertThat(store.list("")).isEmpty();
    }

    @Test
    void theLoserOfARaceDecidesAgainFromTheWinnersManifest() {
        Lake loser =
                open(ForwardingStore.before(store, "create", Layout.MANIFESTS, () -> Lakes.count(open(store), "a")));
        assertThat(Lakes.count(loser, "a").rows(Table.RETRACTIONS, "a")).containsOnlyKeys(1, 2);
    }

    @ParameterizedTest
    @ValueSource(strings = {"request lost", "reply lost", "reply says taken"})
    void aCommitInDoubtIsMadeOnce(String fault) {
        AtomicBoolean struck = new AtomicBoolean();
        Lake lake = open(new ForwardingStore(store) {
            @Override
            <T> T around(String operation, String path, Supplier<T> effect) {
                if (operation.equals("create") && !struck.getAndSet(true)) {
                    if (!fault.equals("request lost")) {
                        assertThat(effect.get()).isEqualTo(true);
                    }
                    if (!fault.equals("reply says taken")) {
                        throw outage();
                    }
                }
                return effect.get();
            }
        });
        assertThat(Lakes.count(lake, "a").number()).isEqualTo(1);
        assertThat(open(store).head().rows(Table.RETRACTIONS, "a")).hasSize(1);
    }

    @Test
    void aRivalsCommitIsNotTakenForOnesOwnAfterAnError() {
        Lake lake = open(ForwardingStore.before(store, "create", Layout.MANIFESTS, () -> {
            Lakes.count(open(store), "a");
            throw ForwardingStore.outage();
        }));
        assertThat(Lakes.count(lake, "a").rows(Table.RETRACTIONS, "a")).hasSize(2);
    }

    @Test
    void timeNeverRunsBackwards() {
        Instant first = Lakes.count(open(store), "a").time();
        assertThat(Lakes.count(new Lake(store, Clock.fixed(Instant.EPOCH, ZoneOffset.UTC)), "a")
                        .time())
                .isEqualTo(first);
    }

    @Test
    void openingReadsOnlyTheLastCheckpointAndWhatFollows() {
        commit(103);
        List<String> log = new ArrayList<>();
        assertThat(open(ForwardingStore.recording(store, log)).head().rows(Table.RETRACTIONS, "a"))
                .hasSize(103);
        assertThat(log).hasSize(6).contains("read " + Layout.checkpoint(100));

        Lake lake = open(store);
        for (int number : List.of(77, 0, 103, 50, 49, 100, 1, 51)) {
            assertThat(lake.manifest(number).rows(Table.RETRACTIONS, "a")).hasSize(number);
        }
        assertThatThrownBy(() -> lake.manifest(104)).hasMessage("there is no manifest 104; the newest is 103");
    }

    @Test
    void aLostOrDamagedCheckpointCostsOnlyTime() {
        commit(101);
        store.replace(Layout.checkpoint(100), new byte[] {1, 2, 3});
        store.delete(Layout.checkpoint(50));
        assertThat(open(store).head().rows(Table.RETRACTIONS, "a")).hasSize(101);
    }

    @Test
    void aFailedCheckpointDoesNotFailItsCommit() {
        commit(49);
        Lake lake = open(ForwardingStore.before(store, "create", Layout.CHECKPOINTS, () -> {
            throw ForwardingStore.outage();
        }));
        assertThat(Lakes.count(lake, "a").number()).isEqualTo(50);
    }

    @ParameterizedTest
    @ValueSource(ints = {2, 3})
    void aLostManifestsNumberIsNeverUsedAgain(int lost) {
        commit(3);
        new View(open(store)).refresh();
        store.delete(Layout.manifest(lost));
        assertThatThrownBy(() -> Lakes.count(open(store), "a"))
                .hasMessageContainingAll(Layout.manifest(lost), "missing");
        assertThat(store.list(Layout.MANIFESTS)).hasSize(2);
    }

    @Test
    void everyCutAndEveryChangedByteOfAManifestIsNoticed() {
        commit(1);
        byte[] whole = store.read(Layout.manifest(1)).orElseThrow();
        for (int position = 0; position < whole.length; position++) {
            byte[] changed = whole.clone();
            changed[position] ^= 1;
            for (byte[] damaged : List.of(changed, Arrays.copyOf(whole, position))) {
                store.replace(Layout.manifest(1), damaged);
                assertThatThrownBy(() -> open(store).head())
                        .isInstanceOf(Failure.class)
                        .hasMessageContaining("is damaged");
            }
        }
    }

    @Test
    void aFileThatVacuumListedOrDeletedCannotBeCommitted() {
        Lake slow = open(store);
        Partition partition = Lakes.partition(slow, Lakes.DAY, "rows");
        String path = partition.files().get(0).path();
        Runnable publish = () ->
                slow.commit("test", (base, commit) -> commit.put(Table.PARTITIONS, "orders", Lakes.DAY, partition));

        list(List.of(path));
        assertThatThrownBy(publish::run).hasMessageContaining("vacuum removed");
        store.delete(path);
        list(List.of());
        assertThatThrownBy(publish::run).hasMessageContaining("vacuum removed");
        assertThat(Lakes.put(slow, Lakes.DAY, "rows").files()).hasSize(1);
    }

    @Test
    void aManifestThatIsLosingFilesCannotBePinned() {
        Lake lake = open(store);
        Partition old = Lakes.put(lake, Lakes.DAY, "old");
        Lakes.put(lake, Lakes.DAY, "new");
        list(List.of(old.files().get(0).path()));
        assertThatThrownBy(() ->
                        lake.commit("pin", (base, commit) -> commit.put(Table.PINS, "a", new Pin(1, commit.time()))))
                .hasMessageContaining("manifest 1 cannot be pinned");
        lake.commit("pin", (base, commit) -> commit.put(Table.PINS, "a", new Pin(2, commit.time())));
        assertThat(lake.named("a").number()).isEqualTo(2);
    }

    private void list(List<String> paths) {
        open(store)
                .commit(
                        "vacuum",
                        (base, commit) ->
                                commit.put(Table.REMOVALS, Removal.NAME, new Removal(commit.number(), paths)));
    }

    private void commit(int times) {
        Lake lake = open(store);
        IntStream.range(0, times).forEach(time -> Lakes.count(lake, "a"));
    }

    private static Lake open(Store store) {
        return new Lake(store, Clock.systemUTC());
    }
}
