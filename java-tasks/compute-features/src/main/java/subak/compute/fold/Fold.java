package subak.compute.fold;

/** The ways to merge partial aggregates. Every aggregation is built from these. */
public enum Fold {
    COUNT(false),
    DAYS(false),
    EXACT_SUM(false),
    DOUBLE_SUM(true),
    SPREAD(true),
    SHAPE(true),
    LEAST(false),
    GREATEST(false),
    FIRST(true),
    LAST(true),

    ALL(false),
    DISTINCT(false),
    FIRST_K(true),
    LAST_K(true),
    TOP_K(false),
    BOTTOM_K(false);

    private final boolean needsOrder;

    Fold(boolean needsOrder) {
        this.needsOrder = needsOrder;
    }

    /** Whether the order of a day's events can change the result, if only in a double's last bit. */
    boolean needsOrder() {
        return needsOrder;
    }
}
