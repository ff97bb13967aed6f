package subak.merge;

import java.util.List;

/** With no key every surviving row counts, and the partitions say which delivery and line each came from. */
record UnkeyedMerge(Step step, Tally tally) {
    Changes changes() {
        OverlapGuard guard = new OverlapGuard(step);
        guard.refuseRewrittenFiles();
        String columns = step.columns() + ", _delivery, _line, _day";
        String arrivals = "SELECT " + columns + " FROM " + step.fresh();
        List<Changes.Share> losses = List.of();
        List<Integer> revised = step.revised();
        if (!revised.isEmpty()) {
            String rows = step.table("revised", "FROM " + step.revisedRows());
            arrivals += " UNION ALL SELECT " + columns + " FROM " + rows + " WHERE _returns";
            losses = Changes.Share.of(step.duck(), "(FROM " + rows + " WHERE NOT _returns)");
        }
        List<Changes.Share> gains = Changes.Share.of(step.duck(), "(" + arrivals + ")");
        tally.add(Tally.Outcome.NEW, Changes.Share.total(gains));
        tally.add(Tally.Outcome.WITHDRAWN, Changes.Share.total(losses));
        String stays = step.after().condition(revised, step);
        guard.refuseRepeats(arrivals, gains, stays);
        String all = arrivals;
        return Changes.of(days -> all, null, gains, losses, day -> stays);
    }
}
