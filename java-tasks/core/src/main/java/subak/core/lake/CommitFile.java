package subak.core.lake;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Arrays;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import subak.core.Digest;
import subak.core.Failure;
import subak.core.Json;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;

/** A commit as three lines of JSON: the format and a checksum of the rest, the header, and the changes. */
final class CommitFile {
    static final int FORMAT = 1;

    record Seal(int format, @Nullable String sha256) {}

    private CommitFile() {}

    static byte[] write(Commit commit) {
        Map<String, Object> changes = new TreeMap<>();
        commit.changes.forEach((table, names) -> changes.put(table.name(), names));
        String body = Json.text(commit.header()) + "\n" + Json.text(changes) + "\n";
        return (Json.text(new Seal(FORMAT, Digest.ofBytes(body.getBytes(UTF_8)))) + "\n" + body).getBytes(UTF_8);
    }

    static Commit read(byte[] bytes, long number, String location) {
        int lineEnd = 0;
        while (lineEnd < bytes.length && bytes[lineEnd] != '\n') {
            lineEnd++;
        }
        Seal seal = Json.parse(Arrays.copyOf(bytes, lineEnd), Seal.class)
                .filter(first -> first.format() > 0)
                .orElseThrow(() -> damaged(location, "its first line does not state a format"));
        if (seal.format() > FORMAT) {
            throw Failure.usage(location + " has lake format " + seal.format() + ", and this Subak reads format "
                    + FORMAT + "; upgrade Subak");
        }
        byte[] body = Arrays.copyOfRange(bytes, Math.min(lineEnd + 1, bytes.length), bytes.length);
        if (!Digest.ofBytes(body).equals(seal.sha256())) {
            throw damaged(location, "it does not match its checksum");
        }
        try (JsonParser json = Json.MAPPER.createParser(body)) {
            json.nextToken();
            Commit commit = new Commit(json.readValueAs(Commit.Header.class));
            if (commit.number() != number) {
                throw damaged(location, "it holds manifest " + commit.number());
            }
            readChanges(json, commit, location);
            return commit;
        } catch (JacksonException e) {
            throw damaged(location, String.valueOf(e.getMessage()));
        }
    }

    static Failure damaged(String location, String reason) {
        return Failure.refused(
                "the manifest " + location + " is damaged: " + reason + ". Restore that file from a backup");
    }

    private static void readChanges(JsonParser json, Commit commit, String location) {
        json.nextToken();
        for (String tableName = json.nextName(); tableName != null; tableName = json.nextName()) {
            Table<?, ?> table = table(tableName, location);
            json.nextToken();
            for (String name = json.nextName(); name != null; name = json.nextName()) {
                json.nextToken();
                for (String key = json.nextName(); key != null; key = json.nextName()) {
                    json.nextToken();
                    commit.set(table, name, table.parseKey().apply(key), json.readValueAs(table.type()));
                }
            }
        }
    }

    private static Table<?, ?> table(String name, String location) {
        return Table.ALL.stream()
                .filter(table -> table.name().equals(name))
                .findFirst()
                .orElseThrow(() -> damaged(location, "it has an unknown table, " + name));
    }
}
