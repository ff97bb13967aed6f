package subak.cli.lake;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import subak.cli.TestProject;
import subak.core.Io;
import subak.core.lake.DataFile;
import subak.core.lake.Lake;
import subak.core.lake.Layout;
import subak.core.lake.Manifest;
import subak.core.lake.Snapshot;
import subak.core.lake.Table;
import subak.core.store.Store;

/** A damaged lake gives a clear message and stays as it is, and {@code verify} finds the damage. */
class DamageTest {
    private static final LocalDate DAY = LocalDate.parse("2020-03-03");
    private static final String SHOWN = "features/customer/snapshot_date=" + DAY + "/part-0.parquet";

    private TestProject shop;
    private Store store;
    private Manifest head;

    @BeforeEach
    void publish(@TempDir Path folder) {
        shop = Shop.in(folder);
        shop.succeed("run");
        store = shop.store();
        head = Shop.head(shop);
    }

    @ParameterizedTest
    @CsvSource({"'\"task\":\"', '\"task\":\"x', 65, is damaged", "'\"format\":1', '\"format\":2', 2, upgrade Subak"})
    void anUnreadableManifestStopsEveryCommand(String from, String to, int exit, String message) {
        String path = Layout.manifest(head.number());
        store.replace(
                path,
                new String(store.read(path).orElseThrow(), UTF_8)
                        .replace(from, to)
                        .getBytes(UTF_8));
        shop.write("subak.yml", Shop.PROJECT + "# changed\n").write("inbox/2.csv", Shop.LATE);
        Map<String, String> before = Shop.checksums(shop, "");
        for (String command : List.of(
                "run",
                "extract",
                "merge-partition",
                "compute-features",
                "validate",
                "publish-manifest",
                "vacuum",
                "verify --repair",
                "status",
                "pin a",
                "files orders")) {
            refused(exit, command, path, message);
        }
        assertThat(Shop.checksums(shop, "")).isEqualTo(before);
    }

    @Test
    void aTruncatedFileStopsWhatReadsIt() {
        DataFile events =
                head.row(Table.PARTITIONS, "orders", DAY).orElseThrow().files().get(0);
        store.replace(events.path(), store.read(events.path(), 0, 100));
        // Cached tiles would spare the run from reading it.
        Io.discard(store.cache());
        Map<String, String> view = Shop.view(shop);
        for (String command : List.of("run --date 2020-03-04", "verify")) {
            refused(65, command, events.path(), "100 bytes instead of");
        }
        assertThat(Shop.head(shop).number()).isEqualTo(head.number());
        assertThat(Shop.view(shop)).isEqualTo(view);
    }

    @Test
    void verifyNamesEveryChangedOrMissingFile() {
        List<DataFile> files = head.files().toList();
        store.delete(files.get(0).path());
        for (DataFile file : files.subList(1, files.size())) {
            byte[] bytes = store.read(file.path()).orElseThrow();
            bytes[10] ^= 1;
            store.replace(file.path(), bytes);
        }
        TestProject.Outcome outcome = refused(65, "verify --json", "is missing", "does not match its checksum");
        assertThat(outcome.json().get("problems")).hasSameSizeAs(files);
    }

    @Test
    void verifyRepairsTheViewOnlyWhenAsked() {
        Map<String, String> right = Shop.view(shop);
        store.delete(SHOWN);
        store.replace(SHOWN.replace("03-03", "03-02"), new byte[7]);
        store.replace(SHOWN.replace("03-03", "03-09"), new byte[7]);
        refused(65, "verify", SHOWN + " is missing", "has 7 bytes", "is not part of manifest", "--repair");
        assertThat(shop.succeed("verify", "--repair").out()).contains("Repaired 3 files");
        assertThat(Shop.view(shop)).isEqualTo(right);
    }

    @Test
    void recomputingFindsAWrongSnapshotWhoseChecksumIsRight() {
        Snapshot other = head.row(Table.SNAPSHOTS, "customer", DAY.minusDays(2)).orElseThrow();
        Snapshot right = head.row(Table.SNAPSHOTS, "customer", DAY).orElseThrow();
        new Lake(store, shop.clock)
                .commit(
                        "test",
                        (base, commit) -> commit.put(
                                Table.SNAPSHOTS,
                                "customer",
                                DAY,
                                new Snapshot(
                                        right.fingerprint(), right.definition(), right.basis(), other.versions())));
        assertThat(shop.run("verify", "--recompute").err())
                .contains("customer 2020-03-03 v1 differs from a fresh computation for 2 entities");
    }

    private TestProject.Outcome refused(int exit, String command, String... words) {
        TestProject.Outcome outcome = shop.run(command.split(" ", -1));
        assertThat(outcome.exit()).as("%s: %s", command, outcome.said()).isEqualTo(exit);
        assertThat(outcome.err()).contains(words).doesNotContain("\tat ");
        return outcome;
    }
}
