package subak.engine.pages;

import subak.engine.ColumnValues;

/** A {@link Chunk} whose rows can be read in any order, and compared a stretch at a time as bytes. */
public final class IndexedChunk implements ColumnValues {
    private final Chunk chunk = new Chunk();

    /** A bit for each row that has a value, and how many have one before each word. */
    private long[] present = new long[0];

    private int[] before = new int[0];

    /** For each value, its slot in the dictionary, if there is one. */
    private int[] slots = new int[0];

    private boolean plain;

    public void load(PagedFile file, int group, int column, Unpacker unpacker) {
        file.load(group, column, chunk, unpacker);
        int rows = file.rows(group);
        present = chunk.presence().bitmap(rows);
        before = new int[present.length];
        for (int word = 1; word < present.length; word++) {
            before[word] = before[word - 1] + Long.bitCount(present[word - 1]);
        }
        Runs indexes = chunk.dictionaryIndexes();
        plain = indexes == null;
        if (indexes != null) {
            slots = slots.length < rows ? new int[rows] : slots;
            indexes.unpack(slots, valuesBefore(rows));
        }
    }

    @Override
    public boolean isNull(int row) {
        return (present[row >> 6] >>> row & 1) == 0;
    }

    @Override
    public long bits(int row) {
        return at(row).bits();
    }

    @Override
    public long highBits(int row) {
        return at(row).highBits();
    }

    @Override
    public byte[] utf8(int row) {
        return at(row).text();
    }

    @Override
    public int equalRows(int row, ColumnValues values, int otherRow, int count) {
        IndexedChunk other = (IndexedChunk) values;
        int alike = 0;
        for (int step = Long.SIZE; step == Long.SIZE && alike < count; alike += step) {
            step = Long.numberOfTrailingZeros(presentFrom(row + alike) ^ other.presentFrom(otherRow + alike));
        }
        alike = Math.min(alike, count);
        int first = valuesBefore(row);
        int length = valuesBefore(row + alike) - first;
        int equal = equalValues(first, other, other.valuesBefore(otherRow), length);
        return equal == length ? alike : rowOfValue(first + equal, row, row + alike) - row;
    }

    private int equalValues(int first, IndexedChunk other, int otherFirst, int count) {
        if (plain && other.plain) {
            return chunk.equalSlots(first, other.chunk, otherFirst, count);
        }
        int equal = 0;
        while (equal < count && chunk.sameValue(slot(first + equal), other.chunk, other.slot(otherFirst + equal))) {
            equal++;
        }
        return equal;
    }

    private int rowOfValue(int value, int from, int to) {
        int low = from;
        int high = to - 1;
        while (low < high) {
            int middle = (low + high) >>> 1;
            if (valuesBefore(middle + 1) > value) {
                high = middle;
            } else {
                low = middle + 1;
            }
        }
        return low;
    }

    private long presentFrom(int row) {
        return present[row >> 6] >>> row | present[(row >> 6) + 1] << 1 << ~row;
    }

    private int valuesBefore(int row) {
        return before[row >> 6] + Long.bitCount(present[row >> 6] & ((1L << row) - 1));
    }

    private int slot(int value) {
        return plain ? value : slots[value];
    }

    private Chunk at(int row) {
        chunk.moveToSlot(slot(valuesBefore(row)));
        return chunk;
    }
}
