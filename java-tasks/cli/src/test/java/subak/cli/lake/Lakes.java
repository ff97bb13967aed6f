package subak.cli.lake;

import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.LocalDate;
import java.util.List;
import java.util.UUID;
import subak.core.Io;
import subak.core.lake.Lake;
import subak.core.lake.Layout;
import subak.core.lake.Manifest;
import subak.core.lake.Partition;
import subak.core.lake.Retraction;
import subak.core.lake.Table;

/** Small commits, made without the pipeline. */
final class Lakes {
    static final LocalDate DAY = LocalDate.parse("2026-11-01");

    private Lakes() {}

    /** Adds one row under a name, so that a commit that is lost or made twice shows in their number. */
    static Manifest count(Lake lake, String name) {
        return lake.commit(
                "test",
                (base, commit) -> commit.put(
                        Table.RETRACTIONS,
                        name,
                        base.rows(Table.RETRACTIONS, name).size() + 1,
                        new Retraction(commit.time())));
    }

    /** A day's partition, of one file that holds the text. */
    static Partition partition(Lake lake, LocalDate day, String text) {
        Path file = Io.get(() -> Files.writeString(
                Files.createDirectories(lake.store().scratch()).resolve(UUID.randomUUID() + ".tmp"), text));
        return new Partition(
                List.of(lake.add(Layout.partition("orders", List.of(), day), "parquet", file, 1)), Instant.EPOCH);
    }

    static Partition put(Lake lake, LocalDate day, String text) {
        Partition partition = partition(lake, day, text);
        lake.commit("test", (base, commit) -> commit.put(Table.PARTITIONS, "orders", day, partition));
        return partition;
    }
}
