package subak.core.lake;

import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * An immutable file of the lake.
 *
 * @param rows the rows of a Parquet file; zero for a raw copy
 * @param shard which shard of its day it holds, if the day is sharded
 */
public record DataFile(
        String path,
        long bytes,
        String sha256,
        long rows,
        @Nullable Integer shard) {
    public DataFile inShard(@Nullable Integer number) {
        return new DataFile(path, bytes, sha256, rows, number);
    }

    /** The Hive folders that it lies in, such as {@code unit=pond/event_date=2026-03-01}. */
    public String folders() {
        return Stream.of(path.split("/", -1)).filter(part -> part.contains("=")).collect(joining("/"));
    }

    public static List<String> checksums(List<DataFile> files) {
        return files.stream().map(DataFile::sha256).toList();
    }

    public static long rows(List<DataFile> files) {
        return files.stream().mapToLong(DataFile::rows).sum();
    }
}
