package subak.core.lake;

import java.time.ZoneId;
import java.util.List;
import org.jspecify.annotations.Nullable;
import subak.core.project.Field;
import subak.core.project.Source;

/**
 * What a source's partitions were made from, and what a reader needs to know of them.
 *
 * @param merging the {@link Source#merging()} that they were made under
 * @param through the number of the last delivery merged
 * @param batches a digest of the batches up to that one, which differs once any is typed again
 * @param without the retracted deliveries that they leave out
 * @param definition the source's part of the project file, as JSON
 */
public record MergedSource(
        String merging,
        int through,
        String batches,
        List<Integer> without,
        List<Field> columns,
        String time,
        List<String> key,
        List<String> partitionBy,
        Source.@Nullable Shards shards,
        ZoneId zone,
        String definition)
        implements Row {}
