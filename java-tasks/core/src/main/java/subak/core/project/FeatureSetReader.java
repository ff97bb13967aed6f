package subak.core.project;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import subak.core.Json;
import subak.core.Words;

/** Reads feature sets. */
record FeatureSetReader(Map<String, Source> sources, Map<String, Lookup> lookups, CheckReader checkReader) {
    private static final int LONGEST_LIST = 10_000;
    private static final int MOST_COLUMNS = 10_000;

    FeatureSet read(Setting setting) {
        Section set = new Section(setting, Keys.FEATURE_SET);
        Source source = requireNonNull(sources.get(set.require("source").oneOf("source", sources.keySet())));
        List<Lookup> joins = set.or("join", join -> joins(join, source), List.of());
        List<String> inputs =
                FeatureSet.inputs(source, joins).stream().map(Field::name).toList();
        Expression sql = set.orNull("sql", Setting::expression);
        Setting entitySetting = set.require("entity").notEmpty();
        // A query may make its entity, so only binding it can tell whether the name is known.
        List<String> entity = entitySetting.someOf("column", sql == null ? inputs : entitySetting.texts());

        Names names = new Names("columns of " + setting.key());
        entity.forEach(column -> names.column(column, entitySetting.place(), FeatureSet.DAY_COLUMN));

        List<Feature> features = new ArrayList<>();
        if (sql == null) {
            set.forbid("window", "goes with sql; features have their own windows");
            set.require("features").entries().forEach(feature -> addFeature(feature, inputs, features));
            features.forEach(feature -> names.column(feature.name(), feature.place(), FeatureSet.DAY_COLUMN));
        } else {
            set.forbid("features", "cannot stand beside sql");
        }
        Window window = sql != null
                ? set.require("window").parsed(Window::parse)
                : features.stream()
                        .map(Feature::window)
                        .max(Comparator.naturalOrder())
                        .orElseThrow(() -> setting.error(setting.key() + " needs at least one feature"));
        Map<String, Expression> derived = new LinkedHashMap<>();
        set.entries("derived")
                .forEach(entry ->
                        derived.put(names.column(entry.key(), entry.place(), FeatureSet.DAY_COLUMN), derived(entry)));
        boolean frozen = set.or(
                        "late_data",
                        late -> late.oneOf("value of late_data", List.of("recompute", "freeze")),
                        "recompute")
                .equals("freeze");
        return new FeatureSet(
                setting.key(),
                source,
                entity,
                set.orNull("where", Setting::expression),
                joins,
                features,
                sql,
                window,
                derived,
                checkReader.read(set, null),
                set.orNull("start", Setting::date),
                frozen,
                set.or("wait", Setting::duration, Duration.ZERO),
                Json.text(requireNonNull(setting.plain(Set.of()))),
                setting.place());
    }

    /** The longer form has room for a description. */
    private static Expression derived(Setting entry) {
        return (entry.isMap() ? new Section(entry, Keys.DERIVED).require("sql") : entry).expression();
    }

    private List<Lookup> joins(Setting setting, Source source) {
        List<Lookup> joins = new ArrayList<>();
        for (String name : setting.someOf("lookup", lookups.keySet())) {
            Lookup lookup = requireNonNull(lookups.get(name));
            Map<String, DataType> known = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
            FeatureSet.inputs(source, joins).forEach(field -> known.put(field.name(), field.type()));
            for (Column column : lookup.schema().columns()) {
                DataType other = known.get(column.name());
                if (!lookup.key().contains(column.name())) {
                    if (other != null) {
                        throw setting.error("joining " + name + " gives two columns called '" + column.name()
                                + "'; rename one, and name its field with from");
                    }
                } else if (other == null) {
                    throw setting.error(name + " is joined by its key, but that is an "
                            + Words.unknown("column", column.name(), known.keySet()));
                } else if (!other.equals(column.type())
                        && !(other.isNumber() && column.type().isNumber())) {
                    throw setting.error("the key " + column.name() + " is " + column.type() + " in " + name + ", but "
                            + other + " in the events");
                }
            }
            joins.add(lookup);
        }
        return joins;
    }

    private static void addFeature(Setting setting, List<String> inputs, List<Feature> features) {
        Section feature = new Section(setting, Keys.FEATURE);
        Aggregation aggregation = feature.require("agg").choice(Aggregation.class);
        Expression of = aggregation.operand() == Aggregation.Operand.OPTIONAL
                ? feature.orNull("of", operand -> operand(operand, inputs))
                : operand(feature.require("of"), inputs);
        int k = 0;
        if (aggregation.result == Aggregation.Result.LIST) {
            k = feature.require("k").wholeNumber(1, LONGEST_LIST);
        } else {
            feature.forbid("k", "applies only to first_k, last_k, top_k and bottom_k");
        }
        double p = 0;
        if (aggregation == Aggregation.PERCENTILE) {
            p = feature.require("p").number().doubleValue();
            if (p < 0 || p > 1) {
                throw feature.require("p").error("p is a share from 0 to 1, such as 0.9");
            }
        } else {
            feature.forbid("p", "applies only to percentile");
        }
        List<Setting> windows = feature.require("windows").items();
        List<Map<String, String>> splits = splits(feature, inputs);
        long count = (long) windows.size() * splits.size();
        if (count == 0 || features.size() + count > MOST_COLUMNS) {
            throw setting.error(
                    "each feature needs a window, and a set has at most " + Words.count(MOST_COLUMNS, "column"));
        }
        for (Map<String, String> by : splits) {
            String stem = setting.key()
                    + by.values().stream()
                            .map(value -> "_" + value.replaceAll("[^\\p{L}\\p{N}]+", "_"))
                            .collect(joining());
            for (Setting item : windows) {
                Window window = item.parsed(Window::parse);
                features.add(new Feature(
                        stem + "_" + window,
                        aggregation,
                        of,
                        feature.orNull("where", Setting::expression),
                        by,
                        window,
                        k,
                        p,
                        setting.place()));
            }
        }
    }

    /** A column's name means that column, even where SQL would need it quoted. */
    private static Expression operand(Setting setting, List<String> inputs) {
        return inputs.contains(setting.text())
                ? new Expression('"' + setting.text().replace("\"", "\"\"") + '"', setting.place())
                : setting.expression();
    }

    /** Every combination of the values under {@code by}; without it, one that asks for nothing. */
    private static List<Map<String, String>> splits(Section feature, List<String> inputs) {
        List<Map<String, String>> splits = List.of(Map.of());
        for (Setting column : feature.entries("by")) {
            if (!inputs.contains(column.key())) {
                throw column.error(Words.unknown("column", column.key(), inputs));
            }
            if (column.isNull()
                    || column.items().isEmpty()
                    || (long) splits.size() * column.items().size() > MOST_COLUMNS) {
                throw column.error("by needs from 1 to " + Words.count(MOST_COLUMNS, "value"));
            }
            List<Map<String, String>> longer = new ArrayList<>();
            for (Map<String, String> split : splits) {
                for (String value : column.texts()) {
                    Map<String, String> next = new LinkedHashMap<>(split);
                    next.put(column.key(), value);
                    longer.add(next);
                }
            }
            splits = longer;
        }
        return splits;
    }
}
