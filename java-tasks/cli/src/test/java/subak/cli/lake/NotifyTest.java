package subak.cli.lake;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import subak.cli.TestProject;
import subak.core.Io;
import subak.core.Json;
import subak.core.lake.Layout;
import subak.core.store.Store;
import tools.jackson.databind.JsonNode;

class NotifyTest {
    private static final String TOKEN = "t0ps3cret";
    private static final String PROJECT = """
            name: shop
            sources:
              sales: {files: inbox/*.csv, columns: {buyer: string, at: date, amount: int}, time: at}
            feature_sets:
              buyers:
                source: sales
                entity: [buyer]
                features: {spend: {agg: sum, of: amount, windows: [1d]}}
                checks: [{min: 0, column: spend_1d}]
            """;

    private final List<JsonNode> received = new CopyOnWriteArrayList<>();
    private final AtomicInteger status = new AtomicInteger(200);
    private HttpServer receiver;
    private TestProject project;
    private int files;

    @BeforeEach
    void start(@TempDir Path folder) throws IOException {
        listen(0);
        project = new TestProject(folder);
        project.variables.put(
                "HOOK", "http://127.0.0.1:" + receiver.getAddress().getPort() + "/" + TOKEN);
        notifyOn("published, restated, failed");
    }

    @AfterEach
    void stop() {
        receiver.stop(0);
    }

    @Test
    void aPublicationIsAnnouncedOnceWithItsManifest() {
        deliver("ana,2026-05-01,1");
        JsonNode result = project.succeed("run", "--json").json();
        project.succeed("run");

        assertThat(received).hasSize(1);
        assertThat(received.get(0).get("manifest")).isEqualTo(result.get("manifest"));
        assertThat(received.get(0).get("published")).isEqualTo(result.get("published"));
        assertThat(texts()).containsExactly("shop: buyers published 2026-05-01 (1 row) in manifest 3");
    }

    @Test
    void statusTellsOfStaleSnapshotsAndOfAQuietSource() {
        notifyOn("stale");
        deliver("ana,2026-05-01,1");
        project.succeed("run");
        project.succeed("status");
        deliver("ana,2026-05-01,2");
        project.succeed("extract");
        project.succeed("merge-partition");
        project.succeed("status");
        project.succeed("run");
        Path file = project.folder.resolve("subak.yml");
        project.write(
                "subak.yml",
                Io.get(() -> Files.readString(file)).replace("time: at", "time: at, freshness: {error_after: 3d}"));

        assertThat(project.run("status").exit()).isEqualTo(65);
        assertThat(texts())
                .containsExactly(
                        "shop: buyers: 1 stale snapshot: 2026-05-01",
                        "shop: sales: its newest event is 245d 12h old, and error_after is 3d; check the feed");
        assertThat(received).map(post -> post.get("health").asString()).containsExactly("warn", "error");
    }

    @Test
    void aQuietSourceIsPostedWhenItBeginsOrWorsensAndThenDaily() {
        project.write(
                "subak.yml",
                PROJECT.replace("time: at", "time: at, freshness: {warn_after: 1d, error_after: 3d}")
                        + "notify: {url: \"${HOOK}\", on: stale}\n");
        deliver("ana,2026-05-01,1");
        project.succeed("run");
        status.set(503);
        assertThat(postsOfStatusAt("05-02T01")).isZero();
        status.set(200);
        assertThat(Stream.of("05-02T02", "05-02T03", "05-03T01", "05-03T02", "05-03T23", "05-04T01", "05-04T02")
                        .map(this::postsOfStatusAt))
                .containsExactly(1, 0, 0, 1, 0, 1, 0);
        deliver("ana,2026-05-04,1");
        project.succeed("run");
        assertThat(Stream.of("05-04T03", "05-05T01").map(this::postsOfStatusAt)).containsExactly(0, 1);
    }

    @Test
    void aLakeThatIsOutOfReachIsPostedAsAFailure() {
        project.wrapStore = store -> new ForwardingStore(store) {
            @Override
            <T> T around(String operation, String path, Supplier<T> effect) {
                throw new UncheckedIOException(new IOException("down"));
            }
        };

        assertThat(project.run("extract").exit()).isEqualTo(75);
        assertThat(texts()).containsExactly("shop: a task could not start: cannot read or write: down");
    }

