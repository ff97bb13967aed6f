package subak.core.store;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import subak.core.Io;

/** The scratch files and folders that killed processes leave on a local disk. */
public final class Leftovers {
    /** No task is idle for this long. */
    public static final Duration ABANDONED = Duration.ofDays(1);

    private static final String COMMAND_FOLDER = "subak-[-0-9a-f]{36}";
    private static final Pattern IN_SHARED = Pattern.compile(COMMAND_FOLDER);
    private static final Pattern IN_OWN = Pattern.compile(COMMAND_FOLDER + "|[-0-9a-f]{36}\\.tmp");

    private Leftovers() {}

    /** The children of a scratch folder that have a name that Subak gives, and in which nothing has changed lately. */
    public static List<Path> in(Path folder) {
        return idle(folder, IN_OWN);
    }

    /** Like {@link #in}, for a folder where other programs may call a file {@code UUID.tmp} too. */
    public static List<Path> inShared(Path folder) {
        return idle(folder, IN_SHARED);
    }

    private static List<Path> idle(Path folder, Pattern name) {
        Instant cutoff = Instant.now().minus(ABANDONED);
        return children(folder).stream()
                .filter(child -> name.matcher(child.getFileName().toString()).matches() && isIdle(child, cutoff))
                .toList();
    }

    /** The size of a file, or of all in a folder. */
    public static long bytes(Path path) {
        return Files.isDirectory(path, LinkOption.NOFOLLOW_LINKS)
                ? children(path).stream().mapToLong(Leftovers::bytes).sum()
                : path.toFile().length();
    }

    /** None if the folder is not there. */
    public static List<Path> children(Path folder) {
        return Io.ifPresent(() -> {
                    try (Stream<Path> children = Files.list(folder)) {
                        return children.sorted().toList();
                    }
                })
                .orElse(List.of());
    }

    private static boolean isIdle(Path path, Instant cutoff) {
        try (Stream<Path> recent = Files.find(
                path,
                Integer.MAX_VALUE,
                (file, attributes) -> attributes.lastModifiedTime().toInstant().isAfter(cutoff))) {
            return recent.findAny().isEmpty();
        } catch (IOException | UncheckedIOException changingOrAnotherUsers) {
            return false;
        }
    }
}
