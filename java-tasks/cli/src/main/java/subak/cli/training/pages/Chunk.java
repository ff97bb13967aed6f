package subak.cli.training.pages;

import com.github.luben.zstd.Zstd;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.util.Arrays;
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

/** One column of one row group, unpacked but not decoded. It moves to rows in rising order, and its buffers are used again. */
final class Chunk {
    private static final int LARGEST = 64 << 20;

    private byte[] stored = new byte[0];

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

    void load(FileChannel file, SchemaElement column, ColumnMetaData chunk) throws IOException, UnusualFile {
        type = column.getType();
        require(
                chunk.getCodec() == CompressionCodec.ZSTD
                        && chunk.getTotal_uncompressed_size() < LARGEST
                        && chunk.getTotal_compressed_size() < LARGEST,
                "its packing");
        require(
                column.getRepetition_type() == FieldRepetitionType.OPTIONAL
                        && (type != Type.FIXED_LEN_BYTE_ARRAY || column.getType_length() == 16),
                "a column's type");
        ByteArrayInputStream in = read(file, chunk);
        PageHeader header = Util.readPageHeader(in);
        int page = 0;
        int dictionarySize = 0;
        if (header.isSetDictionary_page_header()) {
            dictionarySize = header.getDictionary_page_header().getNum_values();
            page = unpack(in, header, chunk, 0);
            header = Util.readPageHeader(in);
        }
        DataPageHeader data = header.getData_page_header();
        require(
                header.isSetData_page_header()
                        && data.getNum_values() == chunk.getNum_values()
                        && data.getDefinition_level_encoding() == Encoding.RLE,
                "its pages");
        int end = page + unpack(in, header, chunk, page);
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
        if (type == Type.BYTE_ARRAY) {
            findTexts(plain ? data.getNum_values() : dictionarySize, plain ? end : page);
        }
    }

    /** Gives whether the row has a value. */
    boolean moveTo(int row) {
        int index = present.onesBefore(row);
        if (present.get(row) == 0) {
            return false;
        }
        slot = dictionaryIndexes == null ? index : dictionaryIndexes.get(index);
        return true;
    }

    /** As {@link subak.engine.InVector#bits} gives it. */
    long bits() {
        return switch (type) {
            case BOOLEAN -> (pages[values + slot / 8] >> (slot % 8)) & 1;
            case INT32 -> (int) Runs.word(pages, values + slot * 4);
            case FIXED_LEN_BYTE_ARRAY -> Long.reverseBytes(Runs.word(pages, values + slot * 16 + 8));
            default -> Runs.word(pages, values + slot * 8);
        };
    }

    long highBits() {
        return type == Type.FIXED_LEN_BYTE_ARRAY
                ? Long.reverseBytes(Runs.word(pages, values + slot * 16))
                : bits() >> 63;
    }

    byte[] text() {
        return Arrays.copyOfRange(pages, texts[slot] + Integer.BYTES, texts[slot + 1]);
    }

    int compareText(byte[] other) {
        return Arrays.compareUnsigned(pages, texts[slot] + Integer.BYTES, texts[slot + 1], other, 0, other.length);
    }

    private ByteArrayInputStream read(FileChannel file, ColumnMetaData chunk) throws IOException, UnusualFile {
        int length = (int) chunk.getTotal_compressed_size();
        stored = atLeast(stored, length);
        pages = atLeast(pages, (int) chunk.getTotal_uncompressed_size() + Long.BYTES);
        file.position(
                chunk.isSetDictionary_page_offset() ? chunk.getDictionary_page_offset() : chunk.getData_page_offset());
        require(Channels.newInputStream(file).readNBytes(stored, 0, length) == length, "its length");
        return new ByteArrayInputStream(stored, 0, length);
    }

    private int unpack(ByteArrayInputStream in, PageHeader header, ColumnMetaData chunk, int to)
            throws IOException, UnusualFile {
        int size = header.getUncompressed_page_size();
        int from = (int) chunk.getTotal_compressed_size() - in.available();
        in.skipNBytes(header.getCompressed_page_size());
        require(
                Zstd.decompressByteArray(pages, to, size, stored, from, header.getCompressed_page_size()) == size,
                "a page's size");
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

    private static byte[] atLeast(byte[] buffer, int length) {
        return buffer.length >= length ? buffer : new byte[length];
    }

    private static void require(boolean usual, String what) throws UnusualFile {
        if (!usual) {
            throw new UnusualFile(what);
        }
    }
}
