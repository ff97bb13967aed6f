package subak.cli.lake;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Clock;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import subak.core.Digest;
import subak.core.Parallel;
import subak.core.lake.Lake;
import subak.core.lake.Layout;
import subak.core.lake.Manifest;
import subak.core.lake.Table;
import subak.core.store.Store;

/** What every {@link Store} must do. */
abstract class StoreContract {
    static final String DATA = Layout.DATA + "/events/orders/unit=a%20b%2Bc/event_date=2026-11-02/";

    @TempDir
    Path folder;

    Store store;

    /** Opens this test's location, as another process would. */
    abstract Store open();

    @BeforeEach
    void openStore() {
        store = open();
    }

    @AfterEach
    void closeStore() {
        store.close();
    }

    @Test
    void anEmptyStoreHasNothing() {
        assertThat(store.read("a/b")).isEmpty();
        assertThat(store.stat("a/b")).isEmpty();
        assertThat(store.list("a")).isEmpty();
        assertThat(store.list("")).isEmpty();
        assertThatThrownBy(() -> store.read("a/b", 0, 1)).hasCauseInstanceOf(NoSuchFileException.class);
        assertThatThrownBy(() -> store.link("a/b", "c")).hasCauseInstanceOf(NoSuchFileException.class);
        store.delete("a/b");
    }

    @Test
    void createKeepsTheFirstBytes() {
        assertThat(store.create("a/b", bytes("first"))).isTrue();
        assertThat(store.create("a/b", bytes("second"))).isFalse();
        assertThat(store.create("a/b", bytes("first"))).isFalse();
        assertThat(text("a/b")).isEqualTo("first");
    }

    @Test
    void ofRivalsExactlyOneCreates() {
        // All at once, since a server may let each rival wait a second for its lock.
        Parallel.forEach(10, numbers(10), race -> {
            String path = "races/" + race;
            List<Boolean> won = Parallel.map(6, numbers(6), rival -> store.create(path, bytes("rival " + rival)));
            assertThat(won).containsOnlyOnce(true);
            assertThat(text(path)).isEqualTo("rival " + won.indexOf(true));
        });
    }

    @Test
    void aReplacedFileIsSeenWhole() {
        store.replace("work/a", bytes("0".repeat(5000)));
        Parallel.forEach(4, numbers(40), step -> {
            store.replace("work/a", bytes(Integer.toString(step % 10).repeat(5000)));
            assertThat(text("work/a").chars().distinct()).hasSize(1);
        });
        assertThat(text("work/a")).hasSize(5000);
    }

    @ParameterizedTest
    @CsvSource({"0, 3, abc", "2, 2, cd", "4, 10, ef", "6, 1, ''", "9, 1, ''", "1, 0, ''"})
    void readsAPart(long offset, int length, String expected) {
        store.create("a", bytes("abcdef"));
        assertThat(store.read("a", offset, length)).isEqualTo(bytes(expected));
    }

    @Test
    void listsAFolderInOrderAndNotItsNamesakes() {
        List.of("runs/2/b", "runs/1/b", "runs/1/a", "runs/3", "runs-old/1", "runs2")
                .forEach(path -> store.replace(path, bytes(path)));
        assertThat(paths("runs", "")).containsExactly("runs/1/a", "runs/1/b", "runs/2/b", "runs/3");
        assertThat(paths("runs", "runs/1/a")).containsExactly("runs/1/b", "runs/2/b", "runs/3");
        assertThat(paths("runs", "runs/2/a")).containsExactly("runs/2/b", "runs/3");
        assertThat(paths("runs", "runs/0/z")).hasSize(4);
        assertThat(paths("runs", "runs/3")).isEmpty();
        assertThat(store.list("runs/2")).containsExactly(store.stat("runs/2/b").orElseThrow());
    }

    @Test
    void listsMoreThanAPage() {
        List<String> all = numbers(1100).stream()
                .map(number -> Layout.manifest(number + 1))
                .toList();
        Parallel.forEach(8, all, path -> store.replace(path, new byte[1]));
        assertThat(paths(Layout.MANIFESTS, "")).isEqualTo(all);
        assertThat(paths(Layout.MANIFESTS, Layout.manifest(50))).isEqualTo(all.subList(50, 1100));
    }

    @ParameterizedTest
    @ValueSource(strings = {"in box/a b+c.csv", "unit=a%2Fb/100%.csv", "kolam/é 日本.csv", "a/b?c#d&e=[f]'.csv"})
    void namesStayAsTheyAre(String path) throws IOException {
        upload(path, bytes("rows"));
        store.link(path, "shown/" + path);
        assertThat(paths("shown", "")).containsExactly("shown/" + path);
        assertThat(store.local("shown/" + path)).hasContent("rows");
        assertThat(store.location(path)).endsWith("/" + path);
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 1, 35_000_000})
    void anUploadReachesAnotherProcessAndTheView(int size) throws IOException {
        byte[] content = new byte[size];
        new Random(size).nextBytes(content);
        Path given = upload(DATA + "a.parquet", content);
        store.link(DATA + "a.parquet", "events/part-0.parquet");

        assertThat(given).doesNotExist();
        try (Store other = open()) {
            assertThat(other.local(List.of(DATA + "a.parquet", "events/part-0.parquet")))
                    .map(Digest::ofFile)
                    .containsExactly(Digest.ofBytes(content), Digest.ofBytes(content));
        }
    }

    @Test
    void aLinkIsSwappedAndRemovedWithoutTouchingItsSource() throws IOException {
        upload(DATA + "a", bytes("old"));
        upload(DATA + "b", bytes("new"));
        for (String source : List.of("a", "a", "b")) {
            store.link(DATA + source, "events/day=1/part-0");
        }
        assertThat(text("events/day=1/part-0")).isEqualTo("new");
        store.delete("events/day=1/part-0");
        assertThat(store.list("events")).isEmpty();
        assertThat(text(DATA + "a") + text(DATA + "b")).isEqualTo("oldnew");
    }

    @Test
    void aLocalCopyFollowsAFileThatChanges() {
        store.replace("inbox/a.csv", bytes("one"));
        assertThat(store.local("inbox/a.csv")).hasContent("one").hasExtension("csv");
        store.replace("inbox/a.csv", bytes("two"));
        assertThat(store.local("inbox/a.csv")).hasContent("two");
    }

    @Test
    void racingCommitsAreEachMadeOnce() {
        Parallel.forEach(6, numbers(6), writer -> {
            try (Store own = open()) {
                Lake lake = new Lake(own, Clock.systemUTC());
                numbers(9).forEach(step -> Lakes.count(lake, "writer " + writer));
            }
        });
        Manifest head = new Lake(store, Clock.systemUTC()).head();
        assertThat(head.number()).isEqualTo(54);
        assertThat(head.names(Table.RETRACTIONS))
                .hasSize(6)
                .allSatisfy(writer ->
                        assertThat(head.rows(Table.RETRACTIONS, writer)).hasSize(9));
    }

    Path upload(String path, byte[] content) throws IOException {
        Path file = Files.write(Files.createDirectories(store.scratch()).resolve("upload"), content);
        store.upload(path, file);
        return file;
    }

    String text(String path) {
        return new String(store.read(path).orElseThrow(), UTF_8);
    }

    static byte[] bytes(String text) {
        return text.getBytes(UTF_8);
    }

    static List<Integer> numbers(int count) {
        return IntStream.range(0, count).boxed().toList();
    }

    private List<String> paths(String under, String after) {
        return store.list(under, after).stream().map(Store.Entry::path).toList();
    }
}
