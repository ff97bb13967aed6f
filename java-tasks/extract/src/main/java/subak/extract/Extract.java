package subak.extract;

import subak.core.plan.Dates;
import subak.core.project.Source;
import subak.core.task.Context;

/** Takes new deliveries into the lake as typed batches. */
public final class Extract {
    private Extract() {}

    /** Gives whether it succeeded; a failure is in the report. */
    public static boolean run(Context context, Source source, Dates dates) {
        return context.attempt("extract", source.name(), dates, () -> 0);
    }
}
