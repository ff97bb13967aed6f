package subak.cli.init;

import static java.util.Objects.requireNonNull;

import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import subak.core.project.Column;
import subak.core.project.DataType;
import subak.core.project.FeatureSet;
import subak.core.project.Format;
import subak.core.project.Place;
import subak.core.project.Source;
import subak.engine.Duck;
import subak.extract.read.FieldNames;
import subak.extract.read.Input;
import subak.extract.read.InputFile;
import subak.extract.read.Sample;
import subak.extract.read.Unreadable;
import subak.extract.read.Workspace;
import subak.extract.type.Flaws;
import subak.extract.type.Tail;
import subak.extract.type.Typing;

/** Finds the types of a sample's fields by trying each as extract would read it. */
final class Study {
    private static final DataType MONEY = DataType.decimal(18, 2);
    private static final Pattern NUMERIC_DATE = Pattern.compile("\\d\\d?([-/.])\\d\\d?\\1(\\d{4}|\\d\\d)(?!\\d)(.*)");
    private static final int MOST_ODD_WORDS = 3;

    private enum Fit {
        FITS,
        AMBIGUOUS,
        FAILS
    }

    final Sample sample;
    final List<Guess> columns = new ArrayList<>();
    /** What the format must state for the columns to be read. */
    final SortedSet<String> nulls = new TreeSet<>();

    @Nullable
    String decimal;

    InputFile file;
    private final Workspace workspace;
    /** Words such as NA, which need no stating among numbers and times, but do in text. */
    private final Set<String> usualNulls = new TreeSet<>();

    Study(Workspace workspace, InputFile given, int mostRows) {
        this.workspace = workspace;
        file = given;
        List<String> header;
        try (Input input = given.open(workspace, List.of())) {
            header = input.fields();
        }
        if (given.type() == Format.Type.CSV
                && header.stream().anyMatch(name -> name.matches("\\d+[-/.:,]\\d+[-/.: T\\d]*|\\d{8,}"))) {
            file = with(
                    IntStream.rangeClosed(1, header.size())
                            .mapToObj(number -> "column_" + number)
                            .toList(),
                    null,
                    Set.of());
        }
        sample = Sample.of(workspace, file, mostRows);
        Set<String> names = new HashSet<>(Set.of(Source.DAY_COLUMN, FeatureSet.DAY_COLUMN, Source.FILE_INDEX));
        for (Sample.Values values : sample.fields()) {
            String stem = Starter.slug(values.field(), "column");
            String name = stem;
            for (int number = 2; !names.add(name); number++) {
                name = stem + "_" + number;
            }
            columns.add(guess(new Guess(name, values, DataType.STRING, null, null)));
        }
        columns.stream()
                .filter(column -> column.type().equals(DataType.STRING))
                .flatMap(column -> column.values().texts().stream())
                .filter(usualNulls::contains)
                .forEach(nulls::add);
    }

    /** The rows whose value in a column is missing. */
    long missing(Guess column) {
        return column.values().texts().stream()
                .filter(text -> !text.matches(".*\\d.*"))
                .count();
    }

    private Guess guess(Guess text) {
        List<String> filled =
                text.values().texts().stream().filter(value -> !value.isEmpty()).toList();
        if (filled.isEmpty()) {
            return text.doubting(null, "the sample has no value here, so it may not be text");
        }
        if (filled.stream().allMatch(value -> value.matches("(?i)true|false|yes|no"))) {
            return text.as(DataType.BOOLEAN);
        }
        Map<Boolean, List<String>> byDigits =
                filled.stream().collect(Collectors.partitioningBy(value -> value.matches("(?s).*\\d.*")));
        List<String> values = requireNonNull(byDigits.get(true));
        Set<String> words = new TreeSet<>(requireNonNull(byDigits.get(false)));
        if (words.size() > MOST_ODD_WORDS || values.size() * 2 <= filled.size()) {
            return text;
        }
        for (Guess candidate : candidates(text, values)) {
            Fit fit = fit(candidate, decimal, words);
            Guess settled = fit == Fit.AMBIGUOUS ? settle(candidate, values, words) : candidate;
            if (fit != Fit.FAILS && settled != null) {
                (fit(settled, decimal, Set.of()) == Fit.FITS ? usualNulls : nulls).addAll(words);
                return settled;
            }
        }
        return text;
    }

