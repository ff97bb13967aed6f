package subak.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.lang.reflect.Proxy;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import subak.core.Io;
import subak.core.store.Store;

/** The commands that only read write nothing, and fetch no more than they need. */
class ReadingTest {
    private static final String PROJECT = """
            name: farm
            sources:
              feeds: {files: inbox/*.csv, columns: {id: string, pond: string, at: date, kg: int}, key: id, time: at}
            feature_sets:
              ponds: {source: feeds, entity: pond, features: {kg: {agg: sum, of: kg, windows: 2d}}}
            """;

    private static TestProject project;
    private final Set<String> fetchedDays = new TreeSet<>();

    @BeforeAll
    static void fill(@TempDir Path folder) {
        project = new TestProject(folder)
                .write("subak.yml", PROJECT)
                .write("inbox/1.csv", "id,pond,at,kg\na,n,2026-05-01,1\nb,n,2026-05-02,2\nc,s,2026-05-03,4\n");
        project.succeed("run");
        project.write("inbox/2.csv", "id,pond,at,kg\nd,n,2026-05-03,8\n").succeed("run");
        project.write("inbox/3.csv", "id,pond,at,kg\na,n,2026-05-02,16\n");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "plan",
                "status",
                "runs",
                "report --out page.html",
                "show ponds",
                "diff ponds",
                "files feeds",
                "history ponds",
                "query from/**/feeds"
            })
    void leavesTheLakeAsItIs(String command) throws IOException {
        Map<Path, FileTime> before = lakeContents();
        project.succeed((command + " --json").split(" "));
        assertThat(lakeContents()).isEqualTo(before);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            from ponds where snapshot_date = '2026-05-02'                                                | 1 | 02
            from PONDS p where p.snapshot_date > date '2026-05-03' - interval 2 day and kg_2d > 3        | 2 | 02 03
            from ponds where snapshot_date = '2030-01-01'                                                | 0 | ""
            from feeds where event_date in ('2026-05-01', '2026-05-03')                                  | 3 | 01 03
            from feeds where event_date = '2026-05-01' or kg = 2                                         | 2 | 01 02 03
            from ponds a join ponds b using (pond) where a.snapshot_date = '2026-05-01'                  | 3 | 01 02 03
            from ponds join feeds using (pond) where snapshot_date = '2026-05-01' and event_date = '2026-05-02' | 1 | 01 02
            from (values (1)) t(kg) left join feeds using (kg) where event_date is null                  | 0 | 01 02 03
            from (from feeds order by id limit 1) where event_date = '2026-05-03'                        | 0 | 01 02 03
            from ponds where snapshot_date = (select max(snapshot_date) from ponds)                      | 2 | 01 02 03
            """)
    void aQueryFetchesOnlyTheDaysThatItCouldRead(String query, int rows, String days) {
        project.wrapStore = this::watching;
        assertThat(project.succeed("query", query, "--json").json().get("rows")).hasSize(rows);
        assertThat(String.join(" ", fetchedDays)).isEqualTo(days);
    }

    private Store watching(Store store) {
        return (Store) Proxy.newProxyInstance(
                Store.class.getClassLoader(), new Class<?>[] {Store.class}, (proxy, method, arguments) -> {
                    if (method.getName().equals("local")) {
                        Pattern.compile("_date=2026-05-(..)")
                                .matcher(arguments[0].toString())
                                .results()
                                .forEach(day -> fetchedDays.add(day.group(1)));
                    }
                    return method.invoke(store, arguments);
                });
    }

    private static Map<Path, FileTime> lakeContents() throws IOException {
        try (Stream<Path> paths = Files.walk(project.folder.resolve("lake"))) {
            return paths.collect(Collectors.toMap(path -> path, path -> Io.get(() -> Files.getLastModifiedTime(path))));
        }
    }
}
