package subak.cli.monitor;

/**
 * Something that an operator should know, and what to do about it.
 *
 * @param kind one word for programs, such as {@code freshness} or {@code missing}
 * @param fix a command
 */
public record Problem(Level level, String dataset, String kind, String message, String fix) {}
