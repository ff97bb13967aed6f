package subak.extract.read;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;

/** Objects in an array, one after another, or in the one array that an outer object wraps. A row's line is its position. */
final class JsonDocument extends JsonInput {
    private final JsonParser json;
    private final JsonRecords records = newRecords();
    private final AtomicBoolean handedOut = new AtomicBoolean();

    /** Where the wrapped array lies, if the records are wrapped. */
    private final @Nullable String wrapped;

    private boolean inArray;
    private long position;

    JsonDocument(InputFile file, FieldNames wanted) {
        super(wanted);
        wrapped = wrappedArray(file, wanted);
        json = parser(new Text(file));
    }

    @Override
    public @Nullable Part nextPart() {
        return handedOut.getAndSet(true) ? null : cells -> parsing(json, () -> next(cells));
    }

    @Override
    public void close() {
        json.close();
    }

    private boolean next(Cells cells) {
        for (JsonToken token = json.nextToken(); token != null; token = json.nextToken()) {
            if (!inArray && token == JsonToken.START_ARRAY) {
                inArray = wrapped == null || wrapped.equals(pointer(json));
                if (!inArray) {
                    json.skipChildren();
                }
            } else if (token == JsonToken.END_ARRAY) {
                inArray = false;
            } else if (inArray || wrapped == null) {
                String fault = records.read(json, cells, ++position);
                if (fault != null) {
                    setFault(cells, position, fault);
                }
                return true;
            }
        }
        return false;
    }

    /** Looks only at a first value that is an object and lacks some required field itself. */
    private static @Nullable String wrappedArray(InputFile file, FieldNames wanted) {
        try (JsonParser json = parser(new Text(file))) {
            return parsing(
                            json,
                            () -> json.nextToken() == JsonToken.START_OBJECT
                                    ? findArray(json, wanted)
                                    : Optional.<String>empty())
                    .orElse(null);
        }
    }

    private static Optional<String> findArray(JsonParser json, FieldNames wanted) {
        Set<String> own = new HashSet<>();
        List<String> fitting = new ArrayList<>();
        List<String> empty = new ArrayList<>();
        int most = 0;
        for (JsonToken token = json.nextToken();
                !json.streamReadContext().inRoot() && own.size() < Limits.FIELDS;
                token = json.nextToken()) {
            String pointer = pointer(json);
            own.add(pointer.replaceFirst("/", "").replace('/', '.'));
            if (token == JsonToken.START_ARRAY) {
                int matches = skipArray(json, wanted);
                if (matches > most) {
                    fitting.clear();
                    most = matches;
                }
                if (matches < 0 || (matches == most && most > 0)) {
                    (matches < 0 ? empty : fitting).add(pointer);
                }
            }
        }
        int ownMatches = wanted.matches(List.copyOf(own));
        if (wanted.columns().isEmpty() ? json.nextToken() != null : ownMatches >= Math.max(most, 1)) {
            return Optional.empty();
        }
        if (fitting.size() > 1) {
            throw new Unreadable("it has several arrays of records, at " + FieldNames.shown(fitting)
                    + "; deliver each as a file of its own");
        }
        return Stream.concat(fitting.stream(), empty.stream()).findFirst();
    }

    /** Passes over an array, and says how many columns its first record fills; -1 if it is empty. */
    private static int skipArray(JsonParser json, FieldNames wanted) {
        if (json.nextToken() == JsonToken.END_ARRAY) {
            return -1;
        }
        JsonRecords.Seen seen = new JsonRecords.Seen();
        new JsonRecords(wanted, seen).read(json, new Cells(), 1);
        while (json.nextToken() != JsonToken.END_ARRAY) {
            json.skipChildren();
        }
        return wanted.columns().isEmpty() ? seen.fields().size() : wanted.matches(seen.fields());
    }

    private static String pointer(JsonParser json) {
        return json.streamReadContext().pathAsPointer().toString();
    }

    private static <T> T parsing(JsonParser json, Supplier<T> work) {
        try {
            return work.get();
        } catch (JacksonException e) {
            throw refusal(e, json.currentLocation().getLineNr());
        } catch (NumberFormatException e) {
            throw new Unreadable(json.currentLocation().getLineNr(), "it holds a number too large to read");
        }
    }
}
