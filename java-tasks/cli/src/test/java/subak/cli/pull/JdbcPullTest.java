package subak.cli.pull;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.URLEncoder;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Objects;
import java.util.TimeZone;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import subak.cli.TestProject;

class JdbcPullTest {
    private static final String SQLITE_COLUMNS =
            "id TEXT PRIMARY KEY, changed TEXT, total TEXT, rate REAL, paid BOOLEAN";

    private TestProject project;

    @BeforeEach
    void start(@TempDir Path folder) {
        project = new TestProject(folder);
    }

    @Test
    @Tag("postgres")
    void postgresql() throws IOException, SQLException {
        onServer("postgresql", "SET TIME ZONE 'UTC'", "timestamptz(%d)");
    }

    @Test
    @Tag("mariadb")
    void mariadb() throws IOException, SQLException {
        onServer("mariadb", "SET time_zone = '+00:00'", "timestamp(%d)");
    }

    @Test
    void sqlite() throws SQLException {
        define("url: 'jdbc:sqlite:shop.db', query: SELECT * FROM sales;, cursor: changed, reread: 1h", "");
        assertThat(project.run("extract").exit()).isEqualTo(75);
        assertThat(project.folder.resolve("shop.db")).doesNotExist();
        try (Connection database = openSqlite()) {
            everyRowArrivesOnce(database);
        }
    }

    @Test
    void aRetractedPullStaysOutAndLaterRowsStillCome() throws SQLException {
        define("url: 'jdbc:sqlite:shop.db', query: SELECT * FROM sales, cursor: changed", "");
        try (Connection database = openSqlite()) {
            insert(database, "a", "2026-03-01T10:00:00Z");
            project.succeed("run");
            insert(database, "wrong", "2026-03-09 10:00:00");
            insert(database, "future", "2027-06-01 10:00:00");
            assertThat(project.succeed("run").err()).contains("1 value in the future");
            project.succeed("retract", "sales", "--delivery", "2");
            assertNothingNew();
            insert(database, "b", "2026-03-02 10:00:00");
            project.succeed("run");
            assertThat(ids()).containsExactly("a", "b");
            project.succeed("retract", "sales", "--delivery", "2", "--undo");
            assertThat(ids()).containsExactly("a", "b", "future", "wrong");
        }
    }

    @Test
    void sqliteComparesANumberKeptAsTextAsANumber() throws SQLException {
        define("url: 'jdbc:sqlite:shop.db', query: SELECT * FROM sales, cursor: total", "");
        try (Connection database = openSqlite()) {
            execute(database, "INSERT INTO sales (id, changed, total) VALUES ('a', '2026-03-01', '9')");
            project.succeed("run");
            execute(database, "INSERT INTO sales (id, changed, total) VALUES ('b', '2026-03-01', '10')");
            project.succeed("run");
            assertThat(ids()).containsExactly("a", "b");
        }
    }

    @Test
    void withNoCursorAPullCanReplaceTheLast() throws SQLException {
        define("url: 'jdbc:sqlite:shop.db', query: SELECT * FROM sales ORDER BY random()", "overlap: replace_file");
        try (Connection database = openSqlite()) {
            for (String id : List.of("a", "b", "c", "d")) {
                insert(database, id, "2026-03-01");
            }
            project.succeed("run");
            assertNothingNew();
            execute(database, "DELETE FROM sales WHERE id > 'a'");
            project.succeed("run");
            assertThat(ids()).containsExactly("a");
        }
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '"',
            value = {
                "url: 'jdbc:oracle:x', query: q | | url must start with",
                "url: 'jdbc:sqlite:subak.yml', query: SELECT * FROM sales | | not a database",
                "url: u, query: q, cursor: id | | cursor needs a number, date or timestamp",
                "url: u, query: q, cursor: changed, reread: 5 | | reread needs a duration",
                "url: u, query: q, cursor: changed | overlap: replace_days | overlap cannot replace rows"
            })
    void mistakesAreNamed(String jdbc, String more, String message) {
        define(jdbc, Objects.toString(more, ""));
        TestProject.Outcome outcome = project.run("extract");
        assertThat(outcome.exit()).isEqualTo(2);
        assertThat(outcome.err()).contains(message);
    }

