package subak.extract.judge;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.stream.Stream;
import org.apache.parquet.format.RowGroup;
import org.apache.parquet.format.Statistics;
import subak.core.lake.ParquetFooter;

/** What the statistics of a file that was just written say of its columns, which spares most files a second query. */
record Footer(ParquetFooter footer) {
    static Footer of(Path file) {
        return new Footer(ParquetFooter.of(file));
    }

    long rows() {
        return footer.rows();
    }

    boolean hasNoNulls(int column) {
        return statistics(column).allMatch(each -> each != null && each.isSetNull_count() && each.getNull_count() == 0);
    }

    /** Of a date column with rows and no nulls. */
    LocalDate firstDay(int column) {
        return LocalDate.ofEpochDay(statistics(column)
                .mapToInt(each -> day(each.getMin_value()))
                .min()
                .orElseThrow());
    }

    LocalDate lastDay(int column) {
        return LocalDate.ofEpochDay(statistics(column)
                .mapToInt(each -> day(each.getMax_value()))
                .max()
                .orElseThrow());
    }

    private Stream<Statistics> statistics(int column) {
        return footer.metadata().getRow_groups().stream()
                .map(RowGroup::getColumns)
                .map(columns -> columns.get(column).getMeta_data().getStatistics());
    }

    private static int day(byte[] value) {
        return ByteBuffer.wrap(value).order(ByteOrder.LITTLE_ENDIAN).getInt();
    }
}
