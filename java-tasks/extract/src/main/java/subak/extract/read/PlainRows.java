package subak.extract.read;

/** Every row of a block of CSV that has no quote in it. Its values need only be found, so they stay where they lie. */
final class PlainRows implements Input.Part {
    private final char[] text;
    private final int length;
    private final char delimiter;
    private long line;
    private int at;

    PlainRows(Blocks.Block block, int length, char delimiter) {
        text = block.text();
        line = block.firstLine();
        this.length = length;
        this.delimiter = delimiter;
    }

    @Override
    public boolean next(Cells cells) {
        if (at >= length) {
            return false;
        }
        cells.beginIn(text, line++);
        int end;
        do {
            end = endOfValue();
            cells.addSpan(at, end);
            at = end + 1;
        } while (end < length && text[end] == delimiter);
        if (at < length && text[end] == '\r' && text[at] == '\n') {
            at++;
        }
        return true;
    }

    private int endOfValue() {
        for (int i = at; i < length; i++) {
            char c = text[i];
            if (c == delimiter || (c <= '\r' && (c == '\n' || c == '\r'))) {
                return i;
            }
        }
        return length;
    }
}
