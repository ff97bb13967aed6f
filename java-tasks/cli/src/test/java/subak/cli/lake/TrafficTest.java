package subak.cli.lake;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import subak.cli.TestProject;
import subak.core.lake.Layout;
import subak.core.lake.Table;
import subak.core.store.Store;

/** What workers that start with nothing on their disks ask of S3. */
@Tag("s3")
class TrafficTest {
    private static final LocalDate TODAY = LocalDate.parse("2020-03-01");

    @TempDir
    Path folder;

    @Test
    void eachShardReadsItsShareOfTheEvents() {
        TestProject shop = Shop.onS3(Shop.in(folder));
        Random random = new Random(1);
        shop.write(
                        "subak.yml",
                        Shop.PROJECT.replace("    key: id\n", "    key: id\n    shards: {by: customer, count: 4}\n"))
                .write(
                        "inbox/1.csv",
                        IntStream.range(0, 40_000)
                                .mapToObj(id -> id + ",c" + random.nextInt(5000) + "," + TODAY.minusDays(id % 2) + ","
                                        + random.nextInt(1000) + "\n")
                                .collect(joining("", Shop.HEADER, "")));
        List.of("extract", "merge-partition").forEach(shop::succeed);
        long whole = shop.list(Layout.DATA + "/events").stream()
                .mapToLong(Store.Entry::bytes)
                .sum();

        for (int shard = 0; shard < 4; shard++) {
            long read = traffic(shop, "compute-features", "--shard", Integer.toString(shard)).stream()
                    .filter(exchange -> exchange.line().matches("GET .*/data/(events|batches|deliveries)/.*"))
                    .mapToLong(Proxy.Exchange::replyBytes)
                    .sum();
            assertThat((double) read / whole).isBetween(0.22, 0.28);
        }
    }

    /** Opening a lake reads the commits since its last checkpoint, which are fewer than 50 however old it is. */
    @Test
    void aUsualDayAsksNoMoreOfAnOlderLake() throws InterruptedException {
        TestProject young = withHistory(8);
        TestProject old = withHistory(Integer.getInteger("days", 40));
        // A file that has only just arrived is read again by the next run, in case it changed within its second.
        Thread.sleep(2100);
        assertThat(usualDay(old).size()).isLessThanOrEqualTo(usualDay(young).size() + 2);
    }

    private TestProject withHistory(int days) {
        TestProject shop = Shop.onS3(Shop.open(folder.resolve(days + " days")));
        shop.variables.put("INBOX", Seaweed.newLocation());
        shop.write("subak.yml", Shop.PROJECT.replace("windows: 2d", "windows: [2d, all]"));
        deliver(shop, IntStream.rangeClosed(1, days).mapToObj(TODAY::minusDays).toList());
        return shop;
    }

    private List<String> usualDay(TestProject shop) {
        shop.succeed("run");
        deliver(shop, List.of(TODAY));
        String day = TODAY.toString();
        List<Proxy.Exchange> all = new ArrayList<>(traffic(shop, "extract", "--date", day));
        all.addAll(traffic(shop, "merge-partition"));
        Stream.of("compute-features", "validate", "publish-manifest")
                .forEach(task -> all.addAll(traffic(shop, task, "--date", day)));
        assertThat(Shop.head(shop).rows(Table.SNAPSHOTS, "customer")).containsKey(TODAY);
        return all.stream()
                .map(Proxy.Exchange::line)
                .filter(line -> !line.matches("GET [^?]*/(manifests|checkpoints)/.*"))
                .toList();
    }

    private void deliver(TestProject shop, List<LocalDate> days) {
        try (Store inbox = Store.open(shop.variables.get("INBOX"), folder, shop.variables)) {
            days.forEach(
                    day -> inbox.replace(day + ".csv", (Shop.HEADER + day + ",ana," + day + ",1\n").getBytes(UTF_8)));
        }
    }

    private static List<Proxy.Exchange> traffic(TestProject shop, String... command) {
        try (Proxy proxy = new Proxy(request -> Proxy.Treatment.PASS)) {
            shop.variables.putAll(proxy.variables());
            shop.succeed(command);
            shop.variables.putAll(Seaweed.variables());
            return proxy.exchanges;
        }
    }
}
