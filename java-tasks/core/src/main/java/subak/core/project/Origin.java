package subak.core.project;

import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Where a source's deliveries come from. */
public sealed interface Origin {
    record Globs(List<Feed> feeds) implements Origin {}

    /** One glob, with the source's format and zone wherever it states none of its own. */
    record Feed(Template glob, Format format, ZoneId zone) {}

    /** A query. {@code reread} is an ISO duration such as {@code PT1H} for a cursor that is a time, else a number. */
    record Jdbc(
            Template url,
            @Nullable Template user,
            @Nullable Template password,
            Template query,
            @Nullable String cursor,
            @Nullable String reread)
            implements Origin {}

    /** Pages of JSON. {@code records} and {@code next} are dotted paths into a reply. */
    record Http(
            Template url,
            Map<String, Template> headers,
            @Nullable String records,
            @Nullable String next) implements Origin {}
}
