package subak.cli.table;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.Writer;
import java.util.List;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import subak.core.Json;
import tools.jackson.core.JsonGenerator;
import tools.jackson.databind.JsonNode;

/** An array with an object for each row, on one line. Numbers keep every digit. */
final class JsonPrinter implements Printer {
    private static final Pattern TIME = Pattern.compile("(\\d{4}-\\d\\d-\\d\\d) ([\\d:.]+)([-+]\\d\\d)?(:[\\d:]+)?");

    private final List<Heading> headings;
    private final JsonGenerator json;

    JsonPrinter(List<Heading> headings, Writer out) {
        this.headings = headings;
        this.json = Json.MAPPER.createGenerator(out);
        json.writeStartArray();
    }

    @Override
    public void row(List<@Nullable String> cells) {
        json.writeStartObject();
        for (int column = 0; column < cells.size(); column++) {
            json.writeName(headings.get(column).name());
            write(cells.get(column), headings.get(column).kind());
        }
        json.writeEndObject();
    }

    @Override
    public void finish() {
        json.writeEndArray();
        json.flush();
    }

    /** JSON has no NaN or infinity, so a value that holds one is given as text. */
    private void write(@Nullable String cell, Heading.Kind kind) {
        if (cell == null) {
            json.writeNull();
        } else if (kind == Heading.Kind.NUMBER && Character.isDigit(cell.charAt(cell.length() - 1))) {
            json.writeRawValue(cell.startsWith(".") ? "0" + cell : cell.replace("-.", "-0."));
        } else if (kind == Heading.Kind.JSON && isValid(cell)) {
            json.writeRawValue(cell);
        } else {
            json.writeString(kind == Heading.Kind.TIME ? iso(cell) : cell);
        }
    }

    private static boolean isValid(String value) {
        return !(value.contains("NaN") || value.contains("Infinity"))
                || Json.parse(value.getBytes(UTF_8), JsonNode.class).isPresent();
    }

    private static String iso(String time) {
        Matcher parts = TIME.matcher(time);
        if (!parts.matches()) {
            return time;
        }
        String offset = parts.group(3) == null ? "" : parts.group(3) + Objects.toString(parts.group(4), ":00");
        return parts.group(1) + "T" + parts.group(2) + offset;
    }
}
