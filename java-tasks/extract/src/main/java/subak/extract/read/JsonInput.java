package subak.extract.read;

import java.io.Reader;
import java.util.List;
import java.util.regex.Pattern;
import subak.core.Words;
import subak.core.project.Format;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.core.ObjectReadContext;
import tools.jackson.core.StreamReadConstraints;
import tools.jackson.core.exc.StreamConstraintsException;
import tools.jackson.core.json.JsonFactory;
import tools.jackson.core.json.JsonReadFeature;

/** JSON objects as rows. Each names its own fields, so a row holds the columns' values in the columns' order. */
abstract class JsonInput implements Input {
    /** Python writes NaN, and hand-written files have comments and trailing commas. */
    static final JsonFactory FACTORY = JsonFactory.builder()
            .enable(
                    JsonReadFeature.ALLOW_NON_NUMERIC_NUMBERS,
                    JsonReadFeature.ALLOW_TRAILING_COMMA,
                    JsonReadFeature.ALLOW_JAVA_COMMENTS)
            .disable(JsonFactory.Feature.INTERN_PROPERTY_NAMES)
            .disable(JsonFactory.Feature.FAIL_ON_SYMBOL_HASH_OVERFLOW)
            .streamReadConstraints(StreamReadConstraints.builder()
                    .maxNestingDepth(Limits.NESTING)
                    .maxStringLength(Limits.ROW_CHARACTERS)
                    .build())
            .build();

    private static final Pattern MANY_LINES = Pattern.compile("\\s*+(\\[|\\{[ \\t]*+[\\r\\n])");

    private final FieldNames wanted;
    private final JsonRecords.Seen seen = new JsonRecords.Seen();

    JsonInput(FieldNames wanted) {
        this.wanted = wanted;
    }

    static JsonParser parser(Reader text) {
        return FACTORY.createParser(ObjectReadContext.empty(), text);
    }

    static JsonParser parser(char[] text, int start, int end) {
        return FACTORY.createParser(ObjectReadContext.empty(), text, start, end - start);
    }

    /** A file that is called JSON Lines may hold a whole document all the same. */
    static Input open(InputFile file, FieldNames wanted) {
        char[] start = new char[256];
        try (Text text = new Text(file)) {
            boolean document = file.type() == Format.Type.JSON
                    || MANY_LINES
                            .matcher(new String(start, 0, text.fill(start, 0)))
                            .lookingAt();
            return document ? new JsonDocument(file, wanted) : new JsonLines(file, wanted);
        }
    }

    static Unreadable refusal(JacksonException error, long line) {
        if (error instanceof StreamConstraintsException) {
            return new Unreadable(
                    line,
                    "it passes a limit: JSON may nest " + Limits.NESTING + " deep, with "
                            + Words.count(Limits.ROW_CHARACTERS, "character") + " in a string and 1,000 in a number");
        }
        return new Unreadable(
                line,
                "it is not JSON, so it is damaged, not yet whole, or of another type under format: "
                        + error.getOriginalMessage()
                                .replaceFirst("(?s)(: was expecting| \\(start marker| \\(for ).*", ""));
    }

    final JsonRecords newRecords() {
        return new JsonRecords(wanted, seen);
    }

    static void setFault(Cells cells, long line, String text) {
        cells.begin(line);
        cells.add(text, Cells.Kind.TEXT);
        cells.setFault(new Cells.Fault("json", text, 0));
    }

    @Override
    public final List<String> fields() {
        return seen.fields();
    }

    @Override
    public final int position(int column) {
        return column;
    }

    @Override
    public final void requireFields() {
        seen.require(wanted);
    }
}
