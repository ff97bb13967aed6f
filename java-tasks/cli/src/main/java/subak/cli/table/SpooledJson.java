package subak.cli.table;

import java.io.IOException;
import java.io.Reader;
import java.nio.file.Files;
import java.nio.file.Path;
import subak.core.Io;
import tools.jackson.core.JsonGenerator;
import tools.jackson.core.exc.JacksonIOException;
import tools.jackson.databind.JacksonSerializable;
import tools.jackson.databind.SerializationContext;
import tools.jackson.databind.jsontype.TypeSerializer;

/** JSON that waits on disk for the command's result to be printed. The file is open, so it outlives its name. */
final class SpooledJson extends JacksonSerializable.Base {
    private final Reader text;

    SpooledJson(Path file) {
        this.text = Io.get(() -> Files.newBufferedReader(file));
    }

    @Override
    public void serialize(JsonGenerator json, SerializationContext context) {
        json.writeRawValue("");
        char[] buffer = new char[1 << 16];
        try (text) {
            for (int count = text.read(buffer); count >= 0; count = text.read(buffer)) {
                json.writeRaw(buffer, 0, count);
            }
        } catch (IOException e) {
            throw JacksonIOException.construct(e);
        }
    }

    @Override
    public void serializeWithType(JsonGenerator json, SerializationContext context, TypeSerializer types) {
        serialize(json, context);
    }
}
