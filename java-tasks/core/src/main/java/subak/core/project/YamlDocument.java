package subak.core.project;

import java.io.ByteArrayInputStream;
import java.nio.charset.CharacterCodingException;
import java.util.Optional;
import org.snakeyaml.engine.v2.api.LoadSettings;
import org.snakeyaml.engine.v2.api.lowlevel.Compose;
import org.snakeyaml.engine.v2.api.lowlevel.Parse;
import org.snakeyaml.engine.v2.events.CollectionEndEvent;
import org.snakeyaml.engine.v2.events.CollectionStartEvent;
import org.snakeyaml.engine.v2.events.Event;
import org.snakeyaml.engine.v2.exceptions.Mark;
import org.snakeyaml.engine.v2.exceptions.MarkedYamlEngineException;
import org.snakeyaml.engine.v2.exceptions.YamlEngineException;
import org.snakeyaml.engine.v2.nodes.Node;
import org.snakeyaml.engine.v2.schema.CoreSchema;

/** Parses YAML 1.2. Errors never quote the line, which may hold a password. */
final class YamlDocument {
    private static final int DEEPEST = 32;
    private static final int MOST_ALIASES = 1000;
    private static final LoadSettings SETTINGS = LoadSettings.builder()
            .setSchema(new CoreSchema())
            .setMaxAliasesForCollections(MOST_ALIASES)
            .build();

    private YamlDocument() {}

    static Setting parse(byte[] bytes) {
        Place top = new Place(1);
        try {
            refuseDeepNesting(bytes);
            Node root = new Compose(SETTINGS)
                    .composeInputStream(new ByteArrayInputStream(bytes))
                    .orElseThrow(() -> top.error("the file is empty; subak init writes a starter"));
            return new Setting("the project", root, top);
        } catch (MarkedYamlEngineException e) {
            String context = e.getContextMark()
                    .map(mark -> " (" + e.getContext() + " from line " + (mark.getLine() + 1) + ")")
                    .orElse("");
            String problem =
                    e.getProblem().replaceFirst("(?s)(undefined alias).*", "$1; quote a value that starts with *");
            throw placeOf(e.getProblemMark()).error("this is not valid YAML: " + problem + context);
        } catch (YamlEngineException e) {
            throw top.error(
                    e.getCause() instanceof CharacterCodingException
                            ? "the file's encoding is not UTF-8; save it as UTF-8"
                            : "this is not valid YAML: " + e.getMessage());
        }
    }

    private static void refuseDeepNesting(byte[] bytes) {
        int depth = 0;
        for (Event event : new Parse(SETTINGS).parseInputStream(new ByteArrayInputStream(bytes))) {
            if (event instanceof CollectionEndEvent) {
                depth--;
            } else if (event instanceof CollectionStartEvent && ++depth > DEEPEST) {
                throw placeOf(event.getStartMark()).error("the file nests more than " + DEEPEST + " levels deep");
            }
        }
    }

    private static Place placeOf(Optional<Mark> mark) {
        return new Place(mark.map(Mark::getLine).orElse(0) + 1);
    }
}
