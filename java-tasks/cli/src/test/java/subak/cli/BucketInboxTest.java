package subak.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import subak.cli.lake.Seaweed;
import subak.core.store.Store;

@Tag("s3")
class BucketInboxTest {
    @Test
    void takesFilesAndLookupsFromABucket(@TempDir Path folder) {
        TestProject project = new TestProject(folder)
                .write("subak.yml", Samples.PROJECT.replace("inbox/*", "${DROP}/in/**/*.csv") + """
                    checks: [{references: tags}]
                lookups:
                  tags: {file: "${DROP}/tags.csv", key: tag, columns: {tag: string}}
                """);
        String drop = Seaweed.newLocation();
        project.variables.putAll(Seaweed.variables());
        project.variables.put("DROP", drop);
        try (Store bucket = Store.open(drop, folder, project.variables)) {
            bucket.replace("tags.csv", "tag\nt1\nt2\n".getBytes(UTF_8));
            bucket.replace("in/2026/a b.csv", "tag,at,kg\nt1,2026-03-01,1\n".getBytes(UTF_8));
            bucket.replace("in/notes.txt", "no rows".getBytes(UTF_8));
            assertThat(project.succeed("run").out()).contains("took " + drop + "/in/2026/a b.csv with 1 row");
            assertThat(project.succeed("run").out()).isEqualToIgnoringWhitespace("Nothing to do.");
            bucket.replace(
                    "in/2026/a b.csv",
                    "tag,at,kg\nt1,2026-03-01,1\nt2,2026-03-01,2\nt3,2026-03-01,3\n".getBytes(UTF_8));
            project.succeed("run");
        }
        assertThat(project.sql("SELECT tag FROM events.feed ORDER BY 1")).containsExactly("t1", "t2");
    }
}
