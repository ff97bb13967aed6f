package subak.extract.read;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.Reader;
import java.io.UncheckedIOException;
import java.nio.CharBuffer;
import java.nio.channels.Channels;
import java.nio.charset.CharacterCodingException;
import java.util.regex.Pattern;
import subak.core.Io;

/** A file's characters, in its stated encoding. */
final class Text extends Reader {
    /** How UTF-16 with no byte-order mark starts, when it is read as single bytes. */
    private static final Pattern WIDE = Pattern.compile("\\x00?([^\\x00]\\x00){3}");

    private final InputFile file;
    private final Reader decoded;
    private boolean started;

    Text(InputFile file) {
        this.file = file;
        decoded = Channels.newReader(file.channel(), file.format().encoding().newDecoder(), 1 << 16);
    }

    @Override
    public int read(char[] buffer, int offset, int length) {
        try {
            int count = decoded.read(buffer, offset, length);
            if (!started && count > 0 && buffer[offset] == 0xFEFF) {
                System.arraycopy(buffer, offset + 1, buffer, offset, --count);
            }
            if (!started
                    && count > 0
                    && WIDE.matcher(CharBuffer.wrap(buffer, offset, count)).lookingAt()) {
                throw notEncoded(1);
            }
            started = true;
            return count == 0 && length > 0 ? read(buffer, offset, length) : count;
        } catch (CharacterCodingException e) {
            throw notEncoded(Io.get(this::firstBadLine));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Reads until the buffer is full or the text ends, and gives the end of what the buffer then holds. */
    int fill(char[] buffer, int from) {
        int end = from;
        for (int count = 0; count >= 0 && end < buffer.length; end += Math.max(count, 0)) {
            count = read(buffer, end, buffer.length - end);
        }
        return end;
    }

    private Unreadable notEncoded(long line) {
        if (file.isZip()) {
            return new Unreadable("it is a zip archive; unpack it or, for a workbook, state type: xlsx under format");
        }
        return new Unreadable(
                line,
                "it is not " + file.format().encoding().name() + " text; state its encoding under"
                        + " format, such as encoding: windows-1252 or UTF-16, or its type if it is no text");
    }

    @Override
    public void close() {
        Io.run(decoded::close);
    }

    private long firstBadLine() throws IOException {
        try (Reader lenient = new BufferedReader(
                new InputStreamReader(file.stream(), file.format().encoding()))) {
            long line = 1;
            for (int previous = 0, c = lenient.read(); c >= 0 && c != 0xFFFD; previous = c, c = lenient.read()) {
                line += c == '\r' || (c == '\n' && previous != '\r') ? 1 : 0;
            }
            return line;
        }
    }
}
