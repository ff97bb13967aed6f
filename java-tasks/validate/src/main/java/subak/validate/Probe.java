package subak.validate;

import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import subak.core.project.Allowance;

/** What one check needs from a snapshot's scan. */
sealed interface Probe {
    Rule rule();

    /**
     * How a check's failure counts.
     *
     * @param waivable false for what every reader of a snapshot relies on
     */
    record Rule(String name, List<String> columns, boolean warn, Allowance tolerance, boolean waivable) {
        static Rule builtIn(String name, List<String> columns) {
            return new Rule(name, columns, false, Allowance.NONE, false);
        }
    }

    /** A check of rows, with the condition that is true for one that fails. */
    record OfRows(Rule rule, String fails) implements Probe {}

    /** A check of the whole, with aggregates to take and a function that says what is wrong with their values. */
    record OfWhole(Rule rule, List<String> aggregates, Function<List<Double>, Optional<String>> fault)
            implements Probe {}

    /** A check that cannot be made. */
    record Skipped(Rule rule, String reason) implements Probe {}
}
