package subak.core.project;

import java.util.List;
import org.jspecify.annotations.Nullable;
import subak.core.Digest;

/**
 * One rule for a delivery or a snapshot.
 *
 * @param name what failures and waivers call it; the kind's word unless stated
 * @param arguments the values as written: bounds, the allowed values, a pattern, the columns of {@code unique}, a
 *     lookup's name, a condition, or a change as a percentage without its sign
 */
public record Check(
        Kind kind,
        String name,
        @Nullable String column,
        List<String> arguments,
        boolean warn,
        Allowance tolerance,
        Place place) {

    /** What a check looks at. */
    public enum Scope {
        ROW,
        WHOLE,
        DAY_BEFORE
    }

    /** What is written after a check's word. */
    enum Shape {
        NOTHING,
        VALUE,
        BOUNDS,
        NUMBER,
        NUMBER_BOUNDS,
        PERCENTAGE,
        LIST
    }

    public enum Kind {
        NOT_NULL(Scope.ROW, Shape.NOTHING, true),
        MIN(Scope.ROW, Shape.VALUE, true),
        MAX(Scope.ROW, Shape.VALUE, true),
        BETWEEN(Scope.ROW, Shape.BOUNDS, true),
        IN(Scope.ROW, Shape.LIST, true),
        MATCHES(Scope.ROW, Shape.VALUE, true),
        LENGTH(Scope.ROW, Shape.NUMBER_BOUNDS, true),
        UNIQUE(Scope.ROW, Shape.LIST, false),
        REFERENCES(Scope.ROW, Shape.VALUE, false),
        SQL(Scope.ROW, Shape.VALUE, false),
        NOT_EMPTY(Scope.WHOLE, Shape.NOTHING, false),
        ROW_COUNT(Scope.WHOLE, Shape.NUMBER_BOUNDS, false),
        MEAN(Scope.WHOLE, Shape.NUMBER_BOUNDS, true),
        ROW_COUNT_CHANGE(Scope.DAY_BEFORE, Shape.PERCENTAGE, false),
        DRIFT(Scope.DAY_BEFORE, Shape.NUMBER, true);

        private final Scope scope;
        final Shape shape;
        final boolean needsColumn;

        Kind(Scope scope, Shape shape, boolean needsColumn) {
            this.scope = scope;
            this.shape = shape;
            this.needsColumn = needsColumn;
        }

        public Scope scope() {
            return scope;
        }
    }

    public String meaning() {
        return Digest.of(kind, name, column, arguments, warn, tolerance);
    }
}
