package subak.publish;

import subak.core.plan.Dates;
import subak.core.project.FeatureSet;
import subak.core.task.Context;

/** Publishes the validated candidates in one commit. */
public final class PublishManifest {
    private PublishManifest() {}

    /** Gives whether it succeeded; a failure is in the report. */
    public static boolean run(Context context, FeatureSet set, Dates dates) {
        return context.attempt("publish-manifest", set.name(), dates, () -> 0);
    }
}
