package subak.cli.merge;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.lang.reflect.Proxy;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.ZoneId;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import subak.cli.TestProject;
import subak.core.lake.Layout;
import subak.core.store.Store;
import subak.core.task.Resources;
import subak.engine.Duck;

/** What small cases cannot reach: more rows than fit in memory at once, and history that must stay unread. */
class MergeScaleTest {
    private static final String PROJECT = """
            name: shop
            sources:
              orders:
                files: inbox/*
                columns: {id: bigint, day: date, total: int}
                key: id
                time: day
            """;

    @ParameterizedTest
    @CsvSource({"1, 1", "1, 2", "5, 2"})
    void manyRowsInNoOrderMergeInLittleMemory(int files, int threads, @TempDir Path folder) throws IOException {
        TestProject project = new TestProject(folder).write("subak.yml", PROJECT);
        Files.createDirectory(folder.resolve("inbox"));
        try (Duck duck = new Duck(ZoneId.of("UTC"), new Resources(1, 1L << 30), folder.resolve("spill"))) {
            for (int file = 0; file < files; file++) {
                duck.writeParquet(
                        "SELECT i % 540000 AS id, DATE '2026-03-01' + (i % 7)::INT AS day, i::INT AS total FROM range(600000) t(i) WHERE i * "
                                + files + " // 600000 = " + file,
                        folder.resolve("inbox/" + file + ".parquet"));
            }
        }
        project.succeed("extract");
        assertThat(project.succeed("merge-partition", "--memory=256m", "--threads=" + threads)
                        .out())
                .contains("540,000 new rows, 60,000 replacements; 7 days");
        assertThat(
                        project.sql(
                                "SELECT count(*), count(DISTINCT id), min(total), bool_and(event_date = DATE '2026-03-01' + total % 7) FROM events.orders"))
                .containsExactly("540000,540000,60000,true");
    }

    @Test
    void aCorrectionReadsOnlyTheDayThatHoldsItsKey(@TempDir Path folder) throws IOException {
        TestProject project = new TestProject(folder).write("subak.yml", PROJECT);
        project.write("inbox/1.csv", "id,day,total\n1,2026-03-01,1\n2,2026-03-02,1\n3,2026-03-03,1\n")
                .succeed("run");
        for (Store.Entry file : project.list(Layout.DATA)) {
            if (!file.path().contains("2026-03-02")) {
                Files.delete(folder.resolve("lake").resolve(file.path()));
            }
        }
        project.write("inbox/2.csv", "id,day,total\n2,2026-03-09,1\n");
        assertThat(project.succeed("run").out()).contains("1 replacement; 2 days changed (2026-03-02, 2026-03-09)");
    }

    @Test
    void aMergeStartsOverWhenARivalChangesTheSource(@TempDir Path folder) {
        TestProject project = new TestProject(folder).write("subak.yml", PROJECT);
        project.write("inbox/1.csv", "id,day,total\n1,2026-03-01,1\n").succeed("extract");
        AtomicBoolean raced = new AtomicBoolean();
        project.wrapStore = store -> (Store) Proxy.newProxyInstance(
                Store.class.getClassLoader(), new Class<?>[] {Store.class}, (proxy, method, arguments) -> {
                    if (method.getName().equals("upload") && !raced.getAndSet(true)) {
                        new TestProject(folder)
                                .write("inbox/2.csv", "id,day,total\n1,2026-03-02,2\n")
                                .succeed("run");
                    }
                    return method.invoke(store, arguments);
                });
        assertThat(project.succeed("merge-partition").out()).doesNotContain("Merged");
        assertThat(project.sql("SELECT id, event_date, total FROM events.orders"))
                .containsExactly("1,2026-03-02,2");
    }
}
