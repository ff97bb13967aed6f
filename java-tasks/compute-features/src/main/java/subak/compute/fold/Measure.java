package subak.compute.fold;

import subak.compute.values.Domain;
import subak.core.project.DataType;
import subak.core.project.Source;

/** A fold of one operand. Features that need the same measure share its tiles. */
public record Measure(Fold fold, Operand operand, int k) {

    /**
     * An expression over an event, which is null for the events that do not count.
     *
     * @param written how the user would know it
     */
    public record Operand(String sql, DataType type, String written) {}

    /** Whether the order of a day's events can change the result. */
    public boolean needsOrder() {
        return fold.needsOrder() && !operand.written().equals(Source.DAY_COLUMN);
    }

    public Cells newCells(Domain domain, int count) {
        Cells cells = switch (fold) {
            case COUNT, DAYS -> new Counts(fold == Fold.DAYS);
            case EXACT_SUM -> new ExactSums(operand.written());
            case DOUBLE_SUM -> new DoubleSums();
            case SPREAD -> new Moments(2);
            case SHAPE -> new Moments(4);
            case LEAST, GREATEST, FIRST, LAST -> new Picks(fold, domain);
            case ALL, DISTINCT, FIRST_K, LAST_K, TOP_K, BOTTOM_K -> new Bags(this, domain);
        };
        cells.resize(count);
        return cells;
    }
}
