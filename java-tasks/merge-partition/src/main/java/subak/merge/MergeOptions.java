package subak.merge;

import picocli.CommandLine.Option;

/** The options of a merge, for this task and for {@code run}. */
public final class MergeOptions {
    @Option(
            names = "--accept-changes",
            order = 21,
            description = "Merge a delivery even though it changes the time of many known keys.")
    private boolean acceptChanges;

    public boolean acceptsChanges() {
        return acceptChanges;
    }
}