    @Test
    void aNewWebhookHearsNoHistoryAndOnlyWhatItAskedFor() {
        project.write("subak.yml", PROJECT);
        deliver("ana,2026-05-01,1");
        project.succeed("run");
        deliver("ana,2026-05-01,2");
        project.succeed("run");
        notifyOn("restated");
        project.succeed("run");
        deliver("ana,2026-05-02,1");
        project.succeed("run");
        deliver("ana,2026-05-02,2\nana,2026-05-03,1");
        project.succeed("run");

        assertThat(texts()).containsExactly("shop: buyers restated 2026-05-02 (1 entity changed) in manifest 12");
    }

    @Test
    void aReceiverThatWasDownGetsEverythingLaterInOrder() throws IOException {
        int port = receiver.getAddress().getPort();
        status.set(503);
        deliver("ana,2026-05-01,1");
        String refused = project.succeed("run", "-v").said();
        receiver.stop(0);
        deliver("ana,2026-05-02,1");
        String unreachable = project.succeed("run", "-v").said();
        listen(port);
        status.set(204);
        JsonNode result = project.succeed("run", "--json").json();

        assertThat(refused).contains("status 503").doesNotContain(TOKEN);
        assertThat(unreachable).contains("did not answer").doesNotContain(TOKEN);
        assertThat(received).map(post -> post.get("manifest").asInt()).containsExactly(3, 6);
        assertThat(result.get("manifest").asInt()).isEqualTo(6);
        assertThat(result.get("published")).isEmpty();
        try (Store store = project.store()) {
            assertThat(store.list("_subak"))
                    .noneMatch(file ->
                            (file.path() + new String(store.read(file.path()).orElseThrow(), UTF_8)).contains(TOKEN));
        }
    }

    /** Nothing reaches the store after the kill, as if the process had gone. */
    @Test
    void aTaskKilledAtAnyStepIsAnnouncedAndReportedByItsRetry(@TempDir Path copies) throws IOException {
        String day = "2026-05-01";
        deliver("ana," + day + ",1");
        Stream.of("extract", "merge-partition", "compute-features", "validate").forEach(project::succeed);
        TestProject validated = project;
        for (int step = 0; ; step++) {
            project = copy(validated, copies.resolve("step-" + step));
            received.clear();
            AtomicInteger writesLeft = new AtomicInteger(step);
            project.wrapStore = store -> new ForwardingStore(store) {
                @Override
                <T> T around(String operation, String path, Supplier<T> effect) {
                    boolean writes =
                            Set.of("create", "replace", "link", "delete").contains(operation);
                    if (writesLeft.addAndGet(writes ? -1 : 0) < 0) {
                        throw new UncheckedIOException(new IOException("killed"));
                    }
                    return effect.get();
                }
            };
            TestProject.Outcome killed = project.run("publish-manifest", "--json");
            project.wrapStore = UnaryOperator.identity();
            TestProject.Outcome retried = project.succeed("publish-manifest", "--json");

            assertThat((killed.exit() == 0 ? killed : retried)
                            .json()
                            .get("published")
                            .findValuesAsString("date"))
                    .as("step %d", step)
                    .contains(day);
            assertThat(texts()).as("step %d", step).anyMatch(text -> text.contains("published " + day));
            if (writesLeft.get() >= 0) {
                assertThat(step).isGreaterThan(8);
                return;
            }
        }
    }

    @Test
    void aRivalLeavesAPublicationToTheTaskThatMadeIt() {
        List<List<String>> rivals = new ArrayList<>();
        publishWhile(() -> rivals.add(reported("2026-05-02")));

        assertThat(rivals).containsExactly(List.of());
    }

    @Test
    void aTwinThatStartedBeforeTheCommitIsNoRetry() {
        publishWhile(() -> {
            project.clock = Clock.offset(project.clock, Duration.ofMillis(-5));
            assertThat(reported("2026-05-01")).isEmpty();
        });
    }

