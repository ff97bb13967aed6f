package subak.cli.table;

import de.siegmar.fastcsv.writer.CsvWriter;
import de.siegmar.fastcsv.writer.LineDelimiter;
import de.siegmar.fastcsv.writer.QuoteStrategy;
import java.io.PrintWriter;
import java.util.List;
import org.jspecify.annotations.Nullable;
import subak.core.Io;

/** CSV that is safe to open in a spreadsheet. A null is an empty field, and empty text is {@code ""}. */
final class CsvPrinter implements Printer {
    private final List<Heading> headings;
    private final CsvWriter csv;

    CsvPrinter(List<Heading> headings, PrintWriter out) {
        this.headings = headings;
        this.csv = CsvWriter.builder()
                .lineDelimiter(LineDelimiter.LF)
                .quoteStrategy(new Quotes(headings.size()))
                .build(out);
        csv.writeRecord(headings.stream()
                .map(heading -> Cells.forSpreadsheet(heading.name()))
                .toList());
    }

    @Override
    public void row(List<@Nullable String> cells) {
        CsvWriter.CsvWriterRecord line = csv.writeRecord();
        for (int column = 0; column < cells.size(); column++) {
            String cell = cells.get(column);
            boolean asItIs = headings.get(column).kind() == Heading.Kind.NUMBER;
            line.writeField(cell == null || asItIs ? cell : Cells.forSpreadsheet(cell));
        }
        line.endRecord();
    }

    @Override
    public void finish() {
        Io.run(csv::flush);
    }

    private record Quotes(int columns) implements QuoteStrategy {
        /** Readers skip an empty line. */
        @Override
        public boolean quoteNull(int line, int field) {
            return columns == 1;
        }

        @Override
        public boolean quoteEmpty(int line, int field) {
            return true;
        }

        /** Some spreadsheets would start a new cell there. */
        @Override
        public boolean quoteValue(int line, int field, String value) {
            return value.indexOf(';') >= 0 || value.indexOf('\t') >= 0;
        }
    }
}
