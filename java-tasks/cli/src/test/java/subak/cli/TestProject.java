package subak.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Clock;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.StringJoiner;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import subak.core.Io;
import subak.core.Json;
import subak.core.store.Store;
import subak.core.task.Environment;
import subak.core.task.Stdout;
import subak.engine.Sql;
import tools.jackson.databind.JsonNode;

/** A project in a temporary folder, with {@code subak} run inside the test's own process. */
public final class TestProject {
    public final Path folder;
    public final Map<String, String> variables = new HashMap<>();

    /** Where the project file puts the lake. */
    public String lake = "lake";

    public Clock clock = Clock.fixed(Instant.parse("2027-01-01T12:00:00Z"), ZoneOffset.UTC);
    public UnaryOperator<Store> wrapStore = UnaryOperator.identity();

    /** How a command ended, and what it printed. */
    public record Outcome(int exit, String out, String err) {
        public String said() {
            return out + err;
        }

        public JsonNode json() {
            return Json.parse(out.getBytes(UTF_8), JsonNode.class).orElseThrow(() -> new AssertionError(said()));
        }
    }

    public TestProject(Path folder) {
        this.folder = folder;
    }

    /** A path in the repository. */
    public static Path repository(String path) {
        return Path.of(System.getProperty("subak.root"), path);
    }

    public TestProject write(String path, String text) {
        return write(path, text.getBytes(UTF_8));
    }

    public TestProject write(String path, byte[] bytes) {
        Path file = folder.resolve(path);
        Io.run(() -> {
            Files.createDirectories(file.getParent());
            Files.write(file, bytes);
        });
        return this;
    }

    public Outcome run(String... arguments) {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        Outcome outcome = runInto(out, arguments);
        return new Outcome(outcome.exit(), out.toString(UTF_8), outcome.err());
    }

    /** Runs a command whose stdout goes elsewhere. */
    public Outcome runInto(OutputStream out, String... arguments) {
        StringWriter err = new StringWriter();
        int exit = Main.run(
                new Environment(folder, variables, clock, new Stdout(out), new PrintWriter(err), false, wrapStore),
                arguments);
        return new Outcome(exit, "", err.toString());
    }

    /** Runs a command that must succeed. */
    public Outcome succeed(String... arguments) {
        Outcome outcome = run(arguments);
        assertThat(outcome.exit())
                .as("subak %s: %s", String.join(" ", arguments), outcome.said())
                .isZero();
        return outcome;
    }

    /** Opens the lake beside the product, for a test to look into. Close it after use. */
    public Store store() {
        return Store.open(lake, folder, variables);
    }

    public List<Store.Entry> list(String lakeFolder) {
        try (Store store = store()) {
            return store.list(lakeFolder);
        }
    }

    /**
     * Runs SQL in a DuckDB of its own, in UTC, and gives the rows as text with commas between values. A name such as
     * {@code events.orders} or {@code features.customer} reads that folder of the plain view.
     */
    public List<String> sql(String query) {
        try (Store store = store();
                Connection duck = DriverManager.getConnection("jdbc:duckdb:");
                Statement statement = duck.createStatement()) {
            statement.execute("SET TimeZone = 'UTC'; SET file_search_path = " + Sql.text(folder.toString()));
            Path copies = Files.createTempDirectory("view");
            try {
                String resolved = Pattern.compile("\\b(events|features)\\.(\\w+)")
                        .matcher(query)
                        .replaceAll(name ->
                                Matcher.quoteReplacement(view(store, name.group(1) + "/" + name.group(2), copies)));
                List<String> lines = new ArrayList<>();
                try (ResultSet rows = statement.executeQuery("SELECT COLUMNS(*)::VARCHAR FROM (" + resolved + "\n)")) {
                    while (rows.next()) {
                        StringJoiner line = new StringJoiner(",");
                        for (int column = 1; column <= rows.getMetaData().getColumnCount(); column++) {
                            line.add(Objects.toString(rows.getString(column), ""));
                        }
                        lines.add(line.toString());
                    }
                }
                return lines;
            } finally {
                Io.discard(copies);
            }
        } catch (SQLException | IOException e) {
            throw new AssertionError(e.getMessage(), e);
        }
    }

    /** Copying through the store reads a lake on S3 the same way as one in a folder. */
    private static String view(Store store, String folder, Path copies) {
        TestProject copy = new TestProject(copies);
        store.list(folder)
                .forEach(entry ->
                        copy.write(entry.path(), store.read(entry.path()).orElseThrow()));
        return "read_parquet(" + Sql.text(copies.resolve(folder) + "/**/*.parquet") + ", hive_partitioning = true)";
    }
}
