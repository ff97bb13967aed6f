package subak.extract.pull;

import java.io.StringWriter;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Types;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import subak.core.Json;
import tools.jackson.core.JsonGenerator;

/** Spells the rows of a result as JSON objects. It takes the database's own text, so nothing is rounded or shifted. */
final class JsonRows {
    private static final Pattern NUMBER = Pattern.compile("-?(0|[1-9]\\d*)(\\.\\d+)?([eE][-+]?\\d+)?");

    private enum Kind {
        TEXT,
        NUMBER,
        BOOLEAN,
        BYTES,
        JSON,
        /** MariaDB gives an instant in the session's zone, without saying so. */
        UTC_TIME,
        /** In SQLite a type belongs to each value. */
        ANY
    }

    private final ResultSet rows;
    private final List<String> names = new ArrayList<>();
    private final List<Kind> kinds = new ArrayList<>();
    private final @Nullable String[] texts;
    private final StringWriter line = new StringWriter();
    private final JsonGenerator json;

    JsonRows(ResultSet rows, Database database) throws SQLException {
        this.rows = rows;
        ResultSetMetaData columns = rows.getMetaData();
        for (int column = 1; column <= columns.getColumnCount(); column++) {
            names.add(columns.getColumnLabel(column));
            kinds.add(database == Database.SQLITE ? Kind.ANY : kind(columns, column, database));
        }
        texts = new String[names.size()];
        json = Json.MAPPER.writer().withRootValueSeparator("").createGenerator(line);
    }

    /** The next row as one line, or null at the end. */
    @Nullable
    String next() throws SQLException {
        if (!rows.next()) {
            return null;
        }
        line.getBuffer().setLength(0);
        json.writeStartObject();
        for (int column = 0; column < texts.length; column++) {
            json.writeName(names.get(column));
            texts[column] = write(column + 1, kinds.get(column));
        }
        json.writeEndObject();
        json.flush();
        return line.toString();
    }

    /** A value of the last row, by its position from 0. */
    @Nullable
    String text(int column) {
        return texts[column];
    }

    private @Nullable String write(int column, Kind declared) throws SQLException {
        Object value = switch (declared) {
            case ANY -> rows.getObject(column);
            case BYTES -> rows.getBytes(column);
            case BOOLEAN -> rows.getBoolean(column);
            default -> rows.getString(column);
        };
        if (value == null || (declared == Kind.BOOLEAN && rows.wasNull())) {
            json.writeNull();
            return null;
        }
        String text = value instanceof byte[] bytes ? HexFormat.of().formatHex(bytes) : value.toString();
        if (declared == Kind.UTC_TIME) {
            text += "Z";
        }
        if (declared == Kind.BOOLEAN
                || declared == Kind.JSON
                || ((declared == Kind.NUMBER || value instanceof Number)
                        && NUMBER.matcher(text).matches())) {
            // Valid JSON has line ends only between its tokens.
            json.writeRawValue(text.replace('\n', ' ').replace('\r', ' '));
        } else {
            json.writeString(text);
        }
        return text;
    }

    private static Kind kind(ResultSetMetaData columns, int column, Database database) throws SQLException {
        String type = columns.getColumnTypeName(column).toLowerCase(Locale.ROOT);
        if (type.matches("jsonb?")) {
            return Kind.JSON;
        }
        if (database == Database.MARIADB && type.equals("timestamp")) {
            return Kind.UTC_TIME;
        }
        return switch (columns.getColumnType(column)) {
            case Types.TINYINT,
                    Types.SMALLINT,
                    Types.INTEGER,
                    Types.BIGINT,
                    Types.REAL,
                    Types.FLOAT,
                    Types.DOUBLE,
                    Types.NUMERIC,
                    Types.DECIMAL -> Kind.NUMBER;
            case Types.BOOLEAN, Types.BIT -> columns.getPrecision(column) <= 1 ? Kind.BOOLEAN : Kind.TEXT;
            case Types.BINARY, Types.VARBINARY, Types.LONGVARBINARY, Types.BLOB -> Kind.BYTES;
            default -> Kind.TEXT;
        };
    }
}
