package subak.merge;

import static java.util.Objects.requireNonNull;

import java.util.Map;
import java.util.Optional;
import subak.core.Words;
import subak.core.project.Source;
import subak.engine.Sql;

/** Refuses a delivery whose ids seem to have started again, since its rows would silently replace other events. */
record KeyReuseGuard(Step step) {
    private static final int FEWEST_KEYS = 100;

    /** Compares each delivery's last row of a key with the row that stood before that delivery. */
    void check(String judged) {
        Source source = step.source();
        if (source.sequenceBy() != null
                || source.key().contains(source.time())
                || suspect("SELECT _delivery, count(*) FROM " + judged + " WHERE _outcome <> 'REPEATS'")
                        .isEmpty()) {
            return;
        }
        String retimed = """
                SELECT _delivery, count(*) FROM (
                    SELECT _delivery, _time <> lag(_time) OVER (PARTITION BY %1$s ORDER BY _delivery) AS _moves
                    FROM (
                        SELECT %1$s, _delivery, arg_max_null(CASE WHEN NOT _removes THEN %2$s END, _line) AS _time
                        FROM %3$s GROUP BY %1$s, _delivery))
                WHERE _moves""".formatted(Sql.names(source.key()), Sql.name(source.time()), judged);
        suspect(retimed).ifPresent(found -> {
            throw step.refusal(
                    found.getKey(),
                    "would change the time of " + Words.count(found.getValue(), "known key") + " with its "
                            + Words.count(rows(found.getKey()), "row") + ", so it probably reuses the key ("
                            + String.join(", ", source.key()) + "). If so, add a column such as " + source.time()
                            + " to key. If they are corrections, give --accept-changes, or set sequence_by");
        });
    }

    /** The first delivery for which the count is enough to refuse it. */
    private Optional<Map.Entry<Integer, Long>> suspect(String counts) {
        return step
                .duck()
                .list(counts + " GROUP BY ALL ORDER BY ALL", row -> Map.entry(row.getInt(1), row.getLong(2)))
                .stream()
                .filter(count -> count.getValue() >= FEWEST_KEYS && step.after().keeps(count.getKey()))
                .filter(count -> count.getValue() * 2 > rows(count.getKey()) && !wasAccepted(count.getKey()))
                .findFirst();
    }

    private long rows(int delivery) {
        return requireNonNull(step.after().taken().get(delivery)).accepted();
    }

    /** A rebuild asks again only if rows now meet that did not before. */
    private boolean wasAccepted(int delivery) {
        return step.wasMerged(delivery)
                && step.merged().orElseThrow().key().equals(step.source().key());
    }
}
