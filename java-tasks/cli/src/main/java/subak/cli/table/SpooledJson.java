package subak.cli.table;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.databind.JsonSerializable;
import com.fasterxml.jackson.databind.SerializerProvider;
import com.fasterxml.jackson.databind.jsontype.TypeSerializer;
import java.io.IOException;
import java.io.Reader;
import java.nio.file.Files;
import java.nio.file.Path;
import subak.core.Io;

/** JSON that waits on disk for the command's result to be printed. The file is open, so it outlives its name. */
final class SpooledJson extends JsonSerializable.Base {
    private final Reader text;

    SpooledJson(Path file) {
        this.text = Io.get(() -> Files.newBufferedReader(file));
    }

    @Override
    public void serialize(JsonGenerator json, SerializerProvider provider) throws IOException {
        json.writeRawValue("");
        char[] buffer = new char[1 << 16];
        try (text) {
            for (int count = text.read(buffer); count >= 0; count = text.read(buffer)) {
                json.writeRaw(buffer, 0, count);
            }
        }
    }

    @Override
    public void serializeWithType(JsonGenerator json, SerializerProvider provider, TypeSerializer types)
            throws IOException {
        serialize(json, provider);
    }
}
