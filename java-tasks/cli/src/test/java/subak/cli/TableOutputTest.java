package subak.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.channels.Channels;
import java.nio.channels.Pipe;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import subak.engine.Sql;

class TableOutputTest {
    private TestProject project;

    @BeforeEach
    void project(@TempDir Path folder) {
        project = new TestProject(folder)
                .write("subak.yml", "{name: t, sources: {s: {files: in/*, columns: {t: date}, time: t}}}");
    }

    @ParameterizedTest
    @ValueSource(strings = {"=1+1", "+A1", "-2+3", "@SUM(A1)", " =1", "\t1", "＝1", "-1e", "--5"})
    void csvDisarmsAFormula(String text) {
        assertThat(print("SELECT " + Sql.text(text) + " AS " + Sql.name(text), "csv")
                        .replace("\"", ""))
                .isEqualTo("'" + text + "\n'" + text + "\n");
    }

    @ParameterizedTest
    @ValueSource(strings = {"-5", "-0.50", "+7", "-1e-07", "007", "-", "a=b", "123456789012345678901234567890.10"})
    void csvLeavesNumbersAndPlainTextAlone(String text) {
        assertThat(print("SELECT " + Sql.text(text) + " AS v", "csv")).isEqualTo("v\n" + text + "\n");
    }

    @Test
    void csvTellsNullFromEmptyTextAndKeepsACellWhole() {
        assertThat(print("SELECT NULL AS a, '' AS b, 'x;=1' AS c, -5 AS d", "csv"))
                .isEqualTo("a,b,c,d\n,\"\",\"x;=1\",-5\n");
        assertThat(print("SELECT NULL AS a", "csv")).isEqualTo("a\n\"\"\n");
    }

    @Test
    void aTableSpellsOutControlCharactersAndAlignsWideOnes() {
        assertThat(print("SELECT * FROM (VALUES (chr(27) || '[2J' || chr(10), 1), ('魚', 20)) t(v, n)", "table"))
                .isEqualToNormalizingNewlines("""
                        v             n
                        -----------  --
                        \\u001b[2J\\n   1
                        魚           20
                        """);
    }

    @Test
    void jsonKeepsEveryDigitAndStaysValid() {
        String query = "SELECT 12345678901234567890.10 AS a, -0.5::DECIMAL(2,2) AS b, 0.1::DOUBLE + 0.2 AS c,"
                + " '-inf'::DOUBLE AS d, ['nan'::DOUBLE] AS e, MAP {'k': [1]} AS f, true AS g, NULL AS h";
        assertThat(print(query, "json").strip())
                .isEqualTo("[{\"a\":12345678901234567890.10,\"b\":-0.50,\"c\":0.30000000000000004,\"d\":\"-inf\","
                        + "\"e\":\"[NaN]\",\"f\":{\"k\":[1]},\"g\":true,\"h\":null}]");
    }

    @Test
    void aLongResultKeepsItsOrderInEveryFormat() {
        String query = "SELECT range AS n, '🐟' AS fish FROM range(30000) ORDER BY n DESC";
        List<String> numbers =
                IntStream.range(0, 30_000).mapToObj(n -> "" + (29_999 - n)).toList();

        assertThat(project.succeed("query", query, "--json").json().findValuesAsString("n"))
                .isEqualTo(numbers);
        assertThat(print(query, "csv").lines().skip(1).map(line -> line.replace(",🐟", "")))
                .isEqualTo(numbers);
        assertThat(print(query, "table")
                        .lines()
                        .skip(2)
                        .map(line -> line.replace("🐟", "").strip()))
                .isEqualTo(numbers);
    }

    @Test
    void aQueryThatFailsLateStillGivesOneJsonObject() {
        TestProject.Outcome outcome =
                project.run("query", "SELECT if(range < 300000, range, error('late')) FROM range(300001)", "--json");

        assertThat(outcome.exit()).isEqualTo(2);
        assertThat(outcome.json().has("rows")).isFalse();
        assertThat(outcome.json().at("/errors/0/message").asString()).contains("late");
    }

    @Test
    void aReaderThatHasSeenEnoughEndsAQueryQuietly() throws IOException {
        Pipe pipe = Pipe.open();
        pipe.source().close();
        try (OutputStream out = Channels.newOutputStream(pipe.sink())) {
            assertThat(project.runInto(out, "query", "FROM range(1000000000000)"))
                    .isEqualTo(new TestProject.Outcome(0, "", ""));
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"status", "runs"})
    void outputThatIsLostIsAFailure(String command) throws IOException {
        try (OutputStream full = new FileOutputStream("/dev/full")) {
            TestProject.Outcome outcome = project.runInto(full, command);
            assertThat(outcome.exit()).isEqualTo(75);
            assertThat(outcome.err()).contains("error: cannot write to stdout");
        }
    }

    private String print(String query, String format) {
        return project.succeed("query", query, "--format", format).out();
    }
}
