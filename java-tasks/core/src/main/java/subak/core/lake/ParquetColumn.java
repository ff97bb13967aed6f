package subak.core.lake;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.Statistics;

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

    /** By the statistics, of a column of whole numbers, dates or times that DuckDB wrote with no nulls. */
    public long lowest() {
        return bounds(Statistics::getMin_value).min().orElseThrow();
    }

    public long highest() {
        return bounds(Statistics::getMax_value).max().orElseThrow();
    }

    /** Whether the statistics show that. */
    public boolean hasNoNulls() {
        return chunks.stream()
                .map(ColumnMetaData::getStatistics)
                .allMatch(each -> each != null && each.isSetNull_count() && each.getNull_count() == 0);
    }

    /** The parts that hold values. */
    public Stream<ParquetColumn> leaves() {
        return children.isEmpty() ? Stream.of(this) : children.stream().flatMap(ParquetColumn::leaves);
    }

    private LongStream bounds(Function<Statistics, byte[]> bound) {
        return chunks.stream()
                .map(chunk ->
                        ByteBuffer.wrap(bound.apply(chunk.getStatistics())).order(ByteOrder.LITTLE_ENDIAN))
                .mapToLong(bytes -> bytes.remaining() == Long.BYTES ? bytes.getLong() : bytes.getInt());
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
