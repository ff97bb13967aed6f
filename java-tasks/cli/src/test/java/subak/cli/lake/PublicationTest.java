package subak.cli.lake;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;
import java.util.NavigableMap;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import subak.cli.TestProject;
import subak.core.lake.Lake;
import subak.core.lake.Layout;
import subak.core.lake.Snapshot;
import subak.core.lake.Table;
import subak.core.store.Store;

/** validate and publish-manifest, with rivals and with damaged candidates. */
class PublicationTest {
    private static final List<String> TASKS =
            List.of("extract", "merge-partition", "compute-features", "validate", "publish-manifest");

    private TestProject project;
    private int files;

    @BeforeEach
    void start(@TempDir Path folder) {
        project = new TestProject(folder).write("subak.yml", """
                name: shop
                sources:
                  sales: {files: inbox/*.csv, columns: {id: int, buyer: string, at: date, amount: int}, key: [id], time: at}
                feature_sets:
                  buyers: {source: sales, entity: [buyer], features: {spend: {agg: sum, of: amount, windows: [all]}}}
                """);
        deliver("0,ana,2026-05-01,1");
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aRivalThatWinsTheCommitIsNeitherRepeatedNorUndone(boolean hasNewerData) {
        TASKS.subList(0, 4).forEach(project::succeed);
        project.wrapStore = store -> ForwardingStore.before(store, "create", Layout.MANIFESTS, () -> {
            if (hasNewerData) {
                deliver("0,ana,2026-05-01,2");
            }
            new TestProject(project.folder).succeed("run");
        });

        project.succeed("publish-manifest");

        assertThat(project.sql("SELECT spend_all FROM features.buyers")).containsExactly(hasNewerData ? "2" : "1");
        assertThat(snapshots().values())
                .singleElement()
                .matches(snapshot -> snapshot.versions().size() == 1);
    }

    /** Three runs take their steps in a random order. A task may have to wait for a rival, but never for ever. */
    @ParameterizedTest
    @ValueSource(ints = {1, 2})
    void overlappingRunsAllFinishAndNeverGoBack(int seed) {
        Random random = new Random(seed);
        List<Deque<String>> runs = new ArrayList<>();
        for (String dates : List.of("", "", " --date 2026-05-02")) {
            runs.add(Stream.of(TASKS, TASKS)
                    .flatMap(List::stream)
                    .map(task -> task.equals("merge-partition") ? task : task + dates)
                    .collect(Collectors.toCollection(ArrayDeque::new)));
        }
        for (int step = 0; !runs.isEmpty(); step++) {
            assertThat(step).as("stuck at %s", runs).isLessThan(100);
            Deque<String> run = runs.get(random.nextInt(runs.size()));
            if (run.getFirst().startsWith("extract")) {
                deliver(files + ",ana,2026-05-0" + (1 + random.nextInt(3)) + ",1");
            }
            TestProject.Outcome outcome = project.run(run.getFirst().split(" "));
            assertThat(outcome.exit()).as(outcome.said()).isIn(0, 75);
            if (outcome.exit() == 0) {
                run.removeFirst();
                runs.removeIf(Deque::isEmpty);
            }
        }

        snapshots()
                .values()
                .forEach(snapshot -> assertThat(snapshot.versions())
                        .map(Snapshot.Version::basis)
                        .isSorted()
                        .doesNotHaveDuplicates());
        project.succeed("run");
        assertThat(project.sql("SELECT max(spend_all) FROM features.buyers")).containsExactly(String.valueOf(files));
    }

    @ParameterizedTest
    @ValueSource(ints = {3, 4})
    void aDamagedCandidateIsRefusedAndThenMadeAgain(int tasksBefore) throws IOException {
        TASKS.subList(0, tasksBefore).forEach(project::succeed);
        Path candidate = project.folder
                .resolve("lake")
                .resolve(project.list(Layout.DATA + "/features").get(0).path());
        byte[] bytes = Files.readAllBytes(candidate);
        Files.delete(candidate);
        Files.write(candidate, Arrays.copyOf(bytes, bytes.length - 9));

        TestProject.Outcome outcome = project.run(TASKS.get(tasksBefore));

        assertThat(outcome.exit()).isEqualTo(65);
        assertThat(outcome.err()).contains("is damaged", "compute-features");
        assertThat(snapshots()).isEmpty();
        project.succeed("run");
        assertThat(project.sql("SELECT spend_all FROM features.buyers")).containsExactly("1");
    }

    private NavigableMap<LocalDate, Snapshot> snapshots() {
        try (Store store = project.store()) {
            return new Lake(store, project.clock).head().rows(Table.SNAPSHOTS, "buyers");
        }
    }

    private void deliver(String rows) {
        project.write("inbox/" + ++files + ".csv", "id,buyer,at,amount\n" + rows + "\n");
    }
}
