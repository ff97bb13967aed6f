package subak.core.project;

import java.math.BigDecimal;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.LocalDate;
import java.time.ZoneId;
import java.time.format.DateTimeParseException;
import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.snakeyaml.engine.v2.exceptions.Mark;
import org.snakeyaml.engine.v2.nodes.MappingNode;
import org.snakeyaml.engine.v2.nodes.Node;
import org.snakeyaml.engine.v2.nodes.NodeTuple;
import org.snakeyaml.engine.v2.nodes.ScalarNode;
import org.snakeyaml.engine.v2.nodes.SequenceNode;
import org.snakeyaml.engine.v2.nodes.Tag;
import subak.core.Failure;
import subak.core.Words;

/** One value of the project file, under its key. Each way to read it fails with the line and what was expected. */
record Setting(String key, Node node, Place place) {
    private static final String NUMBER = "[-+]?(\\d+\\.?\\d*|\\.\\d+)([eE][-+]?\\d{1,3})?";

    Failure error(String message) {
        return place.error(message);
    }

    boolean isMap() {
        return node instanceof MappingNode;
    }

    boolean isNull() {
        return node.getTag().equals(Tag.NULL);
    }

    /** A value exactly as it was typed, so that {@code 007} keeps its zeros. */
    String text() {
        requireSingle();
        return ((ScalarNode) node).getValue();
    }

    void requireSingle() {
        if (!(node instanceof ScalarNode) || isNull()) {
            throw error(
                    key + " needs a single value" + (isNull() ? "" : "; put it in quotes if it starts with a bracket"));
        }
    }

    /** The items of a list. One value stands for a list of one. */
    List<Setting> items() {
        if (node instanceof SequenceNode sequence) {
            return sequence.getValue().stream()
                    .map(item -> new Setting(key, item, placeOf(item)))
                    .toList();
        }
        return List.of(this);
    }

    /** This, unless it is an empty list. */
    Setting notEmpty() {
        if (items().isEmpty()) {
            throw error(key + " needs at least one value");
        }
        return this;
    }

    /** The items as text. In a list of spellings, {@code NULL} is a word like any other. */
    List<String> texts() {
        return items().stream()
                .map(item -> item.node instanceof ScalarNode scalar ? scalar.getValue() : item.text())
                .toList();
    }

    /** The entries of a map whose keys the user chooses. */
    List<Setting> entries() {
        if (!(node instanceof MappingNode mapping)) {
            throw error(key + " needs a map of names to values");
        }
        Map<String, Setting> entries = new LinkedHashMap<>();
        for (NodeTuple tuple : mapping.getValue()) {
            Place at = placeOf(tuple.getKeyNode());
            if (!(tuple.getKeyNode() instanceof ScalarNode name)) {
                throw at.error("a key under " + key + " must be a plain name");
            }
            Setting earlier = entries.put(name.getValue(), new Setting(name.getValue(), tuple.getValueNode(), at));
            if (earlier != null) {
                throw at.error("the key '" + name.getValue() + "' is repeated; it is on line " + earlier.place.line()
                        + " too");
            }
        }
        return List.copyOf(entries.values());
    }

    <T> T parsed(Function<String, T> parser) {
        try {
            return parser.apply(text());
        } catch (IllegalArgumentException e) {
            throw error(String.valueOf(e.getMessage()));
        }
    }

    String oneOf(String kind, Collection<String> valid) {
        if (!valid.contains(text())) {
            throw error(Words.unknown(kind, text(), valid));
        }
        return text();
    }

    List<String> someOf(String kind, Collection<String> valid) {
        List<String> names =
                items().stream().map(item -> item.oneOf(kind, valid)).toList();
        if (new HashSet<>(names).size() < names.size()) {
            throw error(key + " names the same " + kind + " twice");
        }
        return names;
    }

    <E extends Enum<E>> E choice(Class<E> type) {
        List<String> words = words(type);
        return type.getEnumConstants()[words.indexOf(oneOf("value of " + key, words))];
    }

    static List<String> words(Class<? extends Enum<?>> type) {
        return Stream.of(type.getEnumConstants())
                .map(value -> value.name().toLowerCase(Locale.ROOT))
                .toList();
    }

    boolean flag() {
        return Boolean.parseBoolean(matching("(?i)true|false", "true or false"));
    }

    int wholeNumber(int least, int most) {
        String expected = "a whole number from " + least + " to " + most;
        int value = Integer.parseInt(matching("\\d{1,9}", expected));
        if (value < least || value > most) {
            throw mismatch(expected);
        }
        return value;
    }

    /** Whether it is a number with no quotes, which would make it text. */
    boolean isNumber() {
        return (node.getTag().equals(Tag.INT) || node.getTag().equals(Tag.FLOAT)) && text().matches(NUMBER);
    }

    BigDecimal number() {
        return new BigDecimal(matching(NUMBER, "a number"));
    }

    Allowance allowance() {
        String text = matching("\\d+|\\d*\\.?\\d+ ?%", "a count, or a percentage such as 1%");
        return new Allowance(new BigDecimal(text.replace("%", "").strip()), text.endsWith("%"));
    }

    Duration duration() {
        String text =
                matching("\\d{1,6} ?[smhd]", "a duration such as 30m, 6h or 2d").replace(" ", "");
        return Duration.parse((text.endsWith("d") ? "P" : "PT") + text);
    }

    LocalDate date() {
        try {
            return LocalDate.parse(matching("\\d{4}-\\d\\d-\\d\\d", "a date such as 2026-11-02"));
        } catch (DateTimeParseException e) {
            throw mismatch("a date that exists");
        }
    }

    ZoneId zone() {
        try {
            return ZoneId.of(text());
        } catch (DateTimeException e) {
            throw error(Words.unknown("time zone", text(), new TreeSet<>(ZoneId.getAvailableZoneIds())));
        }
    }

    Expression expression() {
        return new Expression(text().strip().replaceFirst(";$", ""), place);
    }

    Template template() {
        return new Template(text(), place);
    }

    String matching(String pattern, String expected) {
        if (!text().matches(pattern)) {
            throw mismatch(expected);
        }
        return text();
    }

    /** The value as maps, lists and text, for the lake's record of definitions. */
    @Nullable
    Object plain(Set<String> without) {
        if (isMap()) {
            Map<String, @Nullable Object> map = new LinkedHashMap<>();
            entries().stream()
                    .filter(entry -> !without.contains(entry.key))
                    .forEach(entry -> map.put(entry.key, entry.plain(Set.of())));
            return map;
        }
        if (node instanceof SequenceNode) {
            return items().stream().map(item -> item.plain(Set.of())).toList();
        }
        return isNull() ? null : text();
    }

    private Failure mismatch(String expected) {
        return error(key + " needs " + expected + "; found '" + text() + "'");
    }

    private static Place placeOf(Node node) {
        return new Place(node.getStartMark().map(Mark::getLine).orElse(0) + 1);
    }
}
