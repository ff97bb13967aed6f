package subak.cli.merge;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.time.LocalDate;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import subak.cli.TestProject;
import subak.core.lake.Commit;
import subak.core.lake.Lake;
import subak.core.lake.Layout;
import subak.core.lake.Manifest;
import subak.core.lake.Partition;
import subak.core.lake.Row;
import subak.core.lake.Table;
import subak.core.store.Store;

/** Random files, merged in random runs, must give what naive SQL gives, and the files of a new lake. */
class MergePropertyTest {
    private static final int ROUNDS = Integer.getInteger("merge.rounds", 4);
    private static final String KEYS = Layout.WORK + "/orders/keys";

    static IntStream seeds() {
        int first = Integer.getInteger("merge.first", 0);
        return IntStream.range(first, first + Integer.getInteger("merge.seeds", 12));
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void partitionsDependOnTheDeliveriesAlone(int seed, @TempDir Path folder) {
        TestProject project = new TestProject(folder.resolve("old"));
        RandomFeed feed = new RandomFeed(project, seed);
        Random random = feed.random();
        Map<LocalDate, Partition> before = Map.of();
        List<String> rowsBefore = List.of();
        for (int round = 1; round <= ROUNDS; round++) {
            feed.deliver();
            project.succeed("extract");
            if (round < ROUNDS && random.nextInt(4) == 0) {
                continue;
            }
            harmIndex(project, random);

            project.succeed(
                    random.nextInt(3) == 0
                            ? feed.retraction()
                            : new String[] {"merge-partition", "--threads", String.valueOf(1 + random.nextInt(3))});
            Map<LocalDate, Partition> after = partitions(project);
            List<String> rows = events(project, "ORDER BY ALL");
            assertThat(rows).as("round %s", round).isEqualTo(project.sql(feed.oracle()));
            for (LocalDate day : before.keySet()) {
                if (feed.hasKey() && on(day, rows).equals(on(day, rowsBefore))) {
                    assertThat(after.get(day)).as("an unchanged day").isEqualTo(before.get(day));
                }
            }
            before = after;
            rowsBefore = rows;
        }

        TestProject anew = new TestProject(folder.resolve("new"));
        feed.writeProject(anew);
        copyDeliveries(project, anew);
        anew.succeed("merge-partition");
        assertThat(layout(project)).isEqualTo(layout(anew));
        assertThat(events(project, "")).isEqualTo(events(anew, ""));
    }

    private static List<String> events(TestProject project, String order) {
        return project.list(Layout.EVENTS).isEmpty()
                ? List.of()
                : project.sql("SELECT id, buyer, ts, rev, state, total, event_date FROM events.orders " + order);
    }

    private static List<String> on(LocalDate day, List<String> rows) {
        return rows.stream().filter(row -> row.endsWith(day.toString())).toList();
    }

    private static void harmIndex(TestProject project, Random random) {
        try (Store store = project.store()) {
            for (Store.Entry run : store.list(KEYS)) {
                byte[] bytes = store.read(run.path()).orElseThrow();
                switch (random.nextInt(10)) {
                    case 0 -> store.delete(run.path());
                    case 1 -> store.replace(run.path(), Arrays.copyOf(bytes, random.nextInt(bytes.length)));
                    case 2, 3 -> {
                        bytes[random.nextInt(bytes.length)] ^= 0x40;
                        store.replace(run.path(), bytes);
                    }
                    default -> {}
                }
            }
        }
    }

    private static void copyDeliveries(TestProject from, TestProject to) {
        try (Store source = from.store();
                Store target = to.store()) {
            Manifest head = new Lake(source, from.clock).head();
            head.rows(Table.BATCHES, "orders").values().stream()
                    .map(batch -> batch.file().path())
                    .forEach(path -> target.create(path, source.read(path).orElseThrow()));
            new Lake(target, to.clock).commit("extract", (base, commit) -> {
                copy(Table.DELIVERIES, head, commit);
                copy(Table.BATCHES, head, commit);
                copy(Table.RETRACTIONS, head, commit);
            });
        }
    }

    private static <V extends Row> void copy(Table<Integer, V> table, Manifest head, Commit commit) {
        head.rows(table, "orders").forEach((number, row) -> commit.put(table, "orders", number, row));
    }

    private static NavigableMap<LocalDate, Partition> partitions(TestProject project) {
        try (Store store = project.store()) {
            return new Lake(store, project.clock).head().rows(Table.PARTITIONS, "orders");
        }
    }

    private static List<String> layout(TestProject project) {
        return partitions(project).values().stream()
                .flatMap(day ->
                        day.files().stream().map(file -> Layout.view(file) + " " + file.rows() + " " + day.newest()))
                .toList();
    }
}
