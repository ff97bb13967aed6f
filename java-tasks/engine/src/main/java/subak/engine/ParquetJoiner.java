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
import java.util.function.BiConsumer;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.RowGroup;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.Util;
import subak.core.Io;
import subak.core.lake.ParquetFooter;

/** Joins Parquet files by copying their pages as they are, which costs far less than writing them. */
public final class ParquetJoiner {
    private ParquetJoiner() {}

    /** Appends the rows of the others to the first, whose schema they have, and removes them. */
    public static Path join(List<Path> pieces) {
        return merge(pieces, (joined, next) -> {
            next.getRow_groups().forEach(joined::addToRow_groups);
            joined.setNum_rows(joined.getNum_rows() + next.getNum_rows());
        });
    }

    /** Adds the columns of the others to the first, whose row groups they match, and removes them. */
    public static Path beside(List<Path> pieces) {
        return merge(pieces, ParquetJoiner::addColumns);
    }

    private static void addColumns(FileMetaData joined, FileMetaData next) {
        if (!groupRows(joined).equals(groupRows(next))) {
            throw new IllegalStateException(
                    "row groups of " + groupRows(next) + " cannot stand beside " + groupRows(joined));
        }
        SchemaElement root = joined.getSchema().get(0);
        root.setNum_children(root.getNum_children() + next.getSchema().get(0).getNum_children());
        next.getSchema().stream().skip(1).forEach(joined::addToSchema);
        next.getColumn_orders().forEach(joined::addToColumn_orders);
        for (int index = 0; index < next.getRow_groupsSize(); index++) {
            RowGroup group = joined.getRow_groups().get(index);
            RowGroup added = next.getRow_groups().get(index);
            added.getColumns().forEach(group::addToColumns);
            group.setTotal_byte_size(group.getTotal_byte_size() + added.getTotal_byte_size());
            group.unsetTotal_compressed_size();
        }
    }

    private static List<Long> groupRows(FileMetaData file) {
        return file.getRow_groups().stream().map(RowGroup::getNum_rows).toList();
    }

    private static Path merge(List<Path> pieces, BiConsumer<FileMetaData, FileMetaData> mergeFooter) {
        Path first = pieces.get(0);
        if (pieces.size() > 1) {
            Io.run(() -> append(first, pieces.subList(1, pieces.size()), mergeFooter));
        }
        return first;
    }

    private static void append(Path first, List<Path> others, BiConsumer<FileMetaData, FileMetaData> mergeFooter)
            throws IOException {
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
                next.metadata().getRow_groups().forEach(group -> shift(group, shift));
                mergeFooter.accept(joined, next.metadata());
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

    private static void shift(RowGroup group, long shift) {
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
    }
}
