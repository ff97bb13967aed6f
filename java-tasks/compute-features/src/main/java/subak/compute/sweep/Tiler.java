package subak.compute.sweep;

import static java.util.Objects.requireNonNull;

import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.duckdb.DuckDBDataChunkReader;
import subak.compute.fold.Cells;
import subak.compute.fold.Measure;
import subak.compute.values.Dictionary;
import subak.core.project.DataType;
import subak.engine.Feed;
import subak.engine.InVector;

/** Reduces the events of a few days, which come in order, to tiles: a cell of each measure for each entity and day. */
final class Tiler {
    private final Blueprint blueprint;
    private final EntityRange range;
    private final int dayColumn;
    private final List<DataType> keyTypes;

    /** The entities and days seen, inside the range or not. */
    private final Dictionary keys;

    /** For each key, its tile, or -1 if it lies outside the range. */
    private int[] tileOfKey = new int[0];

    private int tileCount;
    private final List<Cells> events;
    private final List<Cells> tiles;
    private final Map<Measure.Operand, List<Integer>> measuresByOperand = new HashMap<>();
    private final Map<LocalDate, Long> withoutEntity = new HashMap<>();

    private final int[] rows = new int[Feed.CHUNK];
    private final int[] tileOfRow = new int[Feed.CHUNK];
    private final int[] valuedRows = new int[Feed.CHUNK];
    private final int[] tileOfValuedRow = new int[Feed.CHUNK];

    Tiler(Blueprint blueprint, EntityRange range, Domains domains) {
        this.blueprint = blueprint;
        this.range = range;
        dayColumn = blueprint.entity().size();
        keyTypes = Stream.concat(blueprint.entityTypes().stream(), Stream.of(DataType.DATE))
                .toList();
        keys = new Dictionary(keyTypes);

        events = domains.newCells(Feed.CHUNK);
        tiles = domains.newCells(0);
        for (int measure = 0; measure < tiles.size(); measure++) {
            measuresByOperand
                    .computeIfAbsent(blueprint.measures().get(measure).operand(), operand -> new ArrayList<>())
                    .add(measure);
        }
    }

    /** Takes a chunk of {@link Blueprint#query}. */
    void add(DuckDBDataChunkReader chunk) {
        List<InVector> key = IntStream.rangeClosed(0, dayColumn)
                .mapToObj(column -> new InVector(chunk, column, keyTypes.get(column)))
                .toList();
        int count = findTiles(key, keepEntities(key, (int) chunk.rowCount()));
        for (int index = 0; index < blueprint.operands().size(); index++) {
            Measure.Operand operand = blueprint.operands().get(index);
            InVector values = new InVector(chunk, dayColumn + 1 + index, operand.type());
            int valued = keepValued(values, count);
            for (int measure : requireNonNull(measuresByOperand.get(operand))) {
                events.get(measure).read(values, valuedRows, valued);
                tiles.get(measure).reserve(tileCount);
                tiles.get(measure).scatter(events.get(measure), tileOfValuedRow, valued);
            }
        }
    }

    Map<LocalDate, Long> withoutEntity() {
        return withoutEntity;
    }

    /** Ends the days. This part needs no lock, unlike {@link #number}. */
    LooseTiles finish() {
        tiles.forEach(Cells::endOfDay);
        int[] days = new int[tileCount];
        for (int key = 0; key < keys.size(); key++) {
            if (tileOfKey[key] >= 0) {
                days[tileOfKey[key]] = (int) keys.tuples().word(key, dayColumn);
            }
        }
        return new LooseTiles(days, tiles);
    }

    /** Gives the tiles their entities' numbers in a dictionary that other days share. */
    void number(LooseTiles finished, Dictionary entities) {
        for (int key = 0, tile = 0; key < keys.size(); ) {
            int count = 0;
            for (; key < keys.size() && count < Feed.CHUNK; key++) {
                rows[count] = key;
                count += ~tileOfKey[key] >>> 31;
            }
            entities.add(keys.tuples(), rows, count, tileOfRow);
            System.arraycopy(tileOfRow, 0, finished.owners(), tile, count);
            tile += count;
        }
    }

    /** Makes it ready for other days. A new one would touch new memory, which is slow. */
    void clear() {
        keys.clear();
        tiles.forEach(Cells::clear);
        withoutEntity.clear();
        tileCount = 0;
    }

    private int keepEntities(List<InVector> key, int chunkRows) {
        Arrays.setAll(rows, row -> row);
        int count = chunkRows;
        for (InVector column : key.subList(0, dayColumn)) {
            if (!column.mayHaveNulls()) {
                continue;
            }
            int kept = 0;
            for (int i = 0; i < count; i++) {
                if (column.isNull(rows[i])) {
                    withoutEntity.merge(LocalDate.ofEpochDay(key.get(dayColumn).bits(rows[i])), 1L, Long::sum);
                } else {
                    rows[kept++] = rows[i];
                }
            }
            count = kept;
        }
        return count;
    }

    private int findTiles(List<InVector> key, int count) {
        int known = keys.size();
        keys.add(key, rows, count, tileOfRow);
        if (tileOfKey.length < keys.size()) {
            tileOfKey = Arrays.copyOf(tileOfKey, keys.size() * 2);
        }
        for (int added = known; added < keys.size(); added++) {
            tileOfKey[added] = range.holds(keys.tuples(), added) ? tileCount++ : -1;
        }
        int kept = 0;
        for (int i = 0; i < count; i++) {
            int tile = tileOfKey[tileOfRow[i]];
            rows[kept] = rows[i];
            tileOfRow[kept] = tile;
            kept += tile >= 0 ? 1 : 0;
        }
        return kept;
    }

    private int keepValued(InVector values, int count) {
        if (!values.mayHaveNulls()) {
            System.arraycopy(rows, 0, valuedRows, 0, count);
            System.arraycopy(tileOfRow, 0, tileOfValuedRow, 0, count);
            return count;
        }
        int kept = 0;
        for (int i = 0; i < count; i++) {
            valuedRows[kept] = rows[i];
            tileOfValuedRow[kept] = tileOfRow[i];
            kept += values.isNull(rows[i]) ? 0 : 1;
        }
        return kept;
    }
}
