package subak.core.lake;

import java.time.Instant;

/** A name for a manifest, which keeps all its files. */
public record Pin(long manifest, Instant at) implements Row {}
