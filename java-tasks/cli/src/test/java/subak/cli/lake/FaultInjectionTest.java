package subak.cli.lake;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import subak.cli.TestProject;
import subak.core.Io;
import subak.core.lake.Layout;
import subak.core.lake.Manifest;
import subak.core.lake.Removal;
import subak.core.lake.Table;

/** Fails the Nth operation on the store. It tries a seeded sample, or with {@code -Dfaults=all} every N in every way. */
class FaultInjectionTest {
    private static final int SAMPLE = 8;

    private record Trial(FaultyStore.Fault fault, int failing, boolean afterEffect) {}

    /** What readers can see: through the manifest, by table, and in the plain view. */
    private record State(
            int deliveries, Map<String, String> events, Map<String, String> snapshots, Map<String, String> view) {
        static State of(TestProject project) {
            Manifest head = Shop.head(project);
            Map<String, String> events = new TreeMap<>();
            head.rows(Table.PARTITIONS, "orders")
                    .forEach((day, partition) -> events.put(day.toString(), partition.identity()));
            Map<String, String> snapshots = new TreeMap<>();
            head.rows(Table.SNAPSHOTS, "customer")
                    .forEach((day, snapshot) -> snapshots.put(
                            day + " v" + snapshot.current().number(),
                            snapshot.current().files().get(0).sha256()));
            Map<String, String> stored = Shop.checksums(project, Layout.DATA);
            head.files().forEach(file -> assertThat(stored).containsEntry(file.path(), file.sha256()));
            return new State(head.rows(Table.DELIVERIES, "orders").size(), events, snapshots, Shop.view(project));
        }
    }

    @TempDir
    Path folder;

    @Test
    void aFirstRun() {
        inject(Shop.in(folder.resolve("start")), "run");
    }

    @Test
    void aRunWithLateData() {
        TestProject shop = Shop.in(folder.resolve("start"));
        shop.succeed("run");
        inject(shop.write("inbox/2.csv", Shop.LATE), "run");
    }

    @Test
    void aReplay() {
        TestProject shop = Shop.restated(folder.resolve("start"));
        shop.write("inbox/3.csv", Shop.LATE)
                .write("inbox/4.csv", Shop.HEADER + "4,citra,2020-03-04,40\n1,ana,2020-03-01,11\n");
        inject(shop, "run", "--from", "2020-03-01", "--to", "2020-03-04");
    }

    @Test
    void aVacuum() {
        inject(Shop.daysLater(8, Shop.restated(folder.resolve("start"))), "vacuum");
    }

    private void inject(TestProject start, String... command) {
        State old = State.of(start);
        TestProject clean = copy(start, "clean");
        FaultyStore counter = new FaultyStore(clean.store(), FaultyStore.Fault.OUTAGE, 0, false);
        clean.wrapStore = store -> counter;
        clean.succeed(command);
        State next = State.of(clean);

        for (Trial trial : trials(counter.operations())) {
            TestProject project = copy(start, "trial");
            try {
                Map<String, String> acknowledged = fail(project, trial, command, old, next);
                project.succeed(command);
                assertThat(State.of(project)).isEqualTo(next);
                assertThat(Shop.checksums(project, Layout.MANIFESTS).entrySet()).containsAll(acknowledged.entrySet());
                if (command[0].equals("vacuum")) {
                    assertThat(Shop.checksums(project, Layout.DATA)).isEqualTo(Shop.checksums(clean, Layout.DATA));
                    assertThat(Removal.of(Shop.head(project)).files()).isEmpty();
                }
            } catch (AssertionError e) {
                throw new AssertionError(trial + ": " + e.getMessage(), e);
            }
            Io.discard(project.folder);
        }
    }

    private static Map<String, String> fail(TestProject project, Trial trial, String[] command, State old, State next) {
        FaultyStore faulty = new FaultyStore(project.store(), trial.fault, trial.failing, trial.afterEffect);
        project.wrapStore = store -> faulty;
        TestProject.Outcome outcome = project.run(command);
        project.wrapStore = UnaryOperator.identity();
        if (trial.fault == FaultyStore.Fault.POWER_CUT) {
            faulty.loseUnsynced(new Random(trial.failing));
        }
        assertThat(outcome.exit()).as(outcome.said()).isIn(0, 75);
        State seen = State.of(project);
        if (outcome.exit() == 0) {
            assertThat(seen).isEqualTo(next);
        }
        assertThat(seen.events).isIn(old.events, next.events);
        assertThat(seen.snapshots).isIn(old.snapshots, next.snapshots);
        Set<String> paths = new TreeSet<>(seen.view.keySet());
        paths.addAll(old.view.keySet());
        paths.forEach(path ->
                assertThat(seen.view.get(path)).as(path).isIn(Arrays.asList(old.view.get(path), next.view.get(path))));
        return faulty.acknowledged;
    }

    private static List<Trial> trials(int operations) {
        List<Trial> trials = new ArrayList<>();
        for (int failing = 1; failing <= operations; failing++) {
            for (FaultyStore.Fault fault : FaultyStore.Fault.values()) {
                trials.add(new Trial(fault, failing, false));
                trials.add(new Trial(fault, failing, true));
            }
        }
        if ("all".equals(System.getProperty("faults"))) {
            System.out.println(trials.size() + " trials over " + operations + " operations");
            return trials;
        }
        Collections.shuffle(trials, new Random(1));
        return trials.subList(0, SAMPLE);
    }

    private TestProject copy(TestProject start, String name) {
        Shop.copy(start.folder, folder.resolve(name));
        TestProject copy = Shop.open(folder.resolve(name));
        copy.clock = start.clock;
        return copy;
    }
}
