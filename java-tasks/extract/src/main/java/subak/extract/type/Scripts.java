package subak.extract.type;

/** Brings the digits, spaces and signs of other scripts to ASCII. */
final class Scripts {
    private static final char FULL_WIDTH_FIRST = 0xFF01;
    private static final char FULL_WIDTH_LAST = 0xFF5E;

    private Scripts() {}

    static String ascii(String text) {
        char[] characters = text.toCharArray();
        for (int i = 0; i < characters.length; i++) {
            characters[i] = ascii(characters[i]);
        }
        return new String(characters);
    }

    static char ascii(char c) {
        if (c < 0x80) {
            return c;
        }
        if (Character.isDigit(c)) {
            return (char) ('0' + Character.digit(c, 10));
        }
        if (c >= FULL_WIDTH_FIRST && c <= FULL_WIDTH_LAST) {
            return (char) (c - FULL_WIDTH_FIRST + '!');
        }
        return switch (c) {
            case '−', '–', '‐', '‑' -> '-';
            case '’' -> '\'';
            case '٫' -> '.';
            case '٬' -> ' ';
            default -> Character.isSpaceChar(c) ? ' ' : c;
        };
    }
}
