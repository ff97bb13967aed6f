package subak.core.lake;

import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.SchemaElement;

/**
 * A column of a Parquet file, or a part of a nested one.
 *
 * @param chunks its values' description in each row group; none if it has children
 */
public record ParquetColumn(SchemaElement element, List<ParquetColumn> children, List<ColumnMetaData> chunks) {
    /** The file's columns, in order. */
    public static List<ParquetColumn> of(ParquetFooter footer) {
        FileMetaData file = footer.metadata();
        return read(file, file.getSchema().iterator(), new AtomicInteger()).children();
    }

    public String name() {
        return element.getName();
    }

    /** The parts that hold values. */
    public Stream<ParquetColumn> leaves() {
        return children.isEmpty() ? Stream.of(this) : children.stream().flatMap(ParquetColumn::leaves);
    }

    private static ParquetColumn read(FileMetaData file, Iterator<SchemaElement> depthFirst, AtomicInteger leaves) {
        SchemaElement element = depthFirst.next();
        List<ParquetColumn> children = new ArrayList<>();
        while (children.size() < element.getNum_children()) {
            children.add(read(file, depthFirst, leaves));
        }
        if (!children.isEmpty()) {
            return new ParquetColumn(element, children, List.of());
        }
        int leaf = leaves.getAndIncrement();
        return new ParquetColumn(
                element,
                children,
                file.getRow_groups().stream()
                        .map(group -> group.getColumns().get(leaf).getMeta_data())
                        .toList());
    }
}
