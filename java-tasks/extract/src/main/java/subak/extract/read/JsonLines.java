package subak.extract.read;

import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.core.exc.StreamConstraintsException;

/** One object a line. A line that is none is a faulty row, and the rest go on. */
final class JsonLines extends JsonInput {
    private static final Logger LOG = LoggerFactory.getLogger(JsonLines.class);

    private final Blocks blocks;

    JsonLines(InputFile file, FieldNames wanted) {
        super(wanted);
        blocks = new Blocks(file, "");
    }

    @Override
    public @Nullable Part nextPart() {
        Blocks.Block block = blocks.next();
        return block == null ? null : new Lines(block);
    }

    @Override
    public void close() {
        blocks.close();
    }

    private final class Lines implements Part {
        private final JsonRecords records = newRecords();
        private final Blocks.Block block;
        private final char[] text;
        private final int length;
        private @Nullable JsonParser running;
        private long line;
        private int at;
        private int runningFrom;

        Lines(Blocks.Block block) {
            this.block = block;
            text = block.text();
            length = block.length();
            line = block.firstLine() - 1;
        }

        @Override
        public boolean next(Cells cells) {
            while (at < length) {
                int start = at;
                int end = start;
                while (end < length && text[end] != '\n' && text[end] != '\r') {
                    end++;
                }
                at = end + (end + 1 < length && text[end] == '\r' && text[end + 1] == '\n' ? 2 : 1);
                line++;
                while (start < end && Cells.isSpace(text[start])) {
                    start++;
                }
                while (start < end && (Cells.isSpace(text[end - 1]) || text[end - 1] == ',')) {
                    end--;
                }
                if (start < end && (readOn(start, end, cells) || read(start, end, cells))) {
                    return true;
                }
            }
            stopRunning();
            blocks.recycle(block);
            return false;
        }

        /** One parser serves for as long as each line is exactly one sound object, since a new one costs more than a line. */
        private boolean readOn(int start, int end, Cells cells) {
            try {
                if (running == null) {
                    running = parser(text, start, length);
                    runningFrom = start;
                }
                if (text[start] == '{'
                        && running.nextToken() != null
                        && records.read(running, cells, line) == null
                        && runningFrom + running.currentLocation().getCharOffset() == end) {
                    return true;
                }
            } catch (JacksonException | NumberFormatException | Unreadable e) {
                LOG.trace("line {} is read by itself", line);
            }
            stopRunning();
            return false;
        }

        private void stopRunning() {
            if (running != null) {
                running.close();
                running = null;
            }
        }

        /** Says whether the line holds anything but a comment. */
        private boolean read(int start, int end, Cells cells) {
            try (JsonParser json = parser(text, start, end)) {
                if (json.nextToken() == null) {
                    return false;
                }
                String fault = records.read(json, cells, line);
                if (fault != null || json.nextToken() != null) {
                    setFault(cells, line, new String(text, start, end - start));
                }
            } catch (StreamConstraintsException e) {
                throw refusal(e, line);
            } catch (JacksonException | NumberFormatException e) {
                setFault(cells, line, new String(text, start, end - start));
            }
            return true;
        }
    }
}