    private static List<Guess> candidates(Guess text, List<String> values) {
        Guess time =
                text.as(values.stream().anyMatch(value -> value.contains(":")) ? DataType.TIMESTAMP : DataType.DATE);
        boolean calledTime = text.isCalled("time|timestamp|ts|at|date|day|epoch|created|updated");
        for (Map.Entry<String, String> epoch :
                List.of(Map.entry("epoch_s", "1\\d{9}"), Map.entry("epoch_ms", "1\\d{12}"))) {
            if (calledTime && values.stream().allMatch(value -> value.matches(epoch.getValue()))) {
                return List.of(text.as(DataType.TIMESTAMP)
                        .doubting(epoch.getKey(), "these numbers look like times since 1970"));
            }
        }
        boolean digitsOnly = values.stream().allMatch(value -> value.matches("\\d+"));
        List<Guess> candidates = new ArrayList<>();
        if (!digitsOnly
                || (!text.isIdentifier() && values.stream().allMatch(value -> value.matches("(19|20)\\d{6}")))) {
            candidates.addAll(List.of(time, text.as(DataType.TIMESTAMP)));
        }
        // A number would lose its zeros.
        if (!text.isIdentifier() && values.stream().noneMatch(value -> value.matches("\\+?0\\d+"))) {
            if (text.isMoney()) {
                candidates.add(text.as(MONEY));
            } else if (values.stream().allMatch(value -> value.matches("-?\\d+"))) {
                candidates.add(text.as(DataType.BIGINT));
            }
            if (!digitsOnly) {
                candidates.add(text.as(DataType.DOUBLE));
            }
        }
        return List.copyOf(candidates);
    }

    /** States what the values leave open, in the way that is most common, and says so. */
    private @Nullable Guess settle(Guess candidate, List<String> values, Set<String> words) {
        if (candidate.type().isNumber()) {
            String mark = sample.usesSemicolons() ? "," : ".";
            if (fit(candidate, mark, words) != Fit.FITS) {
                return null;
            }
            decimal = mark;
            return candidate;
        }
        Matcher date = NUMERIC_DATE.matcher(values.get(0));
        if (!date.matches()) {
            return null;
        }
        String rest = date.group(1)
                + (date.group(2).length() == 2 ? "%y" : "%Y")
                + date.group(3)
                        .replaceFirst("\\d+:\\d+:\\d+", "%H:%M:%S")
                        .replaceFirst("\\d+:\\d+", "%H:%M")
                        .replaceFirst("(?i)%H(.*)[ap]m", "%I$1%p");
        List<String> patterns = List.of("%d" + date.group(1) + "%m" + rest, "%m" + date.group(1) + "%d" + rest);
        return IntStream.range(0, 2)
                .mapToObj(choice -> candidate.doubting(
                        patterns.get(choice),
                        FieldNames.quoted(values.get(0)) + " is read with the " + (choice == 0 ? "day" : "month")
                                + " first; the other way is " + FieldNames.quoted(patterns.get(1 - choice))))
                .filter(stated -> fit(stated, decimal, words) == Fit.FITS)
                .findFirst()
                .orElse(null);
    }

    private Fit fit(Guess guess, @Nullable String mark, Set<String> missing) {
        Column column = new Column(
                "value",
                guess.type(),
                List.of(guess.values().field()),
                guess.format() == null ? List.of() : List.of(guess.format()),
                false,
                null,
                false,
                new Place(0));
        Duck duck = workspace.duck().get();
        try (Flaws flaws = new Flaws(() -> workspace.temporaryFile().apply("jsonl"))) {
            new Typing(List.of(column), null, ZoneOffset.UTC)
                    .parse(
                            duck,
                            with(List.of(), mark, missing),
                            () -> sample.open(guess.values()),
                            Tail.NONE,
                            1,
                            flaws,
                            table -> duck.number("SELECT count(value) FROM " + table));
            return flaws.isEmpty() ? Fit.FITS : Fit.FAILS;
        } catch (Unreadable open) {
            return Fit.AMBIGUOUS;
        }
    }

    private InputFile with(List<String> header, @Nullable String mark, Set<String> missing) {
        Format given = file.format();
        return new InputFile(
                file.name(),
                file.local(),
                new Format(null, given.delimiter(), given.encoding(), mark, header, List.copyOf(missing), null),
                file.zone());
    }
}
