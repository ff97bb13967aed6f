package subak.core.lake;

import java.time.Instant;

/** Says that a delivery's rows stay out. */
public record Retraction(Instant at) implements Row {}
