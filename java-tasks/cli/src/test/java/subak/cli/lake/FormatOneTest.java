package subak.cli.lake;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import subak.cli.TestProject;
import subak.core.Io;
import subak.core.lake.Batch;
import subak.core.lake.Lake;
import subak.core.lake.Layout;
import subak.core.lake.Manifest;
import subak.core.lake.Table;
import subak.core.project.Format;

/** A lake that format 1 wrote, without its view or working files. It is never written again: every build must open it. */
class FormatOneTest {
    private TestProject farm;

    @BeforeEach
    void copy(@TempDir Path folder) {
        Shop.copy(TestProject.repository("tests/formats/1"), folder);
        farm = Shop.open(folder);
    }

    @Test
    void itsCheckpointAndItsCommitsGiveTheSameRowsOfEveryTable() {
        List<String> log = new ArrayList<>();
        Manifest fromCheckpoint = new Lake(ForwardingStore.recording(farm.store(), log), farm.clock).head();
        assertThat(log).doesNotContain("read " + Layout.manifest(1));
        assertThat(Table.ALL)
                .filteredOn(table -> !fromCheckpoint.names(table).isEmpty())
                .hasSize(13);
        Io.discard(farm.folder.resolve("lake").resolve(Layout.CHECKPOINTS));
        assertThat(Shop.head(farm).rows())
                .containsExactlyInAnyOrderElementsOf(fromCheckpoint.rows().toList());
    }

    @Test
    void itReadsAsItDidThen() {
        farm.succeed("verify", "--repair");
        assertThat(query("SELECT pond, kg_all, species_all FROM pond WHERE snapshot_date = '2020-03-02' ORDER BY 1"))
                .containsExactly("A,8.50,shrimp", "B,2.25,tilapia");
        assertThat(query("SELECT id, unit, kg FROM feeds ORDER BY id", "--manifest", "first"))
                .containsExactly("1,north east,1.50", "2,,2.25", "3,north east,3.00");
        assertThat(query("SELECT pond FROM visits ORDER BY 1")).containsExactly("A", "B");
        assertThat(farm.succeed("rejects", "feeds").out()).contains("heavy");
    }

    @Test
    void aBatchRecordsItsFeed() {
        Batch.Feed feed = Shop.head(farm).rows(Table.BATCHES, "visits").get(1).feed();
        assertThat(feed.zone()).hasToString("Asia/Makassar");
        assertThat(feed.format().type()).isEqualTo(Format.Type.CSV);
    }

    @Test
    void itTakesLateData() {
        assertThat(farm.succeed("run", "--json").json().get("published")).isEmpty();
        assertThat(farm.succeed("verify", "--recompute").out()).doesNotContain("not compared");
        farm.write("inbox/feeds-4.csv", "id,pond,unit,fed,kg\n3,A,south,2020-03-02 08:00,5.00\n")
                .succeed("run");
        assertThat(farm.sql("SELECT kg_all FROM features.pond WHERE pond = 'A' ORDER BY snapshot_date"))
                .containsExactly("1.50", "6.50");
    }

    private List<String> query(String... arguments) {
        String[] command = Stream.concat(Stream.of("query", "--format", "csv"), Stream.of(arguments))
                .toArray(String[]::new);
        return farm.succeed(command).out().lines().skip(1).toList();
    }
}
