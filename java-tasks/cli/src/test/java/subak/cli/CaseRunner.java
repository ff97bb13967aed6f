package subak.cli;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Clock;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.regex.Pattern;
import org.snakeyaml.engine.v2.api.Dump;
import org.snakeyaml.engine.v2.api.DumpSettings;
import org.snakeyaml.engine.v2.api.Load;
import org.snakeyaml.engine.v2.api.LoadSettings;
import org.snakeyaml.engine.v2.common.FlowStyle;
import subak.cli.lake.Seaweed;
import subak.core.Failure;
import subak.core.lake.Lake;
import subak.core.lake.Manifest;
import subak.core.lake.Table;
import subak.core.project.ProjectFile;
import subak.core.store.Store;
import subak.core.task.Resources;
import subak.engine.Duck;

/** Carries out the steps of one case. */
final class CaseRunner {
    private static final String LAKE = "lake";
    private static final Pattern ARGUMENT = Pattern.compile("\"([^\"]*)\"|\\S+");

    private final TestProject project;
    private TestProject.Outcome last;
    private List<String> published = List.of();

    CaseRunner(TestProject project) {
        this.project = project;
    }

    void run(CaseFile.Case one) {
        for (CaseFile.Step step : one.steps()) {
            try {
                run(step);
            } catch (AssertionError | RuntimeException | IOException e) {
                throw new AssertionError(step.place() + " (" + one.name() + "): " + e.getMessage(), e);
            }
        }
    }

    private void run(CaseFile.Step step) throws IOException {
        String rest = step.rest();
        String text = step.body().stream().map(line -> line + "\n").collect(joining());
        Path file = step.verb().matches("append|bytes|parquet|remove") ? project.folder.resolve(rest) : null;
        switch (step.verb()) {
            case "file" -> write(rest, text);
            case "append" -> project.write(rest, Files.readString(file) + text);
            case "bytes" ->
                project.write(
                        rest, String.join("", step.body()).translateEscapes().getBytes(StandardCharsets.ISO_8859_1));
            case "parquet" -> parquet(file, text);
            case "remove" -> Files.delete(file);
            case "set" ->
                edit(rest.substring(0, rest.indexOf(':')), yaml(rest.substring(rest.indexOf(':') + 1) + "\n" + text));
            case "unset" -> edit(rest, null);
            case "env" -> project.variables.put(rest.split("=", 2)[0], rest.split("=", 2)[1]);
            case "now" -> project.clock = Clock.fixed(Instant.parse(rest), ZoneOffset.UTC);
            case "subak" -> command(0, rest, step.body());
            case "fails" -> command(Integer.parseInt(rest.split(" ", 2)[0]), rest.split(" ", 2)[1], step.body());
            case "says" -> assertThat(last.said()).contains(rest);
            case "hides" -> assertThat(last.said()).doesNotContain(rest);
            case "published" ->
                assertThat(published.isEmpty() ? "nothing" : String.join(", ", published))
                        .isEqualTo(rest);
            case "sql" -> assertThat(sql(rest)).containsExactlyElementsOf(step.body());
            case "empty" -> assertThat(project.list(rest)).isEmpty();
            default -> throw new AssertionError("unknown step " + step.verb());
        }
    }

    private void command(int exit, String line, List<String> expected) throws IOException {
        SortedSet<String> before = versions();
        last = subak(ARGUMENT.matcher(line)
                .results()
                .map(word -> word.group(word.group(1) == null ? 0 : 1))
                .toArray(String[]::new));
        assertThat(last.exit()).as(last.said()).isEqualTo(exit);
        assertThat(last.said()).doesNotContain("\tat ");
        if (!expected.isEmpty()) {
            assertThat(last.out().lines()).containsExactlyElementsOf(expected);
        }
        published = versions().stream()
                .filter(version -> !before.contains(version))
                .map(version -> version.substring(version.indexOf(' ') + 1))
                .toList();
    }

    /** Cases are written for the default lake, so one on S3 is named only while a command runs, on a new worker. */
    private TestProject.Outcome subak(String... arguments) throws IOException {
        Path file = project.folder.resolve(ProjectFile.NAME);
        if (project.lake.equals(LAKE)
                || !Files.exists(file)
                || Files.readAllLines(file).stream().anyMatch(line -> line.startsWith("lake:"))) {
            return project.run(arguments);
        }
        project.variables.putAll(Seaweed.variables());
        byte[] written = Files.readAllBytes(file);
        Files.writeString(file, "\nlake: " + project.lake + "\n", StandardOpenOption.APPEND);
        TestProject.Outcome outcome = project.run(arguments);
        Files.write(file, written);
        return outcome;
    }

    private void write(String path, String text) {
        if (!path.startsWith(LAKE + "/")) {
            project.write(path, text);
            return;
        }
        try (Store store = project.store()) {
            store.replace(path.substring(LAKE.length() + 1), text.getBytes(StandardCharsets.UTF_8));
        }
    }

    /** A query that names files of the lake reads a copy, if the lake lies elsewhere. */
    private List<String> sql(String query) {
        if (!project.lake.equals(LAKE) && query.contains("'" + LAKE + "/")) {
            try (Store store = project.store()) {
                store.list("")
                        .forEach(entry -> project.write(
                                LAKE + "/" + entry.path(),
                                store.read(entry.path()).orElseThrow()));
            }
        }
        return project.sql(query);
    }

    private SortedSet<String> versions() {
        SortedSet<String> versions = new TreeSet<>();
        try (Store store = project.store()) {
            Manifest head = new Lake(store, project.clock).head();
            head.names(Table.SNAPSHOTS)
                    .forEach(set -> head.rows(Table.SNAPSHOTS, set)
                            .forEach((day, snapshot) -> versions.add(
                                    set + " " + day + " v" + snapshot.current().number())));
        } catch (Failure brokenOnPurpose) {
            versions.clear();
        }
        return versions;
    }

    @SuppressWarnings("unchecked")
    private void edit(String path, Object value) throws IOException {
        Object root = yaml(Files.readString(project.folder.resolve(ProjectFile.NAME)));
        Map<String, Object> map = (Map<String, Object>) root;
        String[] keys = path.split("\\.", -1);
        for (int i = 0; i < keys.length - 1; i++) {
            map = (Map<String, Object>) map.computeIfAbsent(keys[i], key -> new LinkedHashMap<>());
        }
        map.compute(keys[keys.length - 1], (key, old) -> value);
        project.write(
                ProjectFile.NAME,
                new Dump(DumpSettings.builder()
                                .setDefaultFlowStyle(FlowStyle.BLOCK)
                                .build())
                        .dumpToString(root));
    }

    private static Object yaml(String text) {
        return new Load(LoadSettings.builder().build()).loadFromString(text);
    }

    private static void parquet(Path file, String query) throws IOException {
        Files.createDirectories(file.getParent());
        try (Duck duck = new Duck(ZoneId.of("UTC"), new Resources(1, 1L << 30), file.resolveSibling(".spill"))) {
            duck.writeParquet(query, file);
        }
    }
}
