package subak.extract.pull;

import static java.util.Objects.requireNonNull;

import java.io.EOFException;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import subak.core.Failure;
import subak.core.Words;
import subak.core.project.Origin;
import subak.extract.read.FieldNames;
import subak.extract.read.Limits;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonGenerator;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.ObjectReadContext;
import tools.jackson.core.ObjectWriteContext;
import tools.jackson.core.StreamReadConstraints;
import tools.jackson.core.StreamReadFeature;
import tools.jackson.core.StreamWriteFeature;
import tools.jackson.core.exc.JacksonIOException;
import tools.jackson.core.exc.StreamConstraintsException;
import tools.jackson.core.json.JsonFactory;

/** Streams one reply's records into JSON Lines, and notes what it says of the next page. */
final class Page {
    private static final long MOST_BYTES = 1L << 30;
    /** Taking anything shorter out of the data would risk taking data. */
    private static final int SHORTEST_SECRET = 12;

    private static final JsonFactory FACTORY = JsonFactory.builder()
            .rootValueSeparator("")
            .disable(StreamWriteFeature.AUTO_CLOSE_TARGET)
            .disable(StreamReadFeature.AUTO_CLOSE_SOURCE)
            .streamReadConstraints(StreamReadConstraints.builder()
                    .maxDocumentLength(MOST_BYTES)
                    .maxNestingDepth(Limits.NESTING)
                    .maxStringLength(Limits.ROW_CHARACTERS)
                    .build())
            .build();
    private static final Pattern MORE = Pattern.compile(
            "(?i)(.*\\.)?(has_?(more|next(_?page)?)|@odata.nextLink|next(_?(page|url|link|cursor|token))*)");

    /**
     * What a page says of the one after it.
     *
     * @param next the value at the path {@code next}
     * @param more the path of a field that says there is more
     */
    record Hints(@Nullable String next, @Nullable String more) {}

    /** Tells a reply that broke off from one that is no JSON, which the parser's errors do not. */
    private static final class Ending extends FilterInputStream {
        private boolean ended;

        Ending(InputStream in) {
            super(in);
        }

        @Override
        public int read(byte[] buffer, int offset, int length) throws IOException {
            int count = in.read(buffer, offset, length);
            ended = count < 0;
            return count;
        }
    }

    private final Origin.Http http;
    private final String name;
    private final List<String> secrets;
    private final Set<String> lists = new LinkedHashSet<>();
    private boolean hasRecords;
    private @Nullable String next;
    private @Nullable String more;
    private boolean hasNext;

    Page(Origin.Http http, String name, List<String> secrets) {
        this.http = http;
        this.name = name;
        this.secrets = secrets.stream()
                .filter(secret -> secret.length() >= SHORTEST_SECRET)
                .toList();
    }

    Hints copy(InputStream body, FileChannel file) throws IOException {
        boolean begun = false;
        Ending in = new Ending(body);
        try (JsonParser json = FACTORY.createParser(ObjectReadContext.empty(), in);
                JsonGenerator out =
                        FACTORY.createGenerator(ObjectWriteContext.empty(), Channels.newOutputStream(file))) {
            if (json.nextToken() == null) {
                throw new EOFException();
            }
            begun = true;
            walk(json, "", out);
            if (json.nextToken() != null) {
                throw Failure.refused(name + " holds more than one JSON value; check url and headers");
            }
        } catch (StreamConstraintsException e) {
            throw Failure.refused(name + " passes a limit: a page may have 1 GiB, nest " + Limits.NESTING
                    + " deep, and hold strings of " + Words.count(Limits.ROW_CHARACTERS, "character"));
        } catch (JacksonIOException e) {
            throw requireNonNull(e.getCause());
        } catch (JacksonException e) {
            if (in.ended && begun) {
                throw new EOFException();
            }
            throw Failure.refused(name + " is not JSON; check url and headers");
        }
        if (!hasRecords) {
            throw Failure.refused(
                    name + " has no list " + (http.records() == null ? "at its top" : "at " + http.records())
                            + "; set records to the path of its list of records"
                            + (lists.isEmpty() ? "" : ", one of " + FieldNames.shown(List.copyOf(lists))));
        }
        return new Hints(next, hasNext ? null : more);
    }

    private void walk(JsonParser json, String path, JsonGenerator out) {
        JsonToken token = json.currentToken();
        if (path.equals(Objects.toString(http.records(), ""))
                && (token == JsonToken.START_ARRAY || token == JsonToken.VALUE_NULL)) {
            hasRecords = true;
            while (token == JsonToken.START_ARRAY && json.nextToken() != JsonToken.END_ARRAY) {
                record(json, out);
            }
        } else if (token.isStructStart()) {
            if (token == JsonToken.START_ARRAY && lists.size() < Limits.FIELDS && !path.matches(".*\\.\\d+\\b.*")) {
                lists.add(path);
            }
            for (long index = 0; !json.nextToken().isStructEnd(); index++) {
                String child = token == JsonToken.START_ARRAY ? Long.toString(index) : json.currentName();
                if (token == JsonToken.START_OBJECT) {
                    json.nextToken();
                }
                walk(json, path.isEmpty() ? child : path + "." + child, out);
            }
        } else {
            boolean says =
                    token != JsonToken.VALUE_NULL && token != JsonToken.VALUE_FALSE && json.getStringLength() > 0;
            if (path.equals(http.next())) {
                hasNext = true;
                next = says ? json.getString() : null;
            } else if (says && MORE.matcher(path).matches()) {
                more = path;
            }
        }
    }

    /** Numbers keep their spelling, and a credential that the API repeats, as in a link, is taken out. */
    private void record(JsonParser json, JsonGenerator out) {
        int depth = 0;
        do {
            JsonToken token = json.currentToken();
            if (token.isNumeric()) {
                out.writeNumber(json.getString());
            } else if (token == JsonToken.VALUE_STRING) {
                String text = json.getString();
                for (String secret : secrets) {
                    text = text.replace(secret, "***");
                }
                out.writeString(text);
            } else {
                out.copyCurrentEvent(json);
                depth += token.isStructStart() ? 1 : token.isStructEnd() ? -1 : 0;
            }
        } while (depth > 0 && json.nextToken() != null);
        out.writeRaw('\n');
    }
}
