package subak.engine.pages;

import com.github.luben.zstd.ZstdDecompressCtx;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.stream.IntStream;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.CompressionCodec;
import org.apache.parquet.format.DataPageHeader;
import org.apache.parquet.format.Encoding;
import org.apache.parquet.format.FieldRepetitionType;
import org.apache.parquet.format.PageHeader;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.Type;
import org.apache.parquet.format.Util;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.util.ByteBufferBackedInputStream;

/** One column of one row group, unpacked but not decoded. It moves to rows in rising order, and its buffers are used again. */
public final class Chunk {
    private static final int LARGEST = 64 << 20;

    /** The dictionary, if there is one, and then the data page. */
    private byte[] pages = new byte[0];

    /** Where each plain text starts, at its length. */
    private int[] texts = new int[0];

    private Type type = Type.INT64;
    private int values;
    private Runs present = new Runs(pages, 0, 1);
    private @Nullable Runs dictionaryIndexes;

    /** Which of the plain values the current row has. */
    private int slot;

    private boolean hasNoNulls;

    void load(ByteBuffer file, ZstdDecompressCtx zstd, SchemaElement column, ColumnMetaData chunk) throws IOException {
        type = column.getType();
        require(
                chunk.getCodec() == CompressionCodec.ZSTD && chunk.getTotal_uncompressed_size() < LARGEST,
                "its packing");
        require(
                column.getRepetition_type() == FieldRepetitionType.OPTIONAL
                        && (type != Type.FIXED_LEN_BYTE_ARRAY || column.getType_length() == 16),
                "a column's type");
        if (pages.length < chunk.getTotal_uncompressed_size() + Long.BYTES) {
            pages = new byte[(int) chunk.getTotal_uncompressed_size() + Long.BYTES];
        }
        file.position((int)
                (chunk.isSetDictionary_page_offset()
                        ? chunk.getDictionary_page_offset()
                        : chunk.getData_page_offset()));
        InputStream in = new ByteBufferBackedInputStream(file);
        PageHeader header = Util.readPageHeader(in);
        int page = 0;
        int dictionarySize = 0;
        if (header.isSetDictionary_page_header()) {
            dictionarySize = header.getDictionary_page_header().getNum_values();
            page = unpack(file, zstd, header, 0);
            header = Util.readPageHeader(in);
        }
        DataPageHeader data = header.getData_page_header();
        require(
                header.isSetData_page_header()
                        && data.getNum_values() == chunk.getNum_values()
                        && data.getDefinition_level_encoding() == Encoding.RLE,
                "its pages");
        int end = page + unpack(file, zstd, header, page);
        present = new Runs(pages, page + Integer.BYTES, 1);
        int body = page + Integer.BYTES + (int) Runs.word(pages, page);
        boolean plain = data.getEncoding() == Encoding.PLAIN;
        require(
                plain
                        || data.getEncoding() == Encoding.PLAIN_DICTIONARY
                        || data.getEncoding() == Encoding.RLE_DICTIONARY,
                "an encoding");
        dictionaryIndexes = plain ? null : new Runs(pages, body + 1, pages[body]);
        values = plain ? body : 0;
        hasNoNulls = chunk.isSetStatistics()
                && chunk.getStatistics().isSetNull_count()
                && chunk.getStatistics().getNull_count() == 0;
        if (type == Type.BYTE_ARRAY) {
            findTexts(plain ? data.getNum_values() : dictionarySize, plain ? end : page);
        }
    }

    /** Whether it can also move backwards, as it can with plain values and no nulls. */
    public boolean isAddressable() {
        return hasNoNulls && dictionaryIndexes == null;
    }

    /** Gives whether the row has a value. */
    public boolean moveTo(int row) {
        int index = hasNoNulls ? row : present.onesBefore(row);
        if (!hasNoNulls && present.get(row) == 0) {
            return false;
        }
        slot = dictionaryIndexes == null ? index : dictionaryIndexes.get(index);
        return true;
    }

    /** As {@link subak.engine.ColumnValues#bits} gives it. */
    public long bits() {
        return switch (type) {
            case BOOLEAN -> bit(slot);
            case INT32 -> (int) Runs.word(pages, values + slot * 4);
            case FIXED_LEN_BYTE_ARRAY -> Long.reverseBytes(Runs.word(pages, values + slot * 16 + 8));
            default -> Runs.word(pages, values + slot * 8);
        };
    }

    public long highBits() {
        return type == Type.FIXED_LEN_BYTE_ARRAY
                ? Long.reverseBytes(Runs.word(pages, values + slot * 16))
                : bits() >> 63;
    }

    public byte[] text() {
        return Arrays.copyOfRange(pages, texts[slot] + Integer.BYTES, texts[slot + 1]);
    }

    public int compareText(byte[] other) {
        return Arrays.compareUnsigned(pages, texts[slot] + Integer.BYTES, texts[slot + 1], other, 0, other.length);
    }

    Runs presence() {
        return present;
    }

    @Nullable
    Runs dictionaryIndexes() {
        return dictionaryIndexes;
    }

    void moveToSlot(int index) {
        slot = index;
    }

    boolean sameValue(int index, Chunk other, int otherIndex) {
        if (type == Type.INT64 || type == Type.DOUBLE) {
            return Runs.word(pages, values + index * 8) == Runs.word(other.pages, other.values + otherIndex * 8);
        }
        if (type == Type.BOOLEAN) {
            return bit(index) == other.bit(otherIndex);
        }
        return Arrays.equals(
                pages,
                start(index),
                start(index + 1),
                other.pages,
                other.start(otherIndex),
                other.start(otherIndex + 1));
    }

    /** How many plain values, up to {@code count}, are the same in both from these slots on. */
    int equalSlots(int first, Chunk other, int otherFirst, int count) {
        if (type == Type.BOOLEAN) {
            return IntStream.range(0, count)
                    .filter(i -> !sameValue(first + i, other, otherFirst + i))
                    .findFirst()
                    .orElse(count);
        }
        int differs = Arrays.mismatch(
                pages,
                start(first),
                start(first + count),
                other.pages,
                other.start(otherFirst),
                other.start(otherFirst + count));
        if (differs < 0) {
            return count;
        }
        if (type != Type.BYTE_ARRAY) {
            return differs / (start(1) - start(0));
        }
        int found = Arrays.binarySearch(texts, first, first + count, texts[first] + differs);
        return (found >= 0 ? found : -found - 2) - first;
    }

    private int start(int index) {
        return switch (type) {
            case BYTE_ARRAY -> texts[index];
            case INT32 -> values + index * 4;
            case FIXED_LEN_BYTE_ARRAY -> values + index * 16;
            default -> values + index * 8;
        };
    }

    private int bit(int index) {
        return (pages[values + index / 8] >> (index % 8)) & 1;
    }

    private int unpack(ByteBuffer file, ZstdDecompressCtx zstd, PageHeader header, int to) {
        int size = header.getUncompressed_page_size();
        int packed = header.getCompressed_page_size();
        require(
                zstd.decompressDirectByteBufferToByteArray(pages, to, size, file, file.position(), packed) == size,
                "a page's size");
        file.position(file.position() + packed);
        return size;
    }

    private void findTexts(int most, int end) {
        if (texts.length <= most) {
            texts = new int[most + 1];
        }
        texts[0] = values;
        for (int i = 0; i < most && texts[i] < end; i++) {
            texts[i + 1] = texts[i] + Integer.BYTES + (int) Runs.word(pages, texts[i]);
        }
    }

    private static void require(boolean usual, String what) {
        if (!usual) {
            throw new UnusualFile(what);
        }
    }
}
