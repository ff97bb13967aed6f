package subak.core.lake;

import java.time.Duration;

/** The definition that a feature set was last published under, and how long after its end a day then closed. */
public record PublishedSet(String definition, Duration closesAfter) implements Row {}
