package subak.extract.type;

import java.nio.CharBuffer;
import java.text.Normalizer;
import java.util.regex.Pattern;
import subak.engine.AsciiSpans;
import subak.engine.OutVector;
import subak.extract.read.Cells;

/** Reads strings. */
final class TextReader implements ValueReader {
    private static final Pattern WHOLE = Pattern.compile("0|-?[1-9]\\d*");

    private final boolean untyped;

    /** @param untyped whether the format does not tell numbers from text */
    TextReader(boolean untyped) {
        this.untyped = untyped;
    }

    @Override
    public boolean read(Cells row, int position, OutVector out, int index) {
        if (row.kind(position) == Cells.Kind.NUMBER) {
            out.setString(index, NumberReader.spelled(row.text(position)));
        } else if (!out.setAscii(index, row.characters(), row.start(position), end(row, position))) {
            String text = row.text(position);
            if (text.codePoints().anyMatch(point -> Character.getType(point) == Character.SURROGATE)) {
                return false;
            }
            out.setString(index, Normalizer.normalize(text, Normalizer.Form.NFC));
        }
        return true;
    }

    /** Takes ASCII that stays as it is. */
    @Override
    public int readUsual(Bulk bulk, OutVector out, int first) {
        int others = emptyOthers(bulk.values, bulk.others);
        out.setAscii(first, bulk.values, bulk.words);
        return others;
    }

    private static int emptyOthers(AsciiSpans values, int[] others) {
        byte[] text = values.bytes();
        int count = 0;
        for (int row = 0; row < values.count(); row++) {
            int start = values.starts[row];
            int end = values.ends[row];
            if (start == end || text[start] <= ' ' || text[end - 1] <= ' ' || (end > 1 && text[end - 2] == '.')) {
                values.ends[row] = start;
                others[count++] = row;
            }
        }
        return count;
    }

    /** pandas writes whole numbers as {@code 17850.0} in just those files where one is missing, and an id must stay one id. */
    private int end(Cells row, int position) {
        char[] text = row.characters();
        int start = row.start(position);
        int point = row.end(position) - 2;
        boolean whole = untyped
                && point > start
                && text[point] == '.'
                && text[point + 1] == '0'
                && WHOLE.matcher(CharBuffer.wrap(text, start, point - start)).matches();
        return whole ? point : row.end(position);
    }
}
