package subak.engine;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.RowGroup;
import org.apache.parquet.format.Util;
import subak.core.Io;
import subak.core.lake.ParquetFooter;

/** Joins Parquet files with one schema by copying their row groups as they are, which costs far less than writing them. */
public final class ParquetJoiner {
    private ParquetJoiner() {}

    /** Appends the others to the first, and removes them. */
    public static Path join(List<Path> pieces) {
        Path first = pieces.get(0);
        if (pieces.size() > 1) {
            Io.run(() -> append(first, pieces.subList(1, pieces.size())));
        }
        return first;
    }

    private static void append(Path first, List<Path> others) throws IOException {
        byte[] magic = ParquetFooter.MAGIC.getBytes(UTF_8);
        ParquetFooter footer = ParquetFooter.of(first);
        FileMetaData joined = footer.metadata();
        try (FileChannel channel = FileChannel.open(first, StandardOpenOption.WRITE)) {
            channel.truncate(footer.offset()).position(footer.offset());
            for (Path piece : others) {
                ParquetFooter next = ParquetFooter.of(piece);
                long shift = channel.position() - magic.length;
                try (FileChannel in = FileChannel.open(piece)) {
                    for (long at = magic.length; at < next.offset(); ) {
                        at += in.transferTo(at, next.offset() - at, channel);
                    }
                }
                next.metadata().getRow_groups().forEach(group -> joined.addToRow_groups(shifted(group, shift)));
                joined.setNum_rows(joined.getNum_rows() + next.rows());
                Files.delete(piece);
            }
            ByteArrayOutputStream end = new ByteArrayOutputStream();
            Util.writeFileMetaData(joined, end);
            end.write(ByteBuffer.allocate(Integer.BYTES)
                    .order(ByteOrder.LITTLE_ENDIAN)
                    .putInt(end.size())
                    .array());
            end.write(magic);
            end.writeTo(Channels.newOutputStream(channel));
        }
    }

    private static RowGroup shifted(RowGroup group, long shift) {
        group.unsetOrdinal();
        if (group.isSetFile_offset()) {
            group.setFile_offset(group.getFile_offset() + shift);
        }
        for (ColumnChunk chunk : group.getColumns()) {
            // A page index holds offsets of its own, and is optional.
            chunk.unsetOffset_index_offset();
            chunk.unsetOffset_index_length();
            chunk.unsetColumn_index_offset();
            chunk.unsetColumn_index_length();
            chunk.setFile_offset(0);
            ColumnMetaData column = chunk.getMeta_data();
            column.setData_page_offset(column.getData_page_offset() + shift);
            if (column.isSetDictionary_page_offset()) {
                column.setDictionary_page_offset(column.getDictionary_page_offset() + shift);
            }
        }
        return group;
    }
}
