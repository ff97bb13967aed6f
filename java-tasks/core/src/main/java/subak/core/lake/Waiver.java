package subak.core.lake;

import java.util.List;

/** The names of the checks that may fail on one day. */
public record Waiver(List<String> checks) implements Row {}
