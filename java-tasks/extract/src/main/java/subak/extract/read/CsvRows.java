package subak.extract.read;

import de.siegmar.fastcsv.reader.CsvCallbackHandler;
import de.siegmar.fastcsv.reader.CsvParseException;
import de.siegmar.fastcsv.reader.CsvReader;
import de.siegmar.fastcsv.reader.FieldMismatchStrategy;
import de.siegmar.fastcsv.reader.RecordType;
import java.io.CharArrayReader;
import java.util.Iterator;
import subak.core.project.Format;

/** Every row of a block of CSV. */
final class CsvRows extends CsvCallbackHandler<Cells> implements Input.Part {
    private final long firstLine;
    private final Iterator<Cells> rows;
    private Cells cells = new Cells();

    static Input.Part of(Blocks.Block block, String delimiter) {
        if (block.edges() != null) {
            return new PlainRows(block.text(), block.edges(), block.firstLine());
        }
        return delimiter.equals(Format.WHITESPACE)
                ? new CsvRows(block, squeeze(block), ' ')
                : new CsvRows(block, block.length(), delimiter.charAt(0));
    }

    private CsvRows(Blocks.Block block, int length, char separator) {
        firstLine = block.firstLine();
        rows = CsvReader.builder()
                .fieldSeparator(separator)
                .extraFieldStrategy(FieldMismatchStrategy.IGNORE)
                .missingFieldStrategy(FieldMismatchStrategy.IGNORE)
                .allowUnclosedQuote(true)
                .trimWhitespacesAroundQuotes(block.padded())
                .build(this, new CharArrayReader(block.text(), 0, length))
                .iterator();
    }

    @Override
    public boolean next(Cells cells) {
        this.cells = cells;
        try {
            return rows.hasNext() && rows.next() != null;
        } catch (CsvParseException e) {
            throw e.getCause() instanceof Unreadable own
                    ? own
                    : new Unreadable(
                            cells.line(), "it is not CSV: " + (e.getCause() == null ? e : e.getCause()).getMessage());
        }
    }

    /** Leaves one space between values and none around a row, and gives the block's new length. */
    private static int squeeze(Blocks.Block block) {
        char[] text = block.text();
        int length = 0;
        boolean quoted = false;
        boolean inQuotedValue = false;
        boolean gap = false;
        for (int i = 0; i < block.length(); i++) {
            char c = text[i];
            if (!quoted && (c == ' ' || c == '\t')) {
                gap = true;
                continue;
            }
            boolean rowStart = length == 0 || text[length - 1] == '\n' || text[length - 1] == '\r';
            if (gap && !rowStart && c != '\n' && c != '\r') {
                text[length++] = ' ';
            }
            if (!quoted && (gap || rowStart)) {
                inQuotedValue = c == '"';
            }
            quoted ^= inQuotedValue && c == '"';
            gap = false;
            text[length++] = c;
        }
        return length;
    }

    @Override
    protected void beginRecord(long line) {
        cells.begin(firstLine + line - 1);
    }

    @Override
    protected void addField(char[] buffer, int offset, int length, boolean quoted) {
        cells.add(buffer, offset, length, Cells.Kind.TEXT);
    }

    @Override
    protected RecordType getRecordType() {
        return RecordType.DATA;
    }

    @Override
    protected int getFieldCount() {
        return cells.width();
    }

    @Override
    protected void setComment(char[] buffer, int offset, int length) {}

    @Override
    protected void setEmpty() {}

    @Override
    protected Cells buildRecord() {
        return cells;
    }
}
