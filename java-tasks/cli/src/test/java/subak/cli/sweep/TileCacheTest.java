package subak.cli.sweep;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.lang.reflect.Proxy;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.Collections;
import java.util.Random;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.regex.Pattern;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import subak.cli.TestProject;
import subak.core.store.Store;

/** Night after night, the cache of tiles spares reading old days, and changes no value. */
class TileCacheTest {
    private static final LocalDate START = LocalDate.parse("2026-01-01");
    private static final String PROJECT = """
            name: nightly
            sources:
              sales:
                files: inbox/*.csv
                columns: {buyer: string, at: date, amount: double, item: string}
                time: at
            feature_sets:
              buyer:
                source: sales
                entity: buyer
                features:
                  spend: {agg: sum, of: amount, windows: [2d, %1$s]}
                  whole: {agg: sum, of: "(amount * 4e18)::DECIMAL(38,0)", windows: %1$s}
                  least: {agg: min, of: amount, where: amount > 0.5, windows: [2d, %1$s]}
                  idle: {agg: days_since_last, windows: [2d, %1$s]}
                  best: {agg: top_k, k: 2, of: amount, windows: %1$s}
                  kinds: {agg: count_distinct, of: item, windows: %1$s}
                  spread: {agg: stddev, of: amount, windows: %1$s}
                  middle: {agg: median, of: amount, windows: %1$s}
                  days: {agg: active_days, windows: %1$s}
                  most: {agg: max, of: item, windows: %1$s}
                  latest: {agg: last_k, k: 2, of: item, windows: %1$s}
            """;

    /** With little memory, the buyers are taken in ranges, and each range has a file. */
    @ParameterizedTest
    @CsvSource({"all, 1g", "60d, 1g", "all, 0.1m", "60d, 0.1m"})
    void nightsEqualAFreshComputation(String window, String memory, @TempDir Path folder) throws IOException {
        Random random = new Random(5);
        TestProject project = new TestProject(folder).write("subak.yml", PROJECT.formatted(window));
        SortedSet<String> daysRead = Collections.synchronizedSortedSet(new TreeSet<>());
        project.wrapStore = store -> recordingEventDays(store, daysRead);
        Path cache = folder.resolve("lake/_subak/cache/tiles/buyer.0.0");
        project.write("inbox/0.csv", events(random, 0, 80));
        for (int night = 1, day = 80; night <= 9; night++, day += 6) {
            // Each file reaches three days back into the last; one reaches past the cache's start, and one into
            // history.
            project.write(
                    "inbox/" + night + ".csv", events(random, night == 5 ? 30 : night == 3 ? day - 25 : day - 8, day));
            if (night == 7) {
                byte[] bytes = Files.readAllBytes(cache);
                bytes[bytes.length - 20] ^= 1;
                Files.write(cache, bytes);
            }
            daysRead.clear();
            project.succeed("run", "--date", START.plusDays(day).toString(), "--memory", memory);
            if (night == 2 || night == 9) {
                assertThat(daysRead.first())
                        .isGreaterThan(START.plusDays(day - 30L).toString());
            }
        }
        assertThat(Files.exists(cache.resolveSibling("buyer.0.1"))).isEqualTo(!memory.equals("1g"));
        project.succeed("verify", "--recompute");
    }

    private static String events(Random random, int firstDay, int lastDay) {
        StringBuilder csv = new StringBuilder("buyer,at,amount,item\n");
        for (int row = 0; row < 3 * (lastDay - firstDay + 1); row++) {
            int day = firstDay + random.nextInt(lastDay - firstDay + 1);
            // Buyers come and go, so that some have only history and some have none.
            csv.append("the buyer called " + (day / 20 + random.nextInt(3)) + "," + START.plusDays(day) + ","
                    + random.nextDouble() + ",an item called " + random.nextInt(50) + "\n");
        }
        return csv.toString();
    }

    private static Store recordingEventDays(Store store, Set<String> days) {
        return (Store) Proxy.newProxyInstance(
                Store.class.getClassLoader(), new Class<?>[] {Store.class}, (proxy, method, arguments) -> {
                    if (method.getName().equals("local")) {
                        Pattern.compile("event_date=([-\\d]+)")
                                .matcher(arguments[0].toString())
                                .results()
                                .forEach(day -> days.add(day.group(1)));
                    }
                    return method.invoke(store, arguments);
                });
    }
}
