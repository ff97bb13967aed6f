package subak.validate;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import subak.core.NaturalOrder;
import subak.core.lake.DataFile;
import subak.core.lake.Definition;
import subak.core.plan.Verdict;
import subak.core.task.Context;
import subak.engine.RowDigests;
import subak.engine.pages.PagedFile;

/** Counts the entities whose values differ, bit for bit, by walking two snapshots side by side in entity order. */
final class Comparison {
    private static final int SAMPLE = 5;

    private final boolean sameColumns;
    private final List<String> sample = new ArrayList<>();
    private long added;
    private long removed;
    private long altered;

    private Comparison(boolean sameColumns) {
        this.sameColumns = sameColumns;
    }

    static Verdict.Change of(
            Context context, RowDigests digests, int version, SnapshotFiles before, SnapshotFiles after) {
        Definition definition = after.definition();
        if (!before.definition().entityColumns().equals(definition.entityColumns())) {
            return new Verdict.Change(version, false, before.rows() + after.rows(), List.of());
        }
        boolean sameColumns = List.copyOf(before.definition().types().entrySet())
                .equals(List.copyOf(definition.types().entrySet()));
        if (sameColumns && before.checksums().equals(after.checksums())) {
            return new Verdict.Change(version, true, 0, List.of());
        }
        Readers readers = new Readers(context, definition, sameColumns);

        int shards = after.files().size();
        if (before.files().size() == shards) {
            Function<Readers.Reader, Optional<Comparison>> byShard = reader -> {
                Comparison comparison = new Comparison(sameColumns);
                return PagedFile.attempt(() -> comparison.compareShards(reader, before, after))
                        ? Optional.of(comparison)
                        : Optional.empty();
            };
            // Only the files themselves can prove that nothing changed.
            Comparison found = readers.ofDigests(digests, before.definition())
                    .flatMap(byShard)
                    .filter(comparison -> comparison.entities() > 0)
                    .or(() -> readers.ofPages().flatMap(byShard))
                    .orElseGet(() -> {
                        Comparison comparison = new Comparison(sameColumns);
                        comparison.compareShards(readers.ofDuckDb(), before, after);
                        return comparison;
                    });
            // If the shards were cut by another of the entity's columns, an entity has left one and joined another.
            if (shards == 1 || definition.entity().size() == 1 || found.added == 0 || found.removed == 0) {
                return found.change(version);
            }
        }
        Comparison whole = new Comparison(sameColumns);
        whole.compare(readers.ofDuckDb(), before.files(), after.files());
        return whole.change(version);
    }

    private long entities() {
        return added + removed + altered;
    }

    private Verdict.Change change(int version) {
        return new Verdict.Change(
                version,
                sameColumns && entities() == 0,
                entities(),
                sample.stream().sorted(NaturalOrder.PATHS).toList());
    }

    private void compareShards(Readers.Reader reader, SnapshotFiles before, SnapshotFiles after) {
        for (int shard = 0; shard < after.files().size(); shard++) {
            compare(
                    reader,
                    before.files().subList(shard, shard + 1),
                    after.files().subList(shard, shard + 1));
        }
    }

    private void compare(Readers.Reader reader, List<DataFile> before, List<DataFile> after) {
        if (!sameColumns || !DataFile.checksums(before).equals(DataFile.checksums(after))) {
            reader.read(before, was -> reader.read(after, is -> walk(was, is)));
        }
    }

    private void walk(EntityCursor was, EntityCursor is) {
        boolean[] differs = new boolean[EntityCursor.STRIDE];
        while (was.hasRow() && is.hasRow()) {
            int shared = was.sharedEntities(is);
            if (shared > 0) {
                Arrays.fill(differs, 0, shared, !sameColumns);
                was.markDifferences(is, shared, differs);
                countAltered(is, differs, shared);
                was.skip(shared);
                is.skip(shared);
            } else if (was.isBefore(is)) {
                removed += passOver(was);
            } else {
                added += passOver(is);
            }
        }
        while (was.hasRow()) {
            removed += passOver(was);
        }
        while (is.hasRow()) {
            added += passOver(is);
        }
    }

    private void countAltered(EntityCursor side, boolean[] differs, int rows) {
        for (int offset = 0; offset < rows; offset++) {
            if (differs[offset]) {
                altered++;
                remember(side, offset);
            }
        }
    }

    private int passOver(EntityCursor side) {
        remember(side, 0);
        side.skip(1);
        return 1;
    }

    private void remember(EntityCursor side, int offset) {
        if (sample.size() < SAMPLE) {
            sample.add(side.entity(offset));
        }
    }
}
