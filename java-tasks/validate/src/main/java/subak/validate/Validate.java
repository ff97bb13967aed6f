package subak.validate;

import subak.core.plan.Dates;
import subak.core.project.FeatureSet;
import subak.core.task.Context;

/** Judges the computed candidates by their checks. */
public final class Validate {
    private Validate() {}

    /** Gives whether it succeeded; a failure is in the report. */
    public static boolean run(Context context, FeatureSet set, Dates dates) {
        return context.attempt("validate", set.name(), dates, () -> 0);
    }
}
