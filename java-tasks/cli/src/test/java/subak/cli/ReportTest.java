package subak.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Instant;
import java.time.ZoneOffset;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The figures on the page. How a browser shows it is tested in {@code tests/operations}. */
class ReportTest {
    private static final String PROJECT = """
            name: farm
            sources:
              feeds:
                files: inbox/*.csv
                columns: {id: string, pond: string, at: date, kg: int}
                key: id
                time: at
                max_rejected: 1
            feature_sets:
              ponds:
                source: feeds
                entity: pond
                features:
                  kg: {agg: sum, of: kg, windows: 1d}
                  ids: {agg: last_k, of: id, k: 2, windows: 1d}
                derived: {nothing: "NULL::INTEGER"}
                checks: [{min: 0, column: kg_1d}]
            """;

    private TestProject project;

    @BeforeEach
    void project(@TempDir Path folder) {
        project = new TestProject(folder).write("subak.yml", PROJECT);
    }

    @Test
    void anEmptyLakeHasAPage() throws IOException {
        assertThat(page()).contains("No events yet.", "newest snapshot none");
        assertThat(project.folder.resolve("lake")).doesNotExist();
    }

    @Test
    void itMeasuresLatenessRevisionsAndDistributions() throws IOException {
        deliver("2026-05-03", "a,n,2026-05-01,10\nb,s,2026-05-01,20\nc,e,2026-05-01,30\nd,w,2026-05-01,40\n", 0);
        deliver("2026-05-04", "e,n,2026-05-01,1\nf,s,2026-05-01,5\ng,n,2026-05-03,7\nh,n,2026-05-03,some\n", 0);
        deliver("2026-05-05", "i,n,2026-05-04,-1\nj,n,2026-05-03,1\n", 65);

        assertThat(page())
                .contains("1 v2 2 ✓ 3 ! 4 ✕ 5 6")
                .contains("2026-05-04 failed min of kg_1d")
                .contains("2026-05-01 2 2 delivery 2 (inbox/2026-05-04.csv)")
                .contains("kg_1d 50% 3 5 ids_1d 50% nothing 0%")
                .contains("2026-05-03 7 7 7 0% 2026-05-02 2026-05-01 11 25 40 0%")
                .contains("nothing only nulls", "not numbers: ids_1d")
                .contains("the same day 0 0% the next day 2 40% after 2 days 1 20% after 3 to 7 days 2 40%")
                .contains("2026-05-04 1 2026-05-03 2 2026-05-02 0 2026-05-01 6")
                .contains("inbox/2026-05-04.csv:5 type of kg some")
                .contains("validate ponds refused 1 of 3");
    }

    @Test
    void aLostFileCostsOnlyItsPanel() throws IOException {
        deliver("2026-05-02", "a,n,2026-05-01,10\n", 0);
        Files.delete(Path.of(project.succeed("files", "ponds").out().strip()));

        assertThat(page()).contains("Distributions over time This cannot be shown", "the next day 1 100%");
    }

    private void deliver(String day, String rows, int exit) {
        project.clock = Clock.fixed(Instant.parse(day + "T06:00:00Z"), ZoneOffset.UTC);
        project.write("inbox/" + day + ".csv", "id,pond,at,kg\n" + rows);
        assertThat(project.run("run").exit()).isEqualTo(exit);
    }

    private String page() throws IOException {
        project.succeed("report", "--out", "page.html");
        return Files.readString(project.folder.resolve("page.html"))
                .replaceAll("(?s)<style>.*</style>", "")
                .replaceAll("(<[^>]*>|\\s)++", " ");
    }
}
