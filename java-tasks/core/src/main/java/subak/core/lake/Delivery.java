package subak.core.lake;

import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One input file or one pull, kept as it came. It never changes. A source's deliveries are numbered from 1, with no gaps.
 *
 * @param path where it came from, relative to the project if it lay inside
 * @param manifest the manifest that took it
 * @param extending the earlier delivery whose bytes this one starts with
 * @param cursor the highest cursor value that pulls had seen with this one
 */
public record Delivery(
        int number,
        String path,
        DataFile raw,
        Instant takenAt,
        long manifest,
        @Nullable Integer extending,
        @Nullable String cursor)
        implements Row {
    @Override
    public List<DataFile> holds() {
        return List.of(raw);
    }
}
