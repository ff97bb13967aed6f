package subak.merge;

import java.time.LocalDate;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;
import subak.core.Words;

/** Tells people and programs what a merge changed. */
final class Summary {
    static final String LIST = "merged";
    private static final int LONGEST_LIST_OF_DAYS = 60;

    private Summary() {}

    static void report(Step step, Tally tally, Set<LocalDate> days) {
        if (tally.total() == 0 && days.isEmpty()) {
            return;
        }
        Map<String, Object> json = new LinkedHashMap<>();
        json.put("source", step.source().name());
        json.put("rebuilt", step.rebuilds());
        StringJoiner counts = new StringJoiner(", ").setEmptyValue("no rows");
        for (Tally.Outcome outcome : Tally.Outcome.values()) {
            json.put(outcome.name().toLowerCase(Locale.ROOT), tally.of(outcome));
            if (tally.of(outcome) > 0) {
                counts.add(Words.count(tally.of(outcome), outcome.noun));
            }
        }
        json.put("days", List.copyOf(days));
        step.context().report().add(LIST, List.of(json));
        step.context()
                .report()
                .say(step.source().name() + (step.rebuilds() ? ": rebuilt from " : ": merged ") + counts + "; "
                        + changed(days));
    }

    private static String changed(Set<LocalDate> days) {
        if (days.isEmpty()) {
            return "no day changed";
        }
        String list = Words.days(days);
        return Words.count(days.size(), "day") + " changed ("
                + (list.length() <= LONGEST_LIST_OF_DAYS
                        ? list
                        : "between " + Collections.min(days) + " and " + Collections.max(days))
                + ")";
    }
}
