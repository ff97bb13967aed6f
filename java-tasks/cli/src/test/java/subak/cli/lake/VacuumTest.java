package subak.cli.lake;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import subak.cli.TestProject;
import subak.core.Io;
import subak.core.lake.DataFile;
import subak.core.lake.Lake;
import subak.core.lake.Layout;
import subak.core.lake.Manifest;
import subak.core.lake.Removal;
import subak.core.lake.Table;
import subak.core.lake.Waiver;
import subak.core.store.Store;
import tools.jackson.databind.JsonNode;

class VacuumTest {
    private TestProject shop;

    @BeforeEach
    void publishTwice(@TempDir Path folder) {
        shop = Shop.restated(folder);
    }

    @Test
    void leavesExactlyWhatTheManifestNamesAndWhatOthersMade() {
        List<String> foreign = List.of(
                "_subak/data/events/orders/notes.txt",
                "_subak/work/customer/listings/my.notes",
                "_subak/tmp/mine",
                "events/readme");
        foreign.forEach(path -> shop.write("lake/" + path, "mine"));
        Map<String, String> before = Shop.checksums(Shop.daysLater(8, shop), "");

        JsonNode planned = shop.succeed("vacuum", "--dry-run", "--json").json().get("removed");
        assertThat(Shop.checksums(shop, "")).isEqualTo(before);
        assertThat(shop.succeed("vacuum", "--json").json().get("removed")).isEqualTo(planned);

        Manifest head = Shop.head(shop);
        assertThat(paths(Layout.DATA))
                .containsExactlyInAnyOrderElementsOf(
                        Stream.concat(head.files().map(DataFile::path), Stream.of(foreign.get(0)))
                                .toList());
        assertThat(paths("")).containsAll(foreign).noneMatch(path -> path.matches(".*/(candidates|sheets|used)/.*"));
        assertThat(paths(Layout.MANIFESTS)).hasSize((int) head.number());
        assertThat(Removal.of(head).files()).isEmpty();
        shop.succeed("verify", "--recompute");
    }

    @Test
    void anUnpublishedCandidateStaysWhileItIsCalledFor() throws IOException {
        computeCorrection();
        age(Layout.DATA, Layout.WORK + "/customer/candidates");
        shop.succeed("vacuum", "--keep-days", "0");
        shop.succeed("validate");
        assertThat(shop.succeed("publish-manifest").out()).contains("restated");
    }

    @Test
    void anAbandonedCandidateGoesAfterItsRecordAndIsMadeAgain() {
        computeCorrection();
        List<String> log = new ArrayList<>();
        shop.wrapStore = store -> ForwardingStore.recording(store, log);
        Shop.daysLater(8, shop).succeed("vacuum");

        assertThat(log.stream()
                        .filter(line ->
                                line.matches("delete .*/(candidates|data)/.*|create " + Layout.MANIFESTS + ".*"))
                        .map(line -> line.contains("/candidates/")
                                ? "record "
                                : line.startsWith("create") ? "commit " : "file ")
                        .collect(joining()))
                .matches("(record )+commit (file )+commit ");
        assertThat(log).anyMatch(line -> line.startsWith("delete " + Layout.DATA + "/features"));
        assertThat(shop.succeed("run").out()).contains("restated");
    }

    @ParameterizedTest
    @ValueSource(strings = {"extract", "merge-partition", "publish-manifest"})
    void aWriterThatStallsForAWeekCannotCommitWhatWasRemoved(String task) {
        shop.write("inbox/3.csv", Shop.HEADER + "4,citra,2020-03-04,44\n");
        Stream.of("extract", "merge-partition", "compute-features", "validate")
                .takeWhile(earlier -> !earlier.equals(task))
                .forEach(shop::succeed);
        shop.wrapStore = store -> ForwardingStore.before(
                store,
                "create",
                Layout.MANIFESTS,
                () -> Shop.daysLater(8, Shop.open(shop.folder)).succeed("vacuum"));

        TestProject.Outcome stalled = shop.run(task);
        assertThat(stalled.exit()).as(stalled.said()).isEqualTo(75);
        assertThat(stalled.err()).contains("vacuum removed");
        shop.wrapStore = UnaryOperator.identity();
        shop.succeed("verify");
        shop.succeed("run");
        assertThat(shop.sql("SELECT spend_2d FROM features.customer WHERE customer = 'citra'"))
                .containsExactly("44");
    }

