package subak.cli.init;

import static org.assertj.core.api.Assertions.assertThat;

import com.networknt.schema.InputFormat;
import com.networknt.schema.Schema;
import com.networknt.schema.SchemaRegistry;
import com.networknt.schema.SpecificationVersion;
import java.io.IOException;
import java.lang.reflect.Field;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import subak.cli.TestProject;
import subak.core.Io;
import subak.core.Json;
import subak.core.project.Aggregation;
import subak.core.project.DataType;
import subak.core.project.Format;
import subak.core.project.Keys;
import subak.core.project.Source;
import subak.core.project.Webhook;
import tools.jackson.databind.JsonNode;

/** The JSON Schema that editors use must say what the reader of the project file does. */
class SchemaTest {
    private static final String TEXT = Io.get(() -> Files.readString(TestProject.repository("docs/subak.schema.json")));
    private static final JsonNode JSON = Json.MAPPER.readTree(TEXT);
    private static final Schema SCHEMA =
            SchemaRegistry.withDefaultDialect(SpecificationVersion.DRAFT_7).getSchema(TEXT);

    @Test
    void eachSectionHasTheKeysThatAreRead() throws IllegalAccessException {
        for (Field section : Keys.class.getFields()) {
            String name = section.getName().toLowerCase(Locale.ROOT);
            if (!name.equals("check_kinds")) {
                List<Object> keys = new ArrayList<>((List<?>) section.get(null));
                keys.add("description");
                JsonNode definition = name.equals("project") ? JSON : JSON.at("/definitions/" + name);
                List<Object> described =
                        List.copyOf(definition.path("properties").propertyNames());
                assertThat(described).as(name).containsExactlyInAnyOrderElementsOf(keys);
                assertThat(definition.path("additionalProperties").asBoolean(true))
                        .isFalse();
            }
        }
    }

    @Test
    void eachChoiceHasTheWordsThatAreRead() {
        assertThat(words("feature/properties/agg/enum")).isEqualTo(words(Aggregation.values()));
        assertThat(words("format/properties/type/enum")).isEqualTo(words(Format.Type.values()));
        assertThat(words("source/properties/overlap/enum")).isEqualTo(words(Source.Overlap.values()));
        assertThat(words("event/enum")).isEqualTo(words(Webhook.Event.values()));
        assertThat(words("type/anyOf/0/enum").stream()
                        .map(word -> DataType.parse(word).kind()))
                .containsExactly(DataType.Kind.values());
    }

    @Test
    void theExamplesAndAStarterProjectAreValid(@TempDir Path folder) throws IOException {
        new TestProject(folder).succeed("init");
        try (Stream<Path> examples = Files.list(TestProject.repository("examples"))) {
            for (Path project : Stream.concat(examples.filter(Files::isDirectory), Stream.of(folder))
                    .toList()) {
                assertThat(SCHEMA.validate(Files.readString(project.resolve("subak.yml")), InputFormat.YAML))
                        .as(project.toString())
                        .isEmpty();
            }
        }
    }

    @ParameterizedTest
    @CsvSource({
        "windows:,windws:",
        "agg: sum,agg: total",
        "[7d,[7",
        "string,text",
        "time: order_ts,''",
        "not_empty,full"
    })
    void mistakesAreNot(String right, String wrong) throws IOException {
        String text = Files.readString(TestProject.repository("examples/orders/subak.yml"));
        assertThat(SCHEMA.validate(text.replace(right, wrong), InputFormat.YAML))
                .isNotEmpty();
    }

    private static List<String> words(String path) {
        return JSON.at("/definitions/" + path)
                .valueStream()
                .map(JsonNode::asString)
                .toList();
    }

    private static List<String> words(Enum<?>[] values) {
        return Stream.of(values)
                .map(value -> value.name().toLowerCase(Locale.ROOT))
                .toList();
    }
}
