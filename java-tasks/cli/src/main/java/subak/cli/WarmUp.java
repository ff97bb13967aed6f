package subak.cli;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import subak.core.Zones;
import subak.core.task.Environment;

/** Runs the usual commands on a copy of the warm-up project, so that the launcher can cache the classes that they load. */
public final class WarmUp {
    private WarmUp() {}

    public static void main(String[] arguments) throws IOException {
        Zones.install();
        Path project = Path.of(arguments[0]);
        run(project, "run");
        Files.move(project.resolve("late.csv"), project.resolve("inbox/late.csv"));
        run(project, "run");
        run(project, "status");
        run(project, "show entity");
        for (String labels : List.of("labels.csv", "lake/events/events/event_date=2026-01-03/part-0.parquet")) {
            run(
                    project,
                    "training-set --time at --feature-set entity --values restated",
                    "--labels=" + project.resolve(labels),
                    "--out=" + project.resolve("training.parquet"));
        }
        System.exit(0);
    }

    private static void run(Path project, String words, String... paths) {
        Main.run(
                Environment.system(),
                Stream.of(words.split(" ", -1), paths, new String[] {"-p", project.toString()})
                        .flatMap(Stream::of)
                        .toArray(String[]::new));
    }
}
