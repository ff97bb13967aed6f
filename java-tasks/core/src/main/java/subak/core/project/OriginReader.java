package subak.core.project;

import java.nio.charset.Charset;
import java.time.ZoneId;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import subak.core.Words;

/** Reads where deliveries come from, and how their files are laid out. */
final class OriginReader {
    static final List<String> KINDS = List.of("files", "jdbc", "http");

    private OriginReader() {}

    static Origin origin(Setting whole, Section source, Format format, ZoneId zone) {
        if (KINDS.stream().filter(source::has).count() != 1) {
            throw whole.error(whole.key() + " needs exactly one of " + String.join(", ", KINDS));
        }
        if (source.has("files")) {
            return new Origin.Globs(source.require("files").notEmpty().items().stream()
                    .map(item -> feed(item, format, zone))
                    .toList());
        }
        if (!source.has("key")) {
            throw whole.error(whole.key() + " needs a key, because a pull can bring the same row again");
        }
        return source.has("jdbc") ? jdbc(source.require("jdbc")) : http(source.require("http"));
    }

    static Format format(Section owner, Format base) {
        if (!owner.has("format")) {
            return base;
        }
        Section format = new Section(owner.require("format"), Keys.FORMAT);
        return new Format(
                format.find("type").map(type -> type.choice(Format.Type.class)).orElse(base.type()),
                format.find("delimiter").map(OriginReader::delimiter).orElse(base.delimiter()),
                format.or("encoding", OriginReader::encoding, base.encoding()),
                format.find("decimal")
                        .map(mark -> mark.matching("[.,]", "\".\" or \",\""))
                        .orElse(base.decimal()),
                format.or("header", Setting::texts, base.header()),
                format.or("nulls", Setting::texts, base.nulls()),
                format.find("sheet").map(Setting::text).orElse(base.sheet()));
    }

    private static String delimiter(Setting setting) {
        return Set.of("\\t", "tab").contains(setting.text())
                ? "\t"
                : setting.matching(
                        "[^\"\\r\\n\\x{10000}-\\x{10FFFF}]|" + Format.WHITESPACE, "one character, or whitespace");
    }

    private static Charset encoding(Setting setting) {
        try {
            return Charset.forName(
                    setting.text().replaceFirst("(?i)^latin-1$", "latin1").replaceFirst("(?i)-sig$", ""));
        } catch (IllegalArgumentException e) {
            throw setting.error(Words.unknown(
                    "encoding", setting.text(), Charset.availableCharsets().keySet()));
        }
    }

    private static Origin.Feed feed(Setting item, Format format, ZoneId zone) {
        if (!item.isMap()) {
            return new Origin.Feed(item.template(), format, zone);
        }
        Section feed = new Section(item, Keys.FEED);
        return new Origin.Feed(
                feed.require("glob").template(), format(feed, format), feed.or("timezone", Setting::zone, zone));
    }

    private static Origin jdbc(Setting setting) {
        Section jdbc = new Section(setting, Keys.JDBC);
        if (!jdbc.has("cursor")) {
            jdbc.forbid("reread", "needs a cursor");
        }
        return new Origin.Jdbc(
                jdbc.require("url").template(),
                jdbc.orNull("user", Setting::template),
                jdbc.orNull("password", Setting::template),
                jdbc.require("query").template(),
                jdbc.orNull("cursor", Setting::text),
                jdbc.orNull(
                        "reread",
                        reread -> reread.text().matches("\\d{1,18}")
                                ? reread.text()
                                : reread.duration().toString()));
    }

    private static Origin http(Setting setting) {
        Section http = new Section(setting, Keys.HTTP);
        Map<String, Template> headers = new LinkedHashMap<>();
        http.entries("headers").forEach(header -> headers.put(header.key(), header.template()));
        return new Origin.Http(
                http.require("url").template(),
                headers,
                http.orNull("records", Setting::text),
                http.orNull("next", Setting::text));
    }
}
