package subak.cli;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.NavigableSet;
import java.util.Random;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import tools.jackson.databind.JsonNode;

/**
 * A random history of late events and missed nights, and labels on and around every instant that matters. The oracle
 * keeps its own diary of what each run showed, and sums events in plain Java.
 */
class TrainingSetPropertyTest {
    private static final ZoneId ZONE = ZoneId.of("America/New_York");
    private static final Duration WAIT = Duration.ofHours(2);

    /** The clocks go forward on 8 March. */
    private static final LocalDate FIRST = LocalDate.of(2026, 3, 4);

    private static final int DAYS = 8;
    private static final String PROJECT = """
            name: shop
            timezone: America/New_York
            sources:
              sales: {files: inbox/*.csv, columns: {id: int, buyer: string, at: timestamp, amount: int}, key: [id], time: at}
            feature_sets:
              buyers:
                source: sales
                entity: [buyer]
                wait: 2h
                features:
                  spend: {agg: sum, of: amount, windows: [2d]}
                  latest: {agg: max, of: 'epoch_us("at")', windows: [2d]}
            """;

    private record Event(String buyer, Instant at, int amount) {}

    private record Label(String buyer, Instant at) {}

    /** What the lake held after one run. */
    private record Night(Instant at, List<Event> events, NavigableSet<LocalDate> days) {}

    private final List<Event> events = new ArrayList<>();
    private final NavigableSet<LocalDate> days = new TreeSet<>();
    private final List<Night> nights = new ArrayList<>();
    private TestProject project;
    private Random random;

    static IntStream seeds() {
        return IntStream.range(0, Integer.getInteger("subak.seeds", 3));
    }

    @ParameterizedTest
    @org.junit.jupiter.params.provider.MethodSource("seeds")
    void bothModesEqualTheOracleAndAManifestNeverChanges(int seed, @TempDir Path folder) {
        project = new TestProject(folder).write("subak.yml", PROJECT);
        random = new Random(seed);
        for (int day = 0; day < DAYS; day++) {
            if (day == 0 || random.nextInt(5) > 0) {
                night(FIRST.plusDays(day));
            }
        }
        project.succeed("pin", "trained");
        List<Label> labels = labels();
        List<String> restated = labels.stream().map(this::restated).toList();
        List<String> asPublished = labels.stream().map(this::asPublished).toList();

        JsonNode result = build("restated");
        assertThat(rows()).isEqualTo(restated);
        assertThat(project.sql("SELECT count(*) FROM 'out.parquet' WHERE buyers__latest_2d >= epoch_us(\"at\")"))
                .containsExactly("0");
        assertThat(result.at("/feature_sets/0/changed_after").asLong())
                .isEqualTo(labels.stream().filter(this::changedAfter).count());
        build("as-published");
        assertThat(rows()).isEqualTo(asPublished);

        project.write(
                "subak.yml",
                PROJECT.replace("agg: sum", "agg: avg")
                        .replace("wait: 2h", "wait: 1h")
                        .replace("America/New_York", "America/Halifax"));
        night(FIRST.plusDays(DAYS + 1));
        build("restated", "--manifest", "trained");
        assertThat(rows()).isEqualTo(restated);
        build("as-published", "--manifest", "trained");
        assertThat(rows()).isEqualTo(asPublished);
    }

    private void night(LocalDate day) {
        StringBuilder file = new StringBuilder("id,buyer,at,amount\n");
        for (int i = 0; i < 6; i++) {
            Instant start = day.minusDays(random.nextInt(3)).atStartOfDay(ZONE).toInstant();
            Event event = new Event(
                    buyer(),
                    start.plusSeconds(random.nextBoolean() ? 0 : random.nextInt(80_000)),
                    1 + random.nextInt(9));
            file.append(events.size() + "," + event.buyer() + "," + event.at() + "," + event.amount() + "\n");
            events.add(event);
        }
        Instant now = closing(day).plusSeconds(random.nextInt(40_000));
        project.clock = Clock.fixed(now, ZoneOffset.UTC);
        project.write("inbox/" + day + ".csv", file.toString()).succeed("run", "--date", day.toString());
        days.add(day);
        nights.add(new Night(now, List.copyOf(events), new TreeSet<>(days)));
    }

    private List<Label> labels() {
        List<Instant> edges = new ArrayList<>(nights.stream().map(Night::at).toList());
        FIRST.minusDays(1)
                .datesUntil(FIRST.plusDays(DAYS + 1))
                .forEach(day -> edges.addAll(List.of(closing(day), closing(day).minus(WAIT))));
        List<Label> labels = IntStream.range(0, 600)
                .mapToObj(i -> new Label(
                        buyer(),
                        edges.get(random.nextInt(edges.size()))
                                .plus(
                                        random.nextInt(3) - 1,
                                        random.nextBoolean() ? ChronoUnit.MICROS : ChronoUnit.HOURS)))
                .toList();
        project.write(
                "labels.csv",
                labels.stream()
                        .map(label -> label.buyer() + "," + label.at())
                        .collect(joining("\n", "buyer,at\n", "\n")));
        return labels;
    }

    private String restated(Label label) {
        LocalDate day = lastClosed(label.at());
        return days.contains(day) ? values(label, day, events) : label.buyer() + ",,";
    }

    private String asPublished(Label label) {
        return nights.stream()
                .filter(night -> !night.at().isAfter(label.at()))
                .reduce((earlier, later) -> later)
                .map(night -> values(label, night.days().last(), night.events()))
                .orElse(label.buyer() + ",,");
    }

    private boolean changedAfter(Label label) {
        LocalDate day = lastClosed(label.at());
        return nights.stream()
                .filter(night -> night.days().contains(day))
                .reduce((earlier, later) -> later.at().isAfter(label.at()) ? earlier : later)
                .filter(night -> !values(label, day, night.events()).equals(restated(label)))
                .isPresent();
    }

    private static String values(Label label, LocalDate day, List<Event> known) {
        List<Event> window = known.stream()
                .filter(event -> event.buyer().equals(label.buyer()))
                .filter(event -> Set.of(day, day.minusDays(1)).contains(LocalDate.ofInstant(event.at(), ZONE)))
                .toList();
        return label.buyer() + "," + window.stream().mapToInt(Event::amount).sum() + ","
                + window.stream()
                        .map(Event::at)
                        .max(Comparator.naturalOrder())
                        .map(at -> at.getEpochSecond() + "000000")
                        .orElse("");
    }

    private static LocalDate lastClosed(Instant time) {
        LocalDate day = FIRST.plusDays(2 * DAYS);
        while (closing(day).isAfter(time)) {
            day = day.minusDays(1);
        }
        return day;
    }

    private static Instant closing(LocalDate day) {
        return day.plusDays(1).atStartOfDay(ZONE).toInstant().plus(WAIT);
    }

    private String buyer() {
        return "b" + random.nextInt(6);
    }

    private JsonNode build(String mode, String... more) {
        String command =
                "training-set --labels labels.csv --time at --feature-set buyers --allow-missing --out out.parquet --json --values "
                        + mode;
        return project.succeed(Stream.concat(Stream.of(command.split(" ")), Stream.of(more))
                        .toArray(String[]::new))
                .json();
    }

    private List<String> rows() {
        return project.sql("SELECT buyer, buyers__spend_2d, buyers__latest_2d FROM 'out.parquet'");
    }
}
