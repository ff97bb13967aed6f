package subak.extract.type;

import java.util.Locale;
import subak.core.project.Column;
import subak.core.project.Format;
import subak.engine.OutVector;
import subak.extract.read.Cells;
import subak.extract.read.InputFile;

/** Turns one column's cells into values of its type. Each belongs to one thread. */
interface ValueReader {
    /** Writes the value of a cell that is not empty, or says that it has none of this type. */
    boolean read(Cells row, int position, OutVector out, int index);

    /**
     * Writes the usual ones of the bulk's values, to the rows from {@code first} on, and gives how many others it has listed;
     * or -1 if it has no quicker way than {@link #read}.
     */
    default int readUsual(Bulk bulk, OutVector out, int first) {
        return -1;
    }

    static ValueReader of(Column column, InputFile file, Evidence.Style style, Evidence evidence) {
        return switch (column.type().kind()) {
            case STRING ->
                new TextReader(
                        file.type() == Format.Type.CSV && column.formats().isEmpty());
            case BOOLEAN -> ValueReader::truth;
            case DATE, TIMESTAMP -> new TimeReader(column, file.zone(), style, evidence);
            case INT, BIGINT, DOUBLE, DECIMAL ->
                new NumberReader(column, file.format().decimal(), style, evidence);
        };
    }

    private static boolean truth(Cells row, int position, OutVector out, int index) {
        switch (row.text(position).toLowerCase(Locale.ROOT)) {
            case "true", "t", "yes", "y", "1", "1.0", "on" -> out.setBits(index, 1);
            case "false", "f", "no", "n", "0", "0.0", "off" -> out.setBits(index, 0);
            default -> {
                return false;
            }
        }
        return true;
    }
}
