package subak.core.task;

import picocli.CommandLine.Option;

/** The option that lets a run change frozen snapshots. */
public final class RestateOption {
    @Option(
            names = "--restate",
            order = 20,
            description = "Recompute the selected snapshots even if late_data is freeze.")
    private boolean restate;

    public boolean isSet() {
        return restate;
    }
}
