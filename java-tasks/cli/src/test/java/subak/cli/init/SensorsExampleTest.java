package subak.cli.init;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import subak.cli.TestProject;

class SensorsExampleTest {
    @Test
    void loggerFilesBecomeDailyFeatures(@TempDir Path folder) throws IOException {
        TestProject project = new TestProject(folder);
        Path example = TestProject.repository("examples/sensors");
        try (Stream<Path> files = Files.walk(example)) {
            for (Path file : files.filter(Files::isRegularFile)
                    .filter(file -> !file.startsWith(example.resolve("lake")))
                    .toList()) {
                project.write(example.relativize(file).toString(), Files.readAllBytes(file));
            }
        }
        assertThat(project.succeed("run").out()).contains("2 repeats");
        assertThat(
                        project.sql(
                                "SELECT unit, count(*), min(celsius), max(celsius) FROM events.readings GROUP BY ALL ORDER BY ALL"))
                .containsExactly("barn,7,26.0,31.5", "field,7,23.5,33.0", "pond,8,26.5,29.5");
        String pond =
                "SELECT readings_1d, celsius_max_1d FROM features.logger WHERE logger = 'P1' AND snapshot_date = '2026-03-02'";
        assertThat(project.sql(pond)).containsExactly("1,27.0");
        assertThat(project.succeed("rejects", "readings", "--format", "csv").out())
                .contains("celsius,between,85");

        Files.copy(folder.resolve("late/pond-memory-card.csv"), folder.resolve("inbox/pond-memory-card.csv"));
        project.succeed("run");
        assertThat(project.sql(pond)).containsExactly("3,30.5");
    }
}
