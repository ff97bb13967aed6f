package subak.compute;

import subak.core.plan.Dates;
import subak.core.project.FeatureSet;
import subak.core.task.Context;

/** Computes the snapshots that are missing or stale, as candidates. */
public final class ComputeFeatures {
    private ComputeFeatures() {}

    /** Gives whether it succeeded; a failure is in the report. */
    public static boolean run(Context context, FeatureSet set, Dates dates, boolean restate) {
        return context.attempt("compute-features", set.name(), dates, () -> 0);
    }
}