    @Test
    void whatARivalCommitsOrPinsJustBeforeTheListIsSpared() {
        computeCorrection();
        shop.succeed("validate");
        Manifest planned = Shop.head(shop);
        Shop.daysLater(8, shop);
        shop.wrapStore = store -> ForwardingStore.before(store, "list", Layout.DATA, () -> {
            Shop.open(shop.folder).succeed("publish-manifest");
            Shop.open(shop.folder).succeed("pin", "first", "--manifest", "3");
        });
        shop.succeed("vacuum");
        assertThat(Shop.head(shop).number()).isEqualTo(planned.number() + 4);
        shop.wrapStore = UnaryOperator.identity();
        shop.succeed("verify");
    }

    @Test
    void aTaskWhoseInputIsRemovedUnderItAsksForARetry() {
        shop.write("inbox/3.csv", Shop.HEADER + "4,citra,2020-03-04,44\n").succeed("extract");
        shop.succeed("merge-partition");
        shop.wrapStore = store -> ForwardingStore.before(store, "local", Layout.DATA + "/events", () -> {
            TestProject rival = Shop.open(shop.folder).write("inbox/4.csv", Shop.HEADER + "4,citra,2020-03-04,45\n");
            rival.succeed("run");
            rival.succeed("vacuum", "--keep-days", "0");
        });
        TestProject.Outcome overtaken = shop.run("compute-features");
        assertThat(overtaken.exit()).as(overtaken.said()).isEqualTo(75);
    }

    @Test
    void oldCheckpointsGoButNoneOfThatHappensIfAnyManifestIsUnreadable() {
        try (Store store = shop.store()) {
            Lake lake = new Lake(store, shop.clock);
            while (lake.lastSeen().number() < 200) {
                lake.commit(
                        "test",
                        (base, commit) -> commit.put(Table.WAIVERS, "customer", Lakes.DAY, new Waiver(List.of())));
            }
            shop.succeed("pin", "early", "--manifest", "60");
            byte[] first = store.read(Layout.manifest(1)).orElseThrow();
            store.replace(Layout.manifest(1), new byte[0]);
            Map<String, String> before = Shop.checksums(Shop.daysLater(8, shop), "");
            for (String command : List.of("vacuum", "verify")) {
                TestProject.Outcome refused = shop.run(command);
                assertThat(refused.exit()).isEqualTo(65);
                assertThat(refused.err()).contains(Layout.manifest(1), "damaged");
            }
            assertThat(Shop.checksums(shop, "")).isEqualTo(before);
            store.replace(Layout.manifest(1), first);
        }
        shop.succeed("vacuum");
        assertThat(paths(Layout.CHECKPOINTS))
                .containsExactly(Layout.checkpoint(50), Layout.checkpoint(150), Layout.checkpoint(200));
    }

    @Test
    void theScratchOfAKilledProcessGoesButThatOfALiveOneStays() throws IOException {
        String killed = "_subak/tmp/subak-" + UUID.randomUUID();
        String live = "_subak/tmp/subak-" + UUID.randomUUID();
        shop.write("lake/" + killed + "/a.parquet", "rows").write("lake/" + live + "/a.parquet", "rows");
        age(killed, live);
        shop.write("lake/" + live + "/b.parquet", "rows");
        assertThat(shop.succeed("vacuum").out()).contains("Removed 1 leftover (4 B)");
        assertThat(paths("_subak/tmp")).containsExactly(live + "/a.parquet", live + "/b.parquet");
    }

    @Test
    void theTemporaryFilesOfOtherProgramsStay() throws IOException {
        String killed = "subak-" + UUID.randomUUID();
        String others = UUID.randomUUID() + ".tmp";
        Path temporary = shop.folder.resolve("temporary");
        shop.variables.put("TMPDIR", temporary.toString());
        shop.write("temporary/" + killed + "/a.parquet", "rows").write("temporary/" + others, "theirs");
        age("../temporary");
        shop.succeed("vacuum");
        assertThat(temporary.toFile().list()).containsExactly(others);
    }

    private void computeCorrection() {
        shop.write("inbox/3.csv", Shop.HEADER + "4,citra,2020-03-04,44\n");
        List.of("extract", "merge-partition", "compute-features").forEach(shop::succeed);
    }

    private void age(String... folders) throws IOException {
        for (String folder : folders) {
            try (Stream<Path> tree = Files.walk(shop.folder.resolve("lake").resolve(folder))) {
                tree.forEach(path -> Io.run(() -> Files.setLastModifiedTime(path, FileTime.from(Instant.EPOCH))));
            }
        }
    }

    private List<String> paths(String folder) {
        return shop.list(folder).stream().map(Store.Entry::path).toList();
    }
}
