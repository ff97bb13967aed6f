package subak.core.project;

import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Reads lists of checks. */
record CheckReader(List<String> lookups) {
    /** Reads the section's checks; under a column, that column is implied. */
    List<Check> read(Section section, @Nullable String impliedColumn) {
        return section.items("checks").stream()
                .map(item -> check(item, impliedColumn))
                .toList();
    }

    private Check check(Setting item, @Nullable String impliedColumn) {
        if (!item.isMap()) {
            String word = item.oneOf("check", Keys.CHECK_KINDS);
            Check.Kind kind = kind(word);
            List<String> arguments = arguments(kind, null, impliedColumn, item.place());
            return withColumn(new Check(kind, word, impliedColumn, arguments, false, Allowance.NONE, item.place()));
        }
        Section entry = new Section(item, Keys.CHECK);
        List<String> words = item.entries().stream()
                .map(Setting::key)
                .filter(Keys.CHECK_KINDS::contains)
                .toList();
        if (words.size() != 1) {
            throw item.error("each entry of checks holds exactly one of " + String.join(", ", Keys.CHECK_KINDS));
        }
        String word = words.get(0);
        Check.Kind kind = kind(word);
        String column = entry.find("column").map(Setting::text).orElse(impliedColumn);
        Setting value = entry.find(word).orElse(null);
        if (value != null
                && (kind.shape == Check.Shape.NOTHING || kind == Check.Kind.UNIQUE)
                && value.texts().equals(List.of("true"))) {
            value = null;
        } else if (value != null && kind == Check.Kind.NOT_NULL && column == null) {
            column = value.text();
            value = null;
        }
        if (kind.scope() != Check.Scope.ROW) {
            entry.forbid("tolerance", "applies only to checks of rows");
        }
        boolean warn = entry.or("severity", severity -> severity.oneOf("severity", List.of("warn", "error")), "error")
                .equals("warn");
        return withColumn(new Check(
                kind,
                entry.or("name", Setting::text, word),
                column,
                arguments(kind, value, column, item.place()),
                warn,
                entry.or("tolerance", Setting::allowance, Allowance.NONE),
                item.place()));
    }

    private static Check withColumn(Check check) {
        if (check.kind().needsColumn && check.column() == null) {
            throw check.place().error("the check " + check.name() + " needs a column");
        }
        return check;
    }

    private List<String> arguments(Check.Kind kind, @Nullable Setting value, @Nullable String column, Place place) {
        if (value == null) {
            if (kind == Check.Kind.UNIQUE && column != null) {
                return List.of(column);
            }
            if (kind.shape != Check.Shape.NOTHING) {
                throw place.error("the check " + kind.name().toLowerCase(Locale.ROOT) + " needs a value");
            }
            return List.of();
        }
        return switch (kind.shape) {
            case NOTHING -> throw value.error(value.key() + " takes no value");
            case VALUE -> List.of(kind == Check.Kind.REFERENCES ? value.oneOf("lookup", lookups) : value.text());
            case NUMBER -> List.of(value.number().toPlainString());
            case PERCENTAGE ->
                List.of(value.matching("\\d*\\.?\\d+ ?%", "a percentage such as 50%")
                        .replace("%", "")
                        .strip());
            case BOUNDS -> bounds(value).stream().map(Setting::text).toList();
            case NUMBER_BOUNDS ->
                bounds(value).stream()
                        .map(bound -> bound.number().toPlainString())
                        .toList();
            case LIST -> value.notEmpty().texts();
        };
    }

    private static List<Setting> bounds(Setting value) {
        if (value.items().size() != 2) {
            throw value.error(value.key() + " needs two values, the least and the most: [a, b]");
        }
        List<Setting> bounds = value.items();
        if (bounds.stream().allMatch(Setting::isNumber)
                && bounds.get(0).number().compareTo(bounds.get(1).number()) > 0) {
            throw value.error(value.key() + " has its least value last, so nothing could pass it");
        }
        return bounds;
    }

    private static Check.Kind kind(String word) {
        return Check.Kind.valueOf(word.toUpperCase(Locale.ROOT));
    }
}
