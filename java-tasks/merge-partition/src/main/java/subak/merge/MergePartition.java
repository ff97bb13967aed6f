package subak.merge;

import subak.core.plan.Dates;
import subak.core.project.Source;
import subak.core.task.Context;

/** Merges batches into day partitions. */
public final class MergePartition {
    private MergePartition() {}

    /** Gives whether it succeeded; a failure is in the report. */
    public static boolean run(Context context, Source source, boolean acceptChanges) {
        return context.attempt("merge-partition", source.name(), Dates.UNSTATED, () -> 0);
    }
}
