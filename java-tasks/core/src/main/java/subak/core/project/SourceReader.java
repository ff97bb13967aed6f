package subak.core.project;

import static java.util.Objects.requireNonNull;

import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import subak.core.Json;

/** Reads sources and lookups. */
record SourceReader(ZoneId dayZone, CheckReader checkReader) {
    private static final int MOST_SHARDS = 4096;

    Source source(Setting setting) {
        Section source = new Section(setting, Keys.SOURCE);
        Format format = OriginReader.format(source, Format.DEFAULT);
        ZoneId zone = source.or("timezone", Setting::zone, dayZone);
        Origin origin = OriginReader.origin(setting, source, format, zone);
        Schema schema = schema(source);
        List<String> names = schema.names();
        String time = source.require("time").oneOf("column", names);
        if (!schema.column(time).type().isTime()) {
            throw source.require("time")
                    .error("time needs a timestamp or date column; " + time + " is "
                            + schema.column(time).type());
        }
        List<String> key = source.or("key", columns -> columns.someOf("column", names), List.of());
        if (key.isEmpty()) {
            source.forbid("sequence_by", "needs a key");
            source.forbid("deleted", "needs a key");
        }
        String cursor = origin instanceof Origin.Jdbc jdbc ? jdbc.cursor() : null;
        if (cursor != null) {
            new Section(source.require("jdbc"), Keys.JDBC).require("cursor").oneOf("column", names);
            requireCursor(source, schema.column(cursor));
        }
        return new Source(
                setting.key(),
                origin,
                format,
                zone,
                dayZone,
                schema,
                time,
                key,
                source.find("sequence_by")
                        .map(column -> column.oneOf("column", names))
                        .orElse(cursor),
                source.orNull("deleted", Setting::expression),
                source.orNull("where", Setting::expression),
                source.or("max_rejected", Setting::allowance, Allowance.NONE),
                source.orNull("overlap", overlap -> overlap.choice(Source.Overlap.class)),
                source.or("copies", copies -> copies.oneOf("value of copies", List.of("skip", "take")), "skip")
                        .equals("take"),
                source.or("partition_by", columns -> partitionBy(columns, schema, time), List.of()),
                source.or("freshness", SourceReader::freshness, new Source.Freshness(null, null)),
                source.orNull("shards", shards -> shards(shards, names)),
                Json.text(requireNonNull(setting.plain(Set.copyOf(OriginReader.KINDS)))));
    }

    private static void requireCursor(Section source, Column column) {
        Section jdbc = new Section(source.require("jdbc"), Keys.JDBC);
        if (column.sql() != null || !(column.type().isTime() || column.type().isNumber())) {
            throw jdbc.require("cursor").error("cursor needs a number, date or timestamp column that the query gives");
        }
        jdbc.find("reread")
                .filter(reread -> reread.text().matches("\\d+") == column.type().isTime())
                .ifPresent(reread -> {
                    throw reread.error(
                            "reread needs " + (column.type().isTime() ? "a duration such as 1h" : "a whole number")
                                    + ", because " + column.name() + " is " + column.type());
                });
        if (source.or("overlap", overlap -> overlap.choice(Source.Overlap.class), Source.Overlap.APPEND)
                != Source.Overlap.APPEND) {
            source.forbid(
                    "overlap",
                    "cannot replace rows when there is a cursor, since a pull then brings only the rows that changed");
        }
    }

    Lookup lookup(Setting setting) {
        Section lookup = new Section(setting, Keys.LOOKUP);
        Schema schema = schema(lookup);
        List<String> key = lookup.require("key").notEmpty().someOf("column", schema.names());
        return new Lookup(
                setting.key(),
                lookup.require("file").template(),
                OriginReader.format(lookup, Format.DEFAULT),
                lookup.or("timezone", Setting::zone, dayZone),
                schema,
                key);
    }

    private Schema schema(Section owner) {
        Names names = new Names("columns");
        List<Column> columns = new ArrayList<>();
        List<Check> checks = new ArrayList<>();
        for (Setting entry : owner.require("columns").entries()) {
            String name = names.column(entry.key(), entry.place(), Source.DAY_COLUMN);
            if (entry.isMap()) {
                entry.entries().stream()
                        .filter(part -> part.key().equals("type"))
                        .forEach(type -> type.parsed(DataType::parse));
                Section column = new Section(entry, Keys.COLUMN);
                columns.add(column(name, column, entry.place()));
                checks.addAll(checkReader.read(column, name));
            } else {
                columns.add(new Column(
                        name,
                        entry.parsed(DataType::parse),
                        List.of(name),
                        List.of(),
                        false,
                        null,
                        false,
                        entry.place()));
            }
        }
        checks.addAll(checkReader.read(owner, null));
        for (Check check : checks) {
            if (check.kind().scope() == Check.Scope.DAY_BEFORE) {
                throw check.place().error(check.name() + " compares snapshots, so it belongs to a feature set");
            }
        }
        return new Schema(columns, checks);
    }

    private static Column column(String name, Section column, Place place) {
        DataType type = column.require("type").parsed(DataType::parse);
        if (column.has("sql")) {
            Stream.of("from", "format", "optional")
                    .forEach(key -> column.forbid(key, "does not apply to a column that sql computes"));
        }
        if (type.equals(DataType.STRING)) {
            column.find("format").ifPresent(format -> format.oneOf("format of a string", List.of(Column.TEXT)));
        } else if (!type.isTime()) {
            column.forbid("format", "applies only to date, timestamp and string columns");
        }
        return new Column(
                name,
                type,
                column.or("from", from -> from.notEmpty().texts(), List.of(name)),
                column.or("format", Setting::texts, List.of()),
                column.or("round", Setting::flag, false),
                column.orNull("sql", Setting::expression),
                column.or("optional", Setting::flag, false),
                place);
    }

    private static List<String> partitionBy(Setting setting, Schema schema, String time) {
        List<String> columns = setting.someOf("column", schema.names());
        for (String column : columns) {
            DataType type = schema.column(column).type();
            if (column.equals(time) || type.equals(DataType.DOUBLE) || type.equals(DataType.TIMESTAMP)) {
                throw setting.error(
                        column + " cannot be a folder: partition_by takes no double, no timestamp and not the time");
            }
        }
        return columns;
    }

    private static Source.Freshness freshness(Setting setting) {
        Section freshness = new Section(setting, Keys.FRESHNESS);
        return new Source.Freshness(
                freshness.orNull("warn_after", Setting::duration), freshness.orNull("error_after", Setting::duration));
    }

    private static Source.Shards shards(Setting setting, List<String> columns) {
        Section shards = new Section(setting, Keys.SHARDS);
        return new Source.Shards(
                shards.require("by").oneOf("column", columns),
                shards.require("count").wholeNumber(1, MOST_SHARDS));
    }
}
