package subak.extract.type;

import java.text.Normalizer;
import java.util.Locale;
import subak.core.project.Column;
import subak.engine.OutVector;
import subak.extract.read.Cells;
import subak.extract.read.InputFile;

/** Turns one column's cells into values of its type. Each belongs to one thread. */
interface ValueReader {
    /** Writes the value of a cell that is not empty, or says that it has none of this type. */
    boolean read(Cells row, int position, OutVector out, int index);

    static ValueReader of(Column column, InputFile file, Evidence.Style style, Evidence evidence) {
        return switch (column.type().kind()) {
            case STRING -> ValueReader::string;
            case BOOLEAN -> ValueReader::truth;
            case DATE, TIMESTAMP -> new TimeReader(column, file.zone(), style, evidence);
            case INT, BIGINT, DOUBLE, DECIMAL ->
                new NumberReader(column, file.format().decimal(), style, evidence);
        };
    }

    private static boolean string(Cells row, int position, OutVector out, int index) {
        if (row.kind(position) == Cells.Kind.NUMBER) {
            out.setString(index, NumberReader.spelled(row.text(position)));
        } else if (!out.setAscii(index, row.characters(), row.start(position), row.end(position))) {
            String text = row.text(position);
            if (text.codePoints().anyMatch(point -> Character.getType(point) == Character.SURROGATE)) {
                return false;
            }
            out.setString(index, Normalizer.normalize(text, Normalizer.Form.NFC));
        }
        return true;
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
