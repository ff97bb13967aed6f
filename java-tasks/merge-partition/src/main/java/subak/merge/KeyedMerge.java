package subak.merge;

import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import subak.core.project.DataType;
import subak.core.project.Source;
import subak.engine.Sql;
import subak.merge.keys.KeyIndex;
import subak.merge.keys.Place;

/**
 * With a key, a row whose key the index has never seen goes straight to its day. The other keys are contested: their
 * new rows meet the row that stands, and the days change only where the winner differs from it.
 */
final class KeyedMerge {
    static final int LINE_BITS = 38;

    /** One number for a row of a batch, which is cheaper to look up than its key. */
    static final String ROW = "((_delivery::BIGINT << " + LINE_BITS + ") + _line)";

    private final Step step;
    private final Source source;
    private final KeyIndex index;
    private final Tally tally;
    private final String key;
    private final String values;

    KeyedMerge(Step step, KeyIndex index, Tally tally) {
        this.step = step;
        this.source = step.source();
        this.index = index;
        this.tally = tally;
        this.key = Sql.names(source.key());
        this.values = step.asOneValue(source.schema().names());
    }

    /** With {@code withinDays}, it may leave some keys to {@link DayRepeats}. */
    Changes changes(boolean acceptChanges, boolean withinDays) {
        String revised = null;
        if (!step.revised().isEmpty()) {
            revised = step.table(
                    "revised", "SELECT " + key + ", _delivery, _day, _removes, _returns FROM " + step.revisedRows());
            tally.add(
                    Tally.Outcome.WITHDRAWN,
                    step.duck().number("SELECT count(*) FROM " + revised + " WHERE NOT _returns AND NOT _removes"));
        }

        String columns = step.columns() + ", _delivery, _line, _day";
        String unopposed = "SELECT " + columns + " FROM " + step.fresh() + " WHERE NOT _removes";
        boolean indexed = step.keepsEveryFreshRow();
        List<Changes.Share> offered = indexed ? offeredByIndex() : Changes.Share.of(step.duck(), "(" + unopposed + ")");
        KeyIndex.Contested contested = contested(revised, withinDays && indexed && suitsDayRepeats(offered));
        DayRepeats repeats = contested.spared().isEmpty() ? null : new DayRepeats(source, contested.spared(), tally);
        if (contested.keys() == 0) {
            tally.add(Tally.Outcome.NEW, Changes.Share.total(offered));
            return Changes.of(days -> unopposed, repeats, offered, List.of(), day -> "true");
        }

        String contenders = step.table("contenders", contenders(contested, revised != null));
        String disputed = contested.places().isEmpty()
                ? contenders
                : step.table("disputed", disputed(contenders, revised != null));
        String judged = step.table("judged", judged(disputed, revised != null));
        count(contenders, judged);
        if (!acceptChanges) {
            new KeyReuseGuard(step).check(judged);
        }

        // One row for each key whose winner is not the row that its partition holds.
        String moves = step.table("moves", """
                SELECT %s, _winner.* EXCLUDE (%s), _was FROM (FROM %s WHERE _wins) _winner
                FULL JOIN (SELECT %s, _day AS _was, %s AS _old FROM %s WHERE _stands) _held USING (%s)
                WHERE _values IS DISTINCT FROM _old""".formatted(key, key, judged, key, values, disputed, key));
        String winners = "SELECT " + columns + " FROM " + moves + " WHERE NOT _removes";
        // Subtracting the contested rows from all rows spares reading the keys again.
        List<Changes.Share> gains = new ArrayList<>(Changes.Share.less(
                offered, Changes.Share.of(step.duck(), "(FROM " + contenders + " WHERE NOT _removes)")));
        tally.add(Tally.Outcome.NEW, Changes.Share.total(gains));
        gains.addAll(Changes.Share.of(step.duck(), "(" + winners + ")"));
        List<Changes.Share> losses = Changes.Share.of(
                step.duck(), "(SELECT _was AS _day, _delivery FROM " + moves + " WHERE _was IS NOT NULL)");
        String sameKey = Sql.all(source.key().stream()
                .map(name -> "_moved." + Sql.name(name) + " = _held." + Sql.name(name))
                .toList());
        return Changes.of(
                days -> "%5$s UNION ALL %1$s AND %2$s NOT IN (SELECT %2$s FROM %3$s WHERE NOT _stands AND %4$s)"
                        .formatted(unopposed, ROW, contenders, days, winners),
                repeats,
                gains,
                losses,
                day -> "NOT EXISTS (FROM %s _moved WHERE _was = %s AND %s)".formatted(moves, Sql.date(day), sameKey));
    }

    private boolean suitsDayRepeats(List<Changes.Share> offered) {
        return source.sequenceBy() == null
                && source.schema().column(source.time()).type().equals(DataType.TIMESTAMP)
                && Waves.suitStreams(step, Changes.Share.byDay(offered));
    }

