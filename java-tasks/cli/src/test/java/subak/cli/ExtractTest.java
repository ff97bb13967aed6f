package subak.cli;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.lang.reflect.Proxy;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.time.LocalDateTime;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.dhatim.fastexcel.Worksheet;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import subak.core.lake.Layout;
import subak.core.store.Store;

class ExtractTest {
    private static final String HEADER = "tag,at,kg\n";

    private TestProject project;

    @BeforeEach
    void create(@TempDir Path folder) {
        project = new TestProject(folder).write("subak.yml", Samples.PROJECT);
    }

    @Test
    void readsTheSheetThatHasTheColumnsAsTheSpreadsheetShowsIt() {
        project.write("inbox/1.xlsx", Samples.workbook(workbook -> {
            Samples.row(workbook.newWorksheet("Notes"), 0, "read me");
            Worksheet sheet = workbook.newWorksheet("March");
            Samples.row(sheet, 0, "Feed log");
            Samples.row(sheet, 2, "Tag", "At", "Kg");
            Samples.row(sheet, 3, 17.0, LocalDateTime.parse("2026-03-04T10:07:01"), 0.1 + 0.2);
            Samples.row(sheet, 4, 42, "5 Mar 2026", "1.234,5");
            sheet.style(4, 0).format("00000").set();
            Samples.row(sheet, 6, "t3", 46_000, 1);
        }));
        project.succeed("run");
        assertThat(project.sql("SELECT tag, \"at\", kg FROM events.feed ORDER BY _line"))
                .containsExactly("17,2026-03-04 10:07:01+00,0.30", "00042,2026-03-05 00:00:00+00,1234.50");
        assertThat(project.succeed("rejects", "feed", "--format", "csv").out())
                .contains("inbox/1.xlsx,7,at,type,46000");
    }

    @Test
    void longFilesThatArriveTogetherAreToldApartByMoreThanTheirStart() {
        String start = HEADER + "a,2026-03-01,1\n";
        String longer = start
                + IntStream.range(0, 400)
                        .mapToObj(row -> "t" + row + ",2026-03-02,1\n")
                        .collect(joining());
        project.write("inbox/1.csv", start)
                .write("inbox/2.csv", longer)
                .write("inbox/3.csv", longer + "b,2026-03-03,1\n")
                .write("inbox/4.csv", longer + "b,2026-03-03,1\nc,2026-03-03,1\n")
                .write("inbox/5.csv", longer + "d,2026-03-04,1\ne,2026-03-04,1\n")
                .succeed("run");

        assertThat(project.sql("SELECT _delivery, count(*) FROM events.feed GROUP BY ALL ORDER BY ALL"))
                .containsExactly("1,1", "2,400", "3,1", "4,1", "5,2");
    }

    @Test
    void asksWhichOfSeveralSheetsToRead() {
        project.write(
                "inbox/1.xlsx",
                Samples.workbook(workbook -> Stream.of("One", "Two").forEach(name -> {
                    Worksheet sheet = workbook.newWorksheet(name);
                    Samples.row(sheet, 0, "tag", "at", "kg");
                    Samples.row(sheet, 1, name, "2026-03-01", 1);
                })));
        assertRefused("name one with sheet");
        project.write("subak.yml", Samples.PROJECT + "    format: {sheet: two}\n")
                .succeed("run");
        assertThat(project.sql("SELECT tag FROM events.feed")).containsExactly("Two");
    }

    @Test
    void unpacksFilesAndReadsUtf16() {
        project.write("inbox/1.csv.gz", Samples.gzip(HEADER + "t1,2026-03-01,1\n"))
                .write("inbox/2.JSONL.zst", Samples.zstd("{\"tag\": \"t2\", \"at\": \"2026-03-01\", \"kg\": 2}"))
                .write("wide/3.txt", "\uFEFFtag\tat\tkg\r\n豚\t2026-03-01\t3\r\n".getBytes(StandardCharsets.UTF_16LE))
                .write(
                        "subak.yml",
                        Samples.PROJECT.replace("inbox/*", "[inbox/*, {glob: wide/*, format: {encoding: UTF-16}}]"))
                .succeed("run");
        assertThat(project.sql("SELECT tag FROM events.feed ORDER BY kg")).containsExactly("t1", "t2", "豚");
    }

    @Test
    void refusesInputPastEachLimit() {
        project.write("inbox/1.csv", HEADER + "x".repeat(4_100_000))
                .write("inbox/2.csv", HEADER + "a,".repeat(20_000))
                .write("inbox/3.jsonl", "{\"tag\":" + "[".repeat(200))
                .write("inbox/4.csv.zst", Samples.zstd(HEADER + (" ".repeat(1 << 20) + "\n").repeat(70)));
        assertRefused(
                "1.csv:2: the row is longer than",
                "2.csv:2: the row has more than",
                "3.jsonl:1: it passes a limit",
                "4.csv.zst: it unpacks to more than");
    }

    @Test
    void keepsLinesAndSpellingsRightAcrossTheThreadsOfABigFile() {
        int rows = 120_000;
        String text = IntStream.range(0, rows)
                .mapToObj(row -> "\"row \"\"" + row + "\"\"\r\nof many\","
                        + (row == rows - 1 ? "03/14/2026" : "03/04/2026") + "," + row + "\r\n")
                .collect(joining("", HEADER, ""));
        project.write("inbox/1.csv", text).succeed("run", "--threads", "3");
        assertThat(project.sql(
                        "SELECT event_date, count(*) FROM events.feed WHERE _line = 2 * kg + 2 AND tag LIKE 'row \"' || kg::INT || '\"%'"
                                + " GROUP BY 1 ORDER BY 1"))
                .containsExactly("2026-03-04," + (rows - 1), "2026-03-14,1");
    }

    @Test
    void takesOnlyWhatARivalLeft() {
        project.write("inbox/1.csv", HEADER + "t1,2026-03-01,1\n").write("inbox/2.csv", HEADER + "t2,2026-03-01,1\n");
        TestProject rival = new TestProject(project.folder);
        AtomicBoolean raced = new AtomicBoolean();
        project.wrapStore = store -> (Store) Proxy.newProxyInstance(
                Store.class.getClassLoader(), new Class<?>[] {Store.class}, (proxy, method, arguments) -> {
                    if (method.getName().equals("create")
                            && arguments[0].toString().startsWith(Layout.MANIFESTS)
                            && !raced.getAndSet(true)) {
                        rival.succeed("extract");
                        rival.write("inbox/3.csv", HEADER + "t3,2026-03-01,1\n");
                    }
                    return method.invoke(store, arguments);
                });
        assertThat(project.succeed("run").out()).contains("took inbox/3.csv");
        assertThat(project.sql("SELECT tag, _delivery FROM events.feed ORDER BY 1"))
                .containsExactly("t1,1", "t2,2", "t3,3");
    }

    private void assertRefused(String... parts) {
        TestProject.Outcome outcome = project.run("extract");
        assertThat(outcome.exit()).as(outcome.said()).isEqualTo(65);
        assertThat(outcome.err()).contains(parts);
    }
}
