package subak.validate;

import java.nio.IntBuffer;
import subak.engine.ColumnValues;

/** Some rows' {@link RowDigests}, standing in for all their features. */
record DigestColumn(IntBuffer digests) implements ColumnValues {
    @Override
    public boolean isNull(int row) {
        return false;
    }

    @Override
    public long bits(int row) {
        return digests.get(row);
    }

    @Override
    public long highBits(int row) {
        return bits(row) >> 63;
    }

    @Override
    public byte[] utf8(int row) {
        throw new IllegalStateException("a digest is no text");
    }

    @Override
    public int equalRows(int row, ColumnValues other, int otherRow, int count) {
        int differs = digests.slice(row, count).mismatch(((DigestColumn) other).digests.slice(otherRow, count));
        return differs < 0 ? count : differs;
    }
}