    /** Repeats that cannot be settled in their day have every key judged again, which is a poor risk where they are the fewer. */
    private KeyIndex.Contested contested(@Nullable String revised, boolean sparesDays) {
        KeyIndex.Contested contested = index.contested(revised, step::table, sparesDays);
        long spared =
                contested.spared().values().stream().mapToLong(rows -> rows).sum();
        return spared > 0 && spared < contested.keys() ? index.contested(revised, step::table, false) : contested;
    }

    private List<Changes.Share> offeredByIndex() {
        return index.freshRows().entrySet().stream()
                .filter(each -> !each.getKey().removes())
                .map(each ->
                        new Changes.Share(each.getKey().day(), each.getKey().delivery(), each.getValue()))
                .toList();
    }

    /**
     * The contested keys' rows. The one that stands in a partition has beaten all earlier rows, so it speaks for them;
     * a key that was removed has none, and its removals speak instead. Once earlier rows are left out or come back,
     * none can speak for another, and all are read.
     */
    private String contenders(KeyIndex.Contested contested, boolean replays) {
        int through = step.before().through();
        List<Place> earlier = contested.places().stream()
                .filter(place -> place.delivery() <= through)
                .toList();
        List<Integer> batches = earlier.stream()
                .filter(place -> replays || (place.removes() && source.sequenceBy() != null))
                .map(Place::delivery)
                .distinct()
                .toList();
        Set<LocalDate> days = earlier.stream()
                .filter(place -> !place.removes())
                .map(Place::day)
                .collect(Collectors.toCollection(TreeSet::new));
        return """
                FROM (
                    SELECT %1$s, _delivery, _line, _day, _removes, false AS _stands FROM %2$s
                    UNION ALL SELECT %1$s, _delivery, _line, _day, _removes, false FROM %3$s WHERE %4$s
                    UNION ALL SELECT %1$s, %5$s, %6$s, event_date, false, true FROM %7$s)
                WHERE %8$s""".formatted(
                        step.columns(),
                        step.fresh(),
                        step.surviving(batches),
                        replays ? "true" : "_removes",
                        through,
                        Long.MAX_VALUE,
                        step.held(days),
                        contested.condition());
    }

    /** The contenders without the keys whose rows all repeat the one that stands, as most do in an export of everything. */
    private String disputed(String contenders, boolean replays) {
        return """
                WITH _held AS NOT MATERIALIZED (FROM %1$s WHERE _stands), _others AS NOT MATERIALIZED (FROM %1$s WHERE NOT _stands)
                FROM %1$s SEMI JOIN (
                    SELECT %2$s FROM (SELECT %2$s, _removes, %3$s AS _new FROM _others)
                    LEFT JOIN (SELECT %2$s, %3$s AS _old FROM _held) USING (%2$s)
                    WHERE _removes OR _new IS DISTINCT FROM _old
                    UNION ALL SELECT %2$s FROM _held ANTI JOIN _others USING (%2$s) WHERE %4$s) USING (%2$s)""".formatted(contenders, key, values, replays);
    }

    private void count(String contenders, String judged) {
        String fresh = " WHERE _delivery > " + step.before().through();
        tally.add(
                Tally.Outcome.REPEATS,
                step.duck()
                        .number("SELECT (SELECT count(*) FROM " + contenders + fresh + ") - count(*) FROM " + judged
                                + fresh));
        step.duck()
                .list(
                        "SELECT _outcome, count(*) FROM " + judged + fresh + " GROUP BY ALL",
                        row -> Map.entry(Tally.Outcome.valueOf(row.getString(1)), row.getLong(2)))
                .forEach(count -> tally.add(count.getKey(), count.getValue()));
    }

    /** Takes each key's rows in the order of arrival. One leads if none before it has a higher sequence. */
    private String judged(String disputed, boolean replays) {
        String sequence = source.sequenceBy() == null ? null : Sql.name(source.sequenceBy());
        String leads = sequence == null
                ? "true"
                : "%s = max(%s) OVER (PARTITION BY %s ORDER BY _delivery, _line ROWS UNBOUNDED PRECEDING)"
                        .formatted(sequence, sequence, key);
        return """
                SELECT * EXCLUDE (_previous), CASE
                    WHEN NOT _leads THEN 'OUTDATED'
                    WHEN _values IS NOT DISTINCT FROM _previous THEN 'REPEATS'
                    WHEN _removes THEN 'REMOVALS'
                    WHEN _previous IS NULL THEN 'NEW'
                    ELSE 'REPLACEMENTS' END AS _outcome
                FROM (
                    SELECT *, lag(_values) OVER _arrival AS _previous, _leads AND lead(_line) OVER _arrival IS NULL AS _wins
                    FROM (SELECT *, CASE WHEN NOT _removes THEN %s END AS _values, %s AS _leads FROM %s WHERE %s)
                    WINDOW _arrival AS (PARTITION BY %s, _leads ORDER BY _delivery, _line))""".formatted(values, leads, disputed, replays ? "NOT _stands" : "true", key);
    }
}
