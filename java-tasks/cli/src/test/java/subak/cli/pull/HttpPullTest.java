package subak.cli.pull;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import subak.cli.TestProject;
import subak.core.lake.Layout;

class HttpPullTest {
    private static final String TOKEN = "t0ken-of-the-api";

    /** With {@code cut}, the connection closes before the body's last bytes. */
    private record Answer(int status, String body, boolean cut, List<String> headers) {
        Answer(int status, String body, boolean cut, String... headers) {
            this(status, body, cut, List.of(headers));
        }

        static Answer ok(String body, String... headers) {
            return new Answer(200, body, false, headers);
        }
    }

    /** By path and query; the last answer is given again and again. */
    private final Map<String, Deque<Answer>> answers = new ConcurrentHashMap<>();

    private final List<String> asked = new CopyOnWriteArrayList<>();
    private HttpServer server;
    private TestProject project;

    @BeforeEach
    void start(@TempDir Path folder) throws IOException {
        server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        server.createContext("/", this::answer);
        server.start();
        project = new TestProject(folder);
        project.variables.putAll(Map.of(
                "TOKEN", TOKEN, "API", "http://127.0.0.1:" + server.getAddress().getPort()));
    }

    @AfterEach
    void stop() {
        server.stop(0);
    }

    @Test
    void pagesThatBreakOffOrAreRefusedLoseAndDoubleNothing() {
        define("/v1/sales", ", records: data.items, next: paging.next");
        serve("/v1/sales", Answer.ok("{'paging': {'next': '?page=2'}, 'data': {'items': [" + sale("a") + "]}}"));
        String second = "{'data': {'items': [" + sale("b") + ", " + sale("c") + "]}, 'paging': {'next': null}}";
        Answer busy = new Answer(503, "", false, "Retry-After", "0");
        serve("/v1/sales?page=2", busy);
        TestProject.Outcome down = project.run("run", "-v");
        assertThat(down.exit()).isEqualTo(75);
        assertThat(down.err()).contains("page 2 of sales is not available: it answered with status 503");
        assertThat(project.list(Layout.MANIFESTS)).isEmpty();

        serve(
                "/v1/sales?page=2",
                new Answer(429, "", false, "Retry-After", "Thu, 1 Jan 2026 00:00:00 GMT"),
                new Answer(200, second, true),
                Answer.ok(second, "Link", "</first>; rel=prev, </old/3>; title=x; rel=\"next last\""));
        serve("/old/3", new Answer(302, "", false, "Location", "../new/3"));
        serve("/new/3", Answer.ok("{'data': {'items': [" + sale("d") + "]}}"));
        TestProject.Outcome whole = project.succeed("run", "-v", "--json");
        assertThat(whole.out()).contains("\"new\":4,\"repeats\":0");
        assertThat(project.sql("SELECT string_agg(id, '' ORDER BY id), max(total) FROM events.sales"))
                .containsExactly("abcd,12345678901234567890.10");
        assertThat(project.succeed("run", "--json").json().get("manifest"))
                .isEqualTo(whole.json().get("manifest"));
        Leaks.assertNone(project, TOKEN, down, whole);
    }

    @Test
    void halfAnEmojiIsRejectedAndNotJoinedToWhatFollows() throws IOException {
        define("/sales", "");
        serve(
                "/sales",
                Answer.ok("[" + sale("a\\ud83d\\ude00") + "," + sale("b\\ud83dc") + "," + sale("d\\ud83d") + "]"));
        project.write("subak.yml", Files.readString(project.folder.resolve("subak.yml")) + "    max_rejected: 2\n");
        project.succeed("run");
        assertThat(project.sql("SELECT id FROM events.sales")).containsExactly("a😀");
        assertThat(project.succeed("rejects", "sales", "--format", "csv").out().lines())
                .hasSize(3);
    }

