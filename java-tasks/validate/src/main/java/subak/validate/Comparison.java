package subak.validate;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import subak.core.NaturalOrder;
import subak.core.lake.DataFile;
import subak.core.lake.Definition;
import subak.core.plan.Verdict;
import subak.core.project.DataType;
import subak.core.project.Field;
import subak.core.task.Context;
import subak.engine.Duck;
import subak.engine.Sql;
import subak.engine.pages.PagedFile;

/** Counts the entities whose values differ, bit for bit, by walking two snapshots side by side in entity order. */
final class Comparison {
    private static final int SAMPLE = 5;

    private final Context context;
    private final List<String> entity;
    private final boolean sameColumns;
    private final boolean byPages;

    /** The entity's columns and, if both sides have the same, the rest; each as SQL and the type that it is read as. */
    private final List<Field> fields = new ArrayList<>();

    private final boolean sortedAsRead;
    private final boolean hasOnlyOwnTypes;
    private final List<String> sample = new ArrayList<>();
    private long added;
    private long removed;
    private long altered;

    private Comparison(Context context, Definition definition, boolean sameColumns, boolean byPages) {
        this.byPages = byPages;
        this.context = context;
        this.entity = definition.entity();
        this.sameColumns = sameColumns;
        List<Definition.Output> columns = definition
                .columns()
                .subList(0, sameColumns ? definition.columns().size() : entity.size());
        for (Definition.Output column : columns) {
            // The text of a list, map or other rare type spells out every bit of it.
            fields.add(DataType.ofSql(column.type())
                    .map(type -> new Field(Sql.name(column.name()), type))
                    .orElse(new Field(Sql.name(column.name()) + "::VARCHAR", DataType.STRING)));
        }
        this.hasOnlyOwnTypes = columns.stream()
                .allMatch(column -> DataType.ofSql(column.type()).isPresent());
        this.sortedAsRead = columns.stream()
                .limit(entity.size())
                .allMatch(column -> DataType.ofSql(column.type()).isPresent());
    }

    static Verdict.Change of(Context context, int version, SnapshotFiles before, SnapshotFiles after) {
        List<Map.Entry<String, String>> was =
                List.copyOf(before.definition().types().entrySet());
        List<Map.Entry<String, String>> is =
                List.copyOf(after.definition().types().entrySet());
        List<String> entity = after.definition().entity();
        if (!before.definition().entityColumns().equals(after.definition().entityColumns())) {
            return new Verdict.Change(version, false, before.rows() + after.rows(), List.of());
        }
        boolean sameColumns = was.equals(is);
        if (sameColumns && before.checksums().equals(after.checksums())) {
            return new Verdict.Change(version, true, 0, List.of());
        }
        int shards = after.files().size();
        if (before.files().size() == shards) {
            Comparison paged = new Comparison(context, after.definition(), sameColumns, true);
            Comparison byShard = paged;
            if (!paged.hasOnlyOwnTypes || !PagedFile.attempt(() -> paged.compareShards(before, after))) {
                byShard = new Comparison(context, after.definition(), sameColumns, false);
                byShard.compareShards(before, after);
            }
            // If the shards were cut by another of the entity's columns, an entity has left one and joined another.
            if (shards == 1 || entity.size() == 1 || byShard.added == 0 || byShard.removed == 0) {
                return byShard.change(version);
            }
        }
        Comparison whole = new Comparison(context, after.definition(), sameColumns, false);
        whole.compare(before.files(), after.files());
        return whole.change(version);
    }

    private Verdict.Change change(int version) {
        long entities = added + removed + altered;
        return new Verdict.Change(
                version,
                sameColumns && entities == 0,
                entities,
                sample.stream().sorted(NaturalOrder.PATHS).toList());
    }

    private void compareShards(SnapshotFiles before, SnapshotFiles after) {
        for (int shard = 0; shard < after.files().size(); shard++) {
            compare(before.files().subList(shard, shard + 1), after.files().subList(shard, shard + 1));
        }
    }

    private void compare(List<DataFile> before, List<DataFile> after) {
        if (sameColumns && DataFile.checksums(before).equals(DataFile.checksums(after))) {
            return;
        }
        if (byPages) {
            comparePages(before.get(0), after.get(0));
            return;
        }
        Duck duck = Duck.of(context);
        duck.stream(
                query(before),
                was -> duck.stream(query(after), is -> {
                    walk(Batches.of(was, types()), Batches.of(is, types()));
                    return true;
                }));
    }

    /** Equal stretches of two files are equal as bytes, so nearly nothing has to be decoded. */
    private void comparePages(DataFile before, DataFile after) {
        long memory = context.resources().heap() / (4L * context.resources().threads());
        try (PagedFile was = new PagedFile(context.lake().local(before));
                PagedFile is = new PagedFile(context.lake().local(after))) {
            walk(Batches.of(was, memory), Batches.of(is, memory));
        }
    }

    private List<DataType> types() {
        return fields.stream().map(Field::type).toList();
    }

    private String query(List<DataFile> files) {
        String order = files.size() == 1 && sortedAsRead
                ? ""
                : IntStream.rangeClosed(1, entity.size())
                        .mapToObj(String::valueOf)
                        .collect(joining(", ", " ORDER BY ", ""));
        return "SELECT " + fields.stream().map(Field::name).collect(joining(", ")) + " FROM "
                + Sql.parquet(context.lake().local(files)) + order;
    }

    private void walk(Batches before, Batches after) {
        EntityCursor was = new EntityCursor(before, types(), entity.size());
        EntityCursor is = new EntityCursor(after, types(), entity.size());
        boolean[] differs = new boolean[EntityCursor.STRIDE];
        while (was.hasRow() && is.hasRow()) {
            int shared = was.sharedEntities(is);
            if (shared > 0) {
                Arrays.fill(differs, 0, shared, !sameColumns);
                was.markDifferences(is, shared, differs);
                for (int offset = 0; offset < shared; offset++) {
                    if (differs[offset]) {
                        altered++;
                        remember(is, offset);
                    }
                }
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
