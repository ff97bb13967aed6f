package subak.core.lake;

import java.time.Instant;
import java.util.List;
import subak.core.Digest;

/**
 * One day of a source: a file for each combination of {@code partition_by} values and shard, in the order of their
 * paths in the view. A file holds the source's columns apart from the folder columns, sorted by time and then key. With
 * no key it also holds {@link #DELIVERY} and {@link Batch#LINE}, and is sorted by time, the delivery's path in natural
 * order, and line.
 *
 * @param newest the time of the last event; for a date, its local midnight
 */
public record Partition(List<DataFile> files, Instant newest) implements Row {
    /** An INTEGER: the number of the delivery that brought the row. */
    public static final String DELIVERY = "_delivery";

    /** Changes whenever the rows do. A merge writes a day again only if its rows changed. */
    public String identity() {
        return Digest.of(files.stream()
                .map(file -> List.of(Layout.view(file), file.sha256()))
                .toList());
    }

    @Override
    public List<DataFile> holds() {
        return files;
    }
}