    @Test
    void eachDayIsPulledAndARunWithNoDatesCatchesUp() {
        define("/{date}?after={next}", ", records: rows, next: cursor");
        serve("/2026-12-28?after=", Answer.ok("{'rows': [" + sale("a") + "], 'cursor': 'x/y'}"));
        serve("/2026-12-28?after=x%2Fy", new Answer(204, "", false));
        serve("/2026-12-29?after=", Answer.ok("{'rows': [" + sale("b") + "]}"));
        serve("/2026-12-30?after=", Answer.ok("{'rows': null}"));
        serve("/2026-12-31?after=", Answer.ok("{'rows': [" + sale("c") + "]}"));
        project.succeed("extract", "--from", "2026-12-28", "--to", "2026-12-29");
        asked.clear();
        project.succeed("run");
        assertThat(asked).containsExactly("/2026-12-29?after=", "/2026-12-30?after=", "/2026-12-31?after=");
        assertThat(project.sql("SELECT id FROM events.sales ORDER BY id")).containsExactly("a", "b", "c");
        project.succeed("retract", "sales", "http/2026-12-31");
        project.succeed("run");
        assertThat(project.sql("SELECT id FROM events.sales ORDER BY id")).containsExactly("a", "b");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '"',
            value = {
                "200 | {'rows': [], 'link': 'SAME_HOST_OVER_TLS/2'} | 65 | is not followed",
                "200 | {'rows': [], 'link': '/sales'} | 65 | is an earlier page again",
                "200 | {'rows': [], 'has_more': true} | 65 | set next",
                "200 | {'result': {'sales': []}} | 65 | one of 'result.sales'",
                "200 | <html>Sign in</html> | 65 | is not JSON",
                "200 | DEEP | 65 | passes a limit",
                "401 | | 2 | check the credentials",
                "429 | | 75 | asking to wait 3600 s"
            })
    void aReplyThatCannotBeTakenIsNamed(int status, String body, int exit, String message) {
        define("/sales", ", records: rows, next: link");
        String text = Objects.toString(body, "")
                .replace("SAME_HOST_OVER_TLS", project.variables.get("API").replace("http", "https"))
                .replace("DEEP", "[".repeat(200));
        serve(
                "/sales",
                status == 429
                        ? new Answer(status, text, false, "Retry-After", "3600")
                        : new Answer(status, text, false));
        TestProject.Outcome outcome = project.run("extract");
        assertThat(outcome.exit()).as(outcome.said()).isEqualTo(exit);
        assertThat(outcome.err()).contains(message);
        assertThat(asked).hasSize(1);
    }

    private static String sale(String id) {
        return "{'id': '" + id + "', 'sold': '2026-03-01', 'total': 12345678901234567890.10, 'self': '/?key=" + TOKEN
                + "'}";
    }

    private void define(String path, String more) {
        project.write("subak.yml", """
                name: shop
                sources:
                  sales:
                    http: {url: "${API}%s", headers: {Authorization: "Bearer ${TOKEN}"}%s}
                    columns: {id: string, sold: date, total: "decimal(30,2)"}
                    key: id
                    time: sold
                """.formatted(path, more));
    }

    private void serve(String path, Answer... inTurn) {
        answers.put(path, new ArrayDeque<>(List.of(inTurn)));
    }

    private void answer(HttpExchange exchange) throws IOException {
        asked.add(exchange.getRequestURI().toString());
        Deque<Answer> inTurn = answers.get(exchange.getRequestURI().toString());
        if (inTurn == null
                || !("Bearer " + TOKEN).equals(exchange.getRequestHeaders().getFirst("Authorization"))) {
            inTurn = new ArrayDeque<>(List.of(new Answer(404, "", false)));
        }
        Answer answer = inTurn.size() > 1 ? inTurn.removeFirst() : inTurn.getFirst();
        for (int header = 0; header < answer.headers().size(); header += 2) {
            exchange.getResponseHeaders()
                    .add(answer.headers().get(header), answer.headers().get(header + 1));
        }
        byte[] body = answer.body().replace('\'', '"').getBytes(UTF_8);
        try (exchange) {
            exchange.sendResponseHeaders(answer.status(), body.length == 0 ? -1 : body.length);
            if (body.length > 0) {
                exchange.getResponseBody().write(body, 0, answer.cut() ? body.length * 2 / 3 : body.length);
                exchange.getResponseBody().flush();
            }
        }
    }
}
