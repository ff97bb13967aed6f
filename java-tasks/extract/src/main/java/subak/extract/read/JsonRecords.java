package subak.extract.read;

import java.io.StringWriter;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JsonGenerator;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.ObjectWriteContext;

/** Picks the columns' values out of JSON objects. Each belongs to one thread. */
final class JsonRecords {
    private static final int UNCLAIMED = Integer.MAX_VALUE;
    private static final char[] NOTHING = {};

    private final FieldNames wanted;
    private final Seen seen;
    private final Place root;
    private final int[] claims;
    private int places;
    private @Nullable String repeated;

    /** What all the threads have met in a file. */
    static final class Seen {
        private final Set<String> fields = new LinkedHashSet<>();
        private final BitSet columns = new BitSet();
        private volatile boolean anyRecord;

        synchronized List<String> fields() {
            return List.copyOf(fields);
        }

        synchronized void require(FieldNames wanted) {
            if (anyRecord) {
                wanted.require(columns::get, fields(), 0);
            }
        }

        private synchronized void add(@Nullable String field, int[] present) {
            if (field != null && fields.size() < Limits.FIELDS) {
                fields.add(field);
            }
            IntStream.of(present).forEach(columns::set);
        }
    }

    /** A dotted path that records have, with what it means to the columns, worked out once. */
    private final class Place {
        private final String path;
        private final Map<String, Place> children = new HashMap<>();
        private final int[] columns;

        /** For each of those columns, how good a match the path is; the least is the best. */
        private final int[] ranks;

        private final int[] columnsBelow;
        private boolean met;

        Place(String path) {
            this.path = path;
            String plain = FieldNames.plain(path);
            int width = wanted.columns().size();
            columns = IntStream.range(0, width)
                    .filter(column -> wanted.alias(column, plain) >= 0)
                    .toArray();
            ranks = IntStream.of(columns)
                    .map(column -> 2 * wanted.alias(column, plain)
                            + (wanted.columns().get(column).from().contains(path) ? 0 : 1))
                    .toArray();
            columnsBelow = IntStream.range(0, width)
                    .filter(column -> wanted.reachesBelow(column, plain))
                    .toArray();
        }

        Place child(String name) {
            Place child = children.get(name);
            if (child == null) {
                child = new Place(path.isEmpty() ? name : path + "." + name);
                if (places++ < Limits.FIELDS) {
                    children.put(name, child);
                }
            }
            return child;
        }
    }

    JsonRecords(FieldNames wanted, Seen seen) {
        this.wanted = wanted;
        this.seen = seen;
        root = new Place("");
        claims = new int[wanted.columns().size()];
    }

    /** Reads the value at whose start the parser stands, and says why it is no record, if it is none. */
    @Nullable
    String read(JsonParser json, Cells cells, long line) {
        cells.begin(line);
        if (json.currentToken() != JsonToken.START_OBJECT) {
            String text = json.getString();
            json.skipChildren();
            return text;
        }
        for (int column = 0; column < claims.length; column++) {
            cells.add(NOTHING, 0, 0, Cells.Kind.TEXT);
        }
        Arrays.fill(claims, UNCLAIMED);
        repeated = null;
        members(json, root, cells);
        if (!seen.anyRecord) {
            seen.anyRecord = true;
        }
        return repeated == null ? null : "more than one field fits the column " + repeated;
    }

    private void members(JsonParser json, Place object, Cells cells) {
        for (String name = json.nextName(); name != null; name = json.nextName()) {
            json.nextToken();
            value(json, object.child(name), cells);
        }
    }

    private void value(JsonParser json, Place place, Cells cells) {
        JsonToken token = json.currentToken();
        boolean wantedBelow = place.columnsBelow.length > 0;
        if (token.isStructStart() && place.columns.length > 0) {
            String text = copy(json);
            cells.add(text, Cells.Kind.TEXT);
            claim(place, cells);
            if (wantedBelow) {
                try (JsonParser again = JsonInput.parser(text.toCharArray(), 0, text.length())) {
                    again.nextToken();
                    descend(again, place, cells);
                }
            }
        } else if (token.isStructStart() && (wantedBelow || (claims.length == 0 && token == JsonToken.START_OBJECT))) {
            descend(json, place, cells);
            return;
        } else if (token == JsonToken.VALUE_NULL || place.columns.length == 0) {
            json.skipChildren();
        } else {
            cells.add(
                    json.getStringCharacters(),
                    json.getStringOffset(),
                    json.getStringLength(),
                    token.isNumeric() ? Cells.Kind.NUMBER : Cells.Kind.TEXT);
            claim(place, cells);
        }
        if (!place.met) {
            place.met = true;
            seen.add(place.path, place.columns);
            if (token == JsonToken.VALUE_NULL) {
                seen.add(
                        null,
                        IntStream.of(place.columnsBelow)
                                .filter(column -> !wanted.hasWildcard(column))
                                .toArray());
            }
        }
    }

    private void descend(JsonParser json, Place place, Cells cells) {
        if (json.currentToken() == JsonToken.START_OBJECT) {
            members(json, place, cells);
            return;
        }
        for (int index = 0; json.nextToken() != JsonToken.END_ARRAY; index++) {
            value(json, place.child(Integer.toString(index)), cells);
        }
    }

    /** Gives the cell that was just added to the columns for which it is the best so far. */
    private void claim(Place place, Cells cells) {
        for (int i = 0; i < place.columns.length; i++) {
            int column = place.columns[i];
            if (place.ranks[i] < claims[column]) {
                claims[column] = place.ranks[i];
                cells.copyLastTo(column);
            } else if (place.ranks[i] == claims[column] && !cells.text(column).equals(cells.text(cells.width() - 1))) {
                repeated = wanted.columns().get(column).name();
            }
        }
        cells.dropLast();
    }

    private static String copy(JsonParser json) {
        StringWriter text = new StringWriter();
        try (JsonGenerator out = JsonInput.FACTORY.createGenerator(ObjectWriteContext.empty(), text)) {
            int depth = 0;
            do {
                out.copyCurrentEventExact(json);
                depth += json.currentToken().isStructStart()
                        ? 1
                        : json.currentToken().isStructEnd() ? -1 : 0;
                if (text.getBuffer().length() > Limits.ROW_CHARACTERS) {
                    throw Limits.tooLong(json.currentLocation().getLineNr());
                }
            } while (depth > 0 && json.nextToken() != null);
        }
        return text.toString();
    }
}
