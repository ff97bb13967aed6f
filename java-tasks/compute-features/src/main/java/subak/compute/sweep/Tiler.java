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
import subak.compute.values.Tuples;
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
    private int[] tileOfKey;

    private int tileCount;
    private final List<Cells> events;
    private final List<Cells> tiles;
    private final Map<Measure.Operand, List<Integer>> measuresByOperand = new HashMap<>();
    private final Map<LocalDate, Long> withoutEntity = new HashMap<>();

    private final int[] rows = new int[Feed.CHUNK];
    private final int[] tileOfRow = new int[Feed.CHUNK];
    private final int[] valuedRows = new int[Feed.CHUNK];
    private final int[] tileOfValuedRow = new int[Feed.CHUNK];

    /** Tiles whose entities are not numbered yet. */
    record Result(LooseTiles tiles, Tuples keys, int[] keyOfTile, Map<LocalDate, Long> withoutEntity) {
        /** By a dictionary that other days share. */
        LooseTiles numberedBy(Dictionary entities) {
            int[] numbers = new int[Feed.CHUNK];
            for (int start = 0; start < keyOfTile.length; start += Feed.CHUNK) {
                int count = Math.min(Feed.CHUNK, keyOfTile.length - start);
                entities.add(keys, Arrays.copyOfRange(keyOfTile, start, start + count), count, numbers);
                System.arraycopy(numbers, 0, tiles.owners(), start, count);
            }
            return tiles;
        }
    }

    /** Knowing about how many keys to expect saves growing to that size. */
    Tiler(Blueprint blueprint, EntityRange range, Domains domains, int expectedKeys) {
        this.blueprint = blueprint;
        this.range = range;
        dayColumn = blueprint.entity().size();
        keyTypes = Stream.concat(blueprint.entityTypes().stream(), Stream.of(DataType.DATE))
                .toList();
        keys = new Dictionary(keyTypes);
        int room = expectedKeys + expectedKeys / 16 + Feed.CHUNK;
        keys.reserve(room);
        tileOfKey = new int[room];
        events = domains.newCells(Feed.CHUNK);
        tiles = domains.newCells(room);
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

    Result finish() {
        for (Cells cells : tiles) {
            cells.resize(tileCount);
            cells.endOfDay();
        }
        int[] keyOfTile = new int[tileCount];
        int[] days = new int[tileCount];
        for (int key = 0; key < keys.size(); key++) {
            if (tileOfKey[key] >= 0) {
                keyOfTile[tileOfKey[key]] = key;
                days[tileOfKey[key]] = (int) keys.tuples().word(key, dayColumn);
            }
        }
        return new Result(new LooseTiles(days, tiles), keys.tuples(), keyOfTile, withoutEntity);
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