    @Test
    void aPublicationThatItsTaskNeverReportsIsTakenOverLater() {
        publishWhile(() -> {
            project.clock = Clock.offset(project.clock, Duration.ofMinutes(11));
            assertThat(reported("2026-05-02")).containsExactly("2026-05-01");
            assertThat(reported("2026-05-02")).isEmpty();
        });
    }

    /** Runs the rival between the first day's commit and its report. */
    private void publishWhile(Runnable rival) {
        deliver("ana,2026-05-01,1");
        project.succeed("run", "--date", "2026-05-02");
        Stream.of("compute-features", "validate").forEach(task -> project.succeed(task, "--date", "2026-05-01"));
        AtomicBoolean waiting = new AtomicBoolean(true);
        project.wrapStore = store -> new ForwardingStore(store) {
            @Override
            <T> T around(String operation, String path, Supplier<T> effect) {
                T result = effect.get();
                if (operation.equals("create") && path.startsWith(Layout.MANIFESTS) && waiting.getAndSet(false)) {
                    rival.run();
                }
                return result;
            }
        };
        assertThat(reported("2026-05-01")).containsExactly("2026-05-01");
        assertThat(waiting).isFalse();
        assertThat(reported("2026-05-01")).isEmpty();
    }

    private List<String> reported(String day) {
        return project.succeed("publish-manifest", "--date", day, "--json")
                .json()
                .get("published")
                .findValuesAsString("date");
    }

    @Test
    void aFailureIsPostedOnOneLineThatCallsNobody() {
        deliver("<!channel> @all,2026-05-01,-1");

        assertThat(project.run("run").exit()).isEqualTo(65);
        assertThat(received).hasSize(1);
        assertThat(received.get(0).get("event").asString()).isEqualTo("failed");
        assertThat(received.get(0).get("exit").asInt()).isEqualTo(65);
        assertThat(texts().get(0))
                .startsWith("shop: validate buyers failed:")
                .contains("min of spend_1d")
                .doesNotContain("\n", "<!channel>", "@all");
    }

    @Test
    void aWebhookWithNoUsableAddressStopsNothingAndLosesNothing() {
        String url = project.variables.remove("HOOK");
        deliver("ana,2026-05-01,1");
        assertThat(project.succeed("run").err()).contains("HOOK is not set");
        project.variables.put("HOOK", "not a url " + TOKEN);
        assertThat(project.succeed("run").err())
                .contains("no http or https address")
                .doesNotContain(TOKEN);
        project.variables.put("HOOK", url);
        project.succeed("run");

        assertThat(received).hasSize(1);
    }

    private static TestProject copy(TestProject original, Path folder) throws IOException {
        try (Stream<Path> tree = Files.walk(original.folder)) {
            for (Path path : tree.toList()) {
                Files.copy(path, folder.resolve(original.folder.relativize(path)));
            }
        }
        TestProject copy = new TestProject(folder);
        copy.variables.putAll(original.variables);
        return copy;
    }

    private void listen(int port) throws IOException {
        receiver = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), port), 0);
        receiver.createContext("/" + TOKEN, exchange -> {
            JsonNode body = Json.MAPPER.readTree(exchange.getRequestBody());
            if (status.get() < 300) {
                received.add(body);
            }
            exchange.sendResponseHeaders(status.get(), -1);
            exchange.close();
        });
        receiver.start();
    }

    private int postsOfStatusAt(String hour) {
        received.clear();
        project.clock = Clock.fixed(Instant.parse("2026-" + hour + ":00:00Z"), ZoneOffset.UTC);
        project.run("status");
        return received.size();
    }

    private void notifyOn(String events) {
        project.write("subak.yml", PROJECT + "notify: [{url: \"${HOOK}\", on: [" + events + "]}]\n");
    }

    private void deliver(String rows) {
        project.write("inbox/" + ++files + ".csv", "buyer,at,amount\n" + rows + "\n");
    }

    private List<String> texts() {
        return received.stream().map(post -> post.get("text").asString()).toList();
    }
}
