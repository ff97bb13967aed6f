package subak.cli.init;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import subak.core.Failure;
import subak.core.Json;
import subak.core.Words;
import subak.core.project.DataType;
import subak.core.project.Format;
import subak.extract.read.FieldNames;
import subak.extract.read.Sample;

/** The text of a first project file. */
final class Starter {
    static final String MARK = "GUESS";
    private static final int MOST_MEASURES = 3;

    private final Study study;
    private final StringBuilder text = new StringBuilder();
    private final List<String> guesses = new ArrayList<>();

    Starter(String folderName, String fileName, @Nullable ZoneId zone, Study study) {
        this.study = study;
        List<Guess> times = study.columns.stream()
                .filter(column -> column.type().isTime())
                .sorted(Comparator.comparing(
                                (Guess column) -> column.isCalled("updated|modified|birth|born|due|expires"))
                        .thenComparingLong(study::missing))
                .toList();
        if (times.isEmpty()) {
            throw Failure.refused(
                    fileName + " has no field of dates or times, and every event needs one; it has "
                            + FieldNames.shown(study.sample.fields().stream()
                                    .map(Sample.Values::field)
                                    .toList())
                            + ". If those are not its fields, give --delimiter; if its times are spelled unusually, run subak init with no sample and state their format");
        }
        Optional<Guess> entity = entity();
        String source = tableName(fileName.replaceFirst("\\..*", "").replaceAll("\\d+", " "), "events");
        line("# Put new files in inbox/, and run: subak run");
        line("# A line marked " + MARK + " holds something that the sample could not prove.");
        line("name: " + scalar(tableName(folderName, source)));
        guess(
                "timezone: " + scalar(zone == null ? "UTC" : zone.getId()),
                zone != null ? null : "days are cut, and times with no offset are read, in this zone");
        line("sources:\n  " + scalar(source) + ":\n    files: inbox/*");
        format();
        line("    columns:");
        study.columns.forEach(this::column);
        Guess time = times.get(0);
        guess(
                "    time: " + scalar(time.name()),
                times.size() == 1
                        ? null
                        : "the event's time may also be " + times.get(1).name());
        key(entity);
        long unfit = study.sample.faultyRows() + study.missing(time);
        if (unfit > 0) {
            guess(
                    "    max_rejected: " + (long) Math.ceil(100.0 * unfit / study.sample.rows()) + "%",
                    "the sample has " + Words.count(unfit, "row")
                            + " with no time or the wrong shape; subak rejects shows them");
        }
        entity.ifPresent(column -> featureSet(source, column));
    }

    String text() {
        return text.toString();
    }

    List<String> guesses() {
        return guesses;
    }

    /** A name in lower case with underscores between its words. */
    static String slug(String name, String otherwise) {
        String slug = FieldNames.plain(name.replaceAll("(?<=\\p{Ll})(?=\\p{Lu})", " "))
                .replaceAll("[^\\p{L}\\p{M}\\p{N}]+", "_")
                .replaceAll("^_|_$", "");
        return slug.isEmpty() ? otherwise : slug;
    }

    private static String tableName(String name, String otherwise) {
        String slug = slug(name, otherwise);
        return slug.matches("[a-z][a-z0-9_]{0,59}") ? slug : otherwise;
    }

    private void format() {
        Format format = study.file.format();
        int start = text.length();
        if (!format.encoding().equals(UTF_8)) {
            line("      encoding: " + scalar(format.encoding().name()));
        }
        if (format.delimiter() != null) {
            line("      delimiter: " + scalar(format.delimiter()));
        }
        if (!format.header().isEmpty()) {
            guess(
                    "      header: " + list(format.header()),
                    "the file seems to have no header; give its fields better names");
        }
        if (study.decimal != null) {
            guess(
                    "      decimal: " + scalar(study.decimal),
                    "some numbers could hold thousands or a fraction; this mark starts the fraction");
        }
        if (!study.nulls.isEmpty()) {
            guess(
                    "      nulls: " + list(study.nulls),
                    "these words stand among numbers or times, and are read as missing in every column");
        }
        if (text.length() > start) {
            text.insert(start, "    format:\n");
        }
    }

    private void column(Guess column) {
        String field = column.values().field();
        String type = scalar(column.type().toString());
        boolean namesField = FieldNames.plain(field).equals(FieldNames.plain(column.name()));
        String more = (namesField ? "" : ", from: " + scalar(field))
                + (column.format() == null ? "" : ", format: " + scalar(column.format()));
        guess(
                "      " + scalar(column.name()) + ": " + (more.isEmpty() ? type : "{type: " + type + more + "}"),
                column.doubt());
    }

    /** Features are of something that has many events. */
    private Optional<Guess> entity() {
        return study.columns.stream()
                .filter(column ->
                        column.type().equals(DataType.STRING) || column.type().equals(DataType.BIGINT))
                .filter(column -> column.doubt() == null)
                .min(Comparator.comparing((Guess column) -> !column.isCalled(
                                "customer|user|client|account|member|buyer|device|sensor|station|store|shop"))
                        .thenComparing(column -> !column.type().equals(DataType.STRING))
                        .thenComparing(Guess::isUnique)
                        .thenComparing(column -> !column.isIdentifier()));
    }

    /** A wrong key would drop rows, so only the leading identifier is taken for one. */
    private void key(Optional<Guess> entity) {
        Optional<Guess> key = study.columns.stream()
                .filter(Guess::isIdentifier)
                .findFirst()
                .filter(column -> column.isUnique() && !entity.equals(Optional.of(column)));
        if (key.isPresent()) {
            guess(
                    "    key: " + list(List.of(key.get().name())),
                    "a row replaces any earlier one with the same value; remove this if values can come again");
        } else {
            guess(
                    "    # key: []",
                    "with no key every row counts, repeats too; name the columns that identify a row, and corrections replace it");
        }
    }

    private void featureSet(String source, Guess entity) {
        String name = tableName(entity.name().replaceFirst("_id$", ""), "entity");
        line("feature_sets:\n  " + scalar(name.equals(source) ? name + "_features" : name) + ":\n    source: "
                + scalar(source));
        guess("    entity: " + list(List.of(entity.name())), "each snapshot has one row for each value of this");
        line("    features:                 # each window makes a column, such as events_7d");
        line("      events: {agg: count, windows: [7d, 30d]}");
        line("      recency: {agg: days_since_last, windows: [30d]}");
        study.columns.stream()
                .filter(column -> column.isMeasure() && !column.equals(entity))
                .sorted(Comparator.comparing(column -> !column.isMoney()))
                .limit(MOST_MEASURES)
                .forEach(column -> {
                    String aggregation = column.isMoney() ? "sum" : "avg";
                    line("      " + scalar(column.name() + "_" + aggregation) + ": {agg: " + aggregation + ", of: "
                            + scalar(column.name()) + ", windows: [7d, 30d]}");
                });
    }

    private void guess(String setting, @Nullable String doubt) {
        if (doubt != null) {
            guesses.add(setting.strip().replaceFirst("^# ", "") + " (" + doubt + ")");
            line(" ".repeat(setting.length() - setting.stripLeading().length()) + "# " + MARK + ": " + doubt);
        }
        line(setting);
    }

    private void line(String line) {
        text.append(line).append('\n');
    }

    private static String list(Collection<String> items) {
        return items.stream().map(Starter::scalar).collect(joining(", ", "[", "]"));
    }

    /** JSON's strings are YAML's too. */
    private static String scalar(String value) {
        return value.matches("(?i)(?!(null|true|false)$)\\p{L}[\\p{L}\\p{N}_/-]*") ? value : Json.text(value);
    }
}
