package subak.extract.type;

import java.nio.CharBuffer;
import java.text.Normalizer;
import java.util.Locale;
import java.util.regex.Pattern;
import subak.core.project.Column;
import subak.core.project.Format;
import subak.engine.OutVector;
import subak.extract.read.Cells;
import subak.extract.read.InputFile;

/** Turns one column's cells into values of its type. Each belongs to one thread. */
interface ValueReader {
    Pattern WHOLE = Pattern.compile("0|-?[1-9]\\d*");

    /** Writes the value of a cell that is not empty, or says that it has none of this type. */
    boolean read(Cells row, int position, OutVector out, int index);

    static ValueReader of(Column column, InputFile file, Evidence.Style style, Evidence evidence) {
        return switch (column.type().kind()) {
            case STRING ->
                file.type() == Format.Type.CSV && column.formats().isEmpty()
                        ? ValueReader::untyped
                        : ValueReader::string;
            case BOOLEAN -> ValueReader::truth;
            case DATE, TIMESTAMP -> new TimeReader(column, file.zone(), style, evidence);
            case INT, BIGINT, DOUBLE, DECIMAL ->
                new NumberReader(column, file.format().decimal(), style, evidence);
        };
    }

    /** pandas writes whole numbers as {@code 17850.0} in just those files where one is missing, and an id must stay one id. */
    private static boolean untyped(Cells row, int position, OutVector out, int index) {
        char[] text = row.characters();
        int start = row.start(position);
        int point = row.end(position) - 2;
        boolean whole = point > start
                && text[point] == '.'
                && text[point + 1] == '0'
                && WHOLE.matcher(CharBuffer.wrap(text, start, point - start)).matches();
        return (whole && out.setAscii(index, text, start, point)) || string(row, position, out, index);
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
