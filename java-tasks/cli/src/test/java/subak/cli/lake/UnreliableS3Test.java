package subak.cli.lake;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import subak.cli.TestProject;
import subak.cli.lake.Proxy.Treatment;
import subak.core.Parallel;
import subak.core.lake.Lake;
import subak.core.lake.Manifest;
import subak.core.lake.Table;
import subak.core.store.Store;

/** Subak behind a {@link Proxy} that loses and refuses requests. */
@Tag("s3")
class UnreliableS3Test {
    private static final List<Treatment> MISHAPS =
            List.copyOf(EnumSet.range(Treatment.DROP_REQUEST, Treatment.CARRY_OUT_AND_ANSWER_500));

    @TempDir
    Path folder;

    private final String location = Seaweed.newLocation();

    @ParameterizedTest
    @EnumSource(
            names = {"DROP_REQUEST", "DROP_REPLY", "ANSWER_409", "ANSWER_500", "ANSWER_503", "CARRY_OUT_AND_ANSWER_500"
            })
    void aCommitIsMadeOnceWhetherOrNotARivalComesBetween(Treatment mishap) {
        AtomicInteger writes = new AtomicInteger();
        AtomicBoolean rivalIsDue = new AtomicBoolean();
        try (Store direct = open(Seaweed.variables());
                Proxy proxy = new Proxy(request -> {
                    if (!request.line().matches("PUT .*/manifests/.*") || writes.getAndIncrement() > 0) {
                        return Treatment.PASS;
                    }
                    if (rivalIsDue.get()) {
                        Lakes.count(new Lake(direct, Clock.systemUTC()), "rival");
                    }
                    return mishap;
                });
                Store store = open(proxy.variables())) {
            Lake lake = new Lake(store, Clock.systemUTC());
            assertThat(Lakes.count(lake, "own").number()).isEqualTo(1);
            writes.set(0);
            rivalIsDue.set(true);
            assertThat(Lakes.count(lake, "own").number()).isEqualTo(3);

            Manifest head = new Lake(direct, Clock.systemUTC()).head();
            assertThat(head.rows(Table.RETRACTIONS, "own")).hasSize(2);
            assertThat(head.rows(Table.RETRACTIONS, "rival")).hasSize(1);
        }
    }

    @Test
    void racingWritersLoseAndDoubleNothing() {
        int each = Integer.getInteger("commits", 4);
        try (Proxy proxy = new Proxy(atRandom(8))) {
            Parallel.forEach(4, StoreContract.numbers(4), writer -> {
                try (Store store = open(proxy.variables())) {
                    Lake lake = new Lake(store, Clock.systemUTC());
                    StoreContract.numbers(each).forEach(step -> Lakes.count(lake, "writer " + writer));
                }
            });
            assertThat(proxy.exchanges).anyMatch(exchange -> exchange.treatment() != Treatment.PASS);
        }
        try (Store store = open(Seaweed.variables())) {
            Manifest head = new Lake(store, Clock.systemUTC()).head();
            assertThat(head.number()).isEqualTo(4L * each);
            head.names(Table.RETRACTIONS)
                    .forEach(writer ->
                            assertThat(head.rows(Table.RETRACTIONS, writer)).hasSize(each));
        }
    }

    @Test
    void thePipelineGivesWhatItGivesInAFolder() {
        TestProject shop = Shop.onS3(Shop.in(folder.resolve("s3")));
        try (Proxy proxy = new Proxy(atRandom(15))) {
            shop.variables.putAll(proxy.variables());
            shop.succeed("run");
            shop.variables.putAll(proxy.variables());
            shop.write("inbox/2.csv", Shop.LATE).succeed("run");
        }
        shop.variables.putAll(Seaweed.variables());
        TestProject inFolder = Shop.restated(folder.resolve("folder"));
        assertThat(Shop.view(shop)).isEqualTo(Shop.view(inFolder));
        assertThat(Shop.head(shop).number()).isEqualTo(Shop.head(inFolder).number());
    }

    @Test
    void aListingOrADownloadThatIsCutShortIsAskedForAgain() {
        Set<String> seen = ConcurrentHashMap.newKeySet();
        try (Proxy proxy = new Proxy(request ->
                        seen.add(request.line() + request.header("range")) ? Treatment.CUT_REPLY : Treatment.PASS);
                Store store = open(proxy.variables())) {
            store.replace("inbox/a.csv", "0123456789".getBytes(UTF_8));
            assertThat(store.list("inbox")).hasSize(1);
            assertThat(store.read("inbox/a.csv").orElseThrow()).hasSize(10);
            assertThat(store.local("inbox/a.csv")).hasContent("0123456789");
        }
    }

    @Test
    void anUploadInPartsSurvivesTheLossOfItsLastReply() throws IOException {
        AtomicBoolean dropped = new AtomicBoolean();
        try (Proxy proxy = new Proxy(request -> request.line().matches("POST .*uploadId.*") && !dropped.getAndSet(true)
                        ? Treatment.DROP_REPLY
                        : Treatment.PASS);
                Store store = open(proxy.variables())) {
            store.upload("large", Files.write(folder.resolve("large"), new byte[17_000_000]));
            assertThat(dropped).isTrue();
            assertThat(store.stat("large").orElseThrow().bytes()).isEqualTo(17_000_000);
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"ANSWER_200", "ANSWER_501"})
    void aStoreWithoutConditionalWritesIsRefusedBeforeAnythingIsWritten(Treatment answer) {
        TestProject shop = Shop.onS3(Shop.in(folder));
        try (Proxy proxy = new Proxy(request -> request.isConditionalWrite() ? answer : Treatment.PASS)) {
            shop.variables.putAll(proxy.variables());
            TestProject.Outcome outcome = shop.run("run");
            assertThat(outcome.exit()).as(outcome.said()).isEqualTo(2);
            assertThat(outcome.err()).contains("does not honour If-None-Match");
            assertThat(shop.list("")).isEmpty();
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"DROP_REQUEST", "ANSWER_503"})
    void anOutageAsksForARetryAndShowsNoSecret(Treatment outage) {
        TestProject shop = Shop.onS3(Shop.in(folder));
        try (Proxy proxy = new Proxy(request -> outage)) {
            shop.variables.putAll(proxy.variables());
            shop.variables.put("AWS_MAX_ATTEMPTS", "1");
            TestProject.Outcome outcome = shop.run("run", "--verbose");
            assertThat(outcome.exit()).as(outcome.said()).isEqualTo(75);
            assertThat(outcome.said()).contains(shop.lake, "127.0.0.1").doesNotContain(Seaweed.SECRET, "\tat ");
        }
    }

    /** Spoils one request in so many. Only conditional writes can conflict. */
    private static Function<Proxy.Request, Treatment> atRandom(int oneIn) {
        Random random = new Random(oneIn);
        return request -> {
            Treatment mishap = MISHAPS.get(random.nextInt(MISHAPS.size()));
            boolean possible = mishap != Treatment.ANSWER_409 || request.isConditionalWrite();
            return possible && random.nextInt(oneIn) == 0 ? mishap : Treatment.PASS;
        };
    }

    private Store open(Map<String, String> variables) {
        return Store.open(location, folder, variables);
    }
}
