package subak.core.project;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import subak.core.Words;

/** A map of the project file whose keys are fixed. A key with no value counts as left out. */
final class Section {
    private final Setting whole;
    private final Map<String, Setting> settings = new HashMap<>();

    Section(Setting whole, List<String> keys) {
        this.whole = whole;
        for (Setting entry : whole.entries()) {
            if (!keys.contains(entry.key()) && !entry.key().equals("description")) {
                String hint = entry.isNull() ? " Inside braces, a value with a comma needs quotes." : "";
                throw entry.error(Words.unknown("key", entry.key(), keys) + hint);
            }
            if (!entry.isNull()) {
                settings.put(entry.key(), entry);
            }
        }
        find("description").ifPresent(Setting::requireSingle);
    }

    Optional<Setting> find(String key) {
        return Optional.ofNullable(settings.get(key));
    }

    boolean has(String key) {
        return settings.containsKey(key);
    }

    Setting require(String key) {
        return find(key).orElseThrow(() -> whole.error(whole.key() + " needs '" + key + "'"));
    }

    <T> @Nullable T orNull(String key, Function<Setting, T> reader) {
        return find(key).map(reader).orElse(null);
    }

    <T> T or(String key, Function<Setting, T> reader, T otherwise) {
        return find(key).map(reader).orElse(otherwise);
    }

    List<Setting> entries(String key) {
        return or(key, Setting::entries, List.of());
    }

    List<Setting> items(String key) {
        return or(key, Setting::items, List.of());
    }

    void forbid(String key, String reason) {
        if (has(key)) {
            throw require(key).error(key + " " + reason);
        }
    }
}