    private void onServer(String scheme, String inUtc, String instant) throws IOException, SQLException {
        String rest = ", query: SELECT * FROM sales, cursor: changed, reread: 1h";
        // Instants must not shift with the zone of times that are written without one.
        String zone = "timezone: America/Lima";
        try (DatabaseServer server = new DatabaseServer(scheme);
                Connection database = server.connect()) {
            project.variables.put("PASSWORD", DatabaseServer.PASSWORD);
            define(
                    "url: '" + server.url() + "', user: " + DatabaseServer.USER + ", password: '${PASSWORD}'" + rest,
                    zone);
            TestProject.Outcome noTable = project.run("extract");
            assertThat(noTable.exit()).as(noTable.said()).isEqualTo(2);
            execute(database, inUtc);
            execute(
                    database,
                    "CREATE TABLE sales (id varchar(9) PRIMARY KEY, changed " + instant.formatted(6)
                            + ", total decimal(30,2), rate float8, paid boolean)");
            everyRowArrivesOnce(database);

            String login = scheme + "://" + DatabaseServer.USER + ":%s@127.0.0.1:" + server.port + "/postgres"
                    + server.withoutTls();
            define("url: '" + login.formatted("not-the-password") + "'" + rest, zone);
            TestProject.Outcome denied = project.run("extract", "-v");
            assertThat(denied.exit()).as(denied.said()).isEqualTo(2);
            assertThat(denied.said()).doesNotContain("not-the-password", DatabaseServer.USER);
            define("url: '" + login.formatted(URLEncoder.encode(DatabaseServer.PASSWORD, UTF_8)) + "'" + rest, zone);
            assertNothingNew();

            execute(database, "ALTER TABLE sales ADD COLUMN exact " + instant.formatted(3));
            String url = "url: '" + server.url() + "', user: " + DatabaseServer.USER;
            String access = url + ", password: '${PASSWORD}'";
            aTimeKeepsItsHourAndFraction(database, access);

            if (scheme.equals("mariadb")) {
                define(access.replace(server.withoutTls(), "") + rest, zone);
                TestProject.Outcome unencrypted = project.run("extract");
                assertThat(unencrypted.exit()).as(unencrypted.said()).isEqualTo(2);
                assertThat(unencrypted.err()).contains("sslMode=disable");
            }
            define(url + rest, zone);
            assertThat(project.run("extract").exit()).as("no password").isEqualTo(2);
            define(access + ", cursor: changed, query: 'SELECT id, concat(changed) AS changed FROM sales'", zone);
            assertThat(project.run("extract").err()).contains("gives the cursor changed as text");
            define(access + rest, zone);
        }
        TestProject.Outcome down = project.run("run", "-v");
        assertThat(down.exit()).as(down.said()).isEqualTo(75);
        Leaks.assertNone(project, "sesame", down);
    }

    /** The machine's clocks skip that hour. */
    private void aTimeKeepsItsHourAndFraction(Connection database, String access) throws SQLException {
        execute(database, "UPDATE sales SET exact = '2026-03-08 02:30:00.05' WHERE id = 'a'");
        define(
                access + ", query: 'SELECT id, exact AS changed, total, rate, paid FROM sales WHERE exact IS NOT NULL'",
                "");
        TimeZone machine = TimeZone.getDefault();
        TimeZone.setDefault(TimeZone.getTimeZone("America/New_York"));
        try {
            project.succeed("run");
        } finally {
            TimeZone.setDefault(machine);
        }
        assertThat(project.sql("SELECT changed FROM events.sales WHERE id = 'a'"))
                .containsExactly("2026-03-08 02:30:00.05+00");
    }

    private void everyRowArrivesOnce(Connection database) throws SQLException {
        insert(database, "a", "2026-03-01 08:00:00");
        insert(database, "zoë", "2026-03-01 12:00:00.000001");
        project.succeed("run");
        assertThat(project.sql("SELECT * EXCLUDE (event_date) FROM events.sales WHERE id > 'a'"))
                .containsExactly("zoë,2026-03-01 12:00:00.000001+00,12345678901234567890.05,0.30000000000000004,true");
        assertNothingNew();

        insert(database, "behind", "2026-03-01 11:30:00");
        assertThat(project.succeed("run").out()).contains("1 new row, 1 repeat");
        execute(database, "UPDATE sales SET changed = '2026-03-02 09:00:00', paid = NULL WHERE id = 'a'");
        insert(database, "c", "2026-03-02 09:00:00");
        assertThat(project.succeed("run").out()).contains("1 new row, 2 repeats, 1 replacement");
        assertThat(project.sql("SELECT id, event_date, paid FROM events.sales ORDER BY id"))
                .containsExactly("a,2026-03-02,", "behind,2026-03-01,true", "c,2026-03-02,true", "zoë,2026-03-01,true");
        assertNothingNew();
    }

    private void assertNothingNew() {
        assertThat(project.succeed("merge-partition", "--json").json().get("manifest"))
                .isEqualTo(project.succeed("extract", "--json").json().get("manifest"));
    }

    private List<String> ids() {
        return project.sql("SELECT id FROM events.sales ORDER BY id");
    }

    private void define(String jdbc, String more) {
        project.write("subak.yml", """
                name: shop
                sources:
                  sales:
                    jdbc: {%s}
                    columns: {id: string, changed: timestamp, total: "decimal(30,2)", rate: double, paid: boolean}
                    key: id
                    time: changed
                    %s
                """.formatted(jdbc, more));
    }

    private Connection openSqlite() throws SQLException {
        Connection database = DriverManager.getConnection("jdbc:sqlite:" + project.folder.resolve("shop.db"));
        execute(database, "CREATE TABLE sales (" + SQLITE_COLUMNS + ")");
        return database;
    }

    private static void insert(Connection database, String id, String changed) throws SQLException {
        execute(
                database,
                "INSERT INTO sales VALUES ('%s', '%s', '12345678901234567890.05', 0.30000000000000004, true)"
                        .formatted(id, changed));
    }

    private static void execute(Connection database, String sql) throws SQLException {
        try (Statement statement = database.createStatement()) {
            statement.execute(sql);
        }
    }
}
