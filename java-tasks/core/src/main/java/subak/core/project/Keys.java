package subak.core.project;

import java.util.List;
import java.util.stream.Stream;

/** The keys of each section of the project file. Each section may have a {@code description} too. */
public final class Keys {
    public static final List<String> PROJECT =
            List.of("name", "lake", "timezone", "schedule", "sources", "lookups", "feature_sets", "notify");
    public static final List<String> SOURCE = List.of(
            "files",
            "jdbc",
            "http",
            "format",
            "columns",
            "time",
            "timezone",
            "key",
            "sequence_by",
            "deleted",
            "where",
            "checks",
            "max_rejected",
            "overlap",
            "copies",
            "partition_by",
            "freshness",
            "shards");
    public static final List<String> FEED = List.of("glob", "format", "timezone");
    public static final List<String> JDBC = List.of("url", "user", "password", "query", "cursor", "reread");
    public static final List<String> HTTP = List.of("url", "headers", "records", "next");
    public static final List<String> FORMAT =
            List.of("type", "delimiter", "encoding", "decimal", "header", "nulls", "sheet");
    public static final List<String> COLUMN = List.of("type", "from", "format", "round", "sql", "optional", "checks");
    public static final List<String> FRESHNESS = List.of("warn_after", "error_after");
    public static final List<String> SHARDS = List.of("by", "count");
    public static final List<String> LOOKUP = List.of("file", "format", "timezone", "columns", "key", "checks");
    public static final List<String> FEATURE_SET = List.of(
            "source",
            "entity",
            "where",
            "join",
            "features",
            "derived",
            "sql",
            "window",
            "checks",
            "start",
            "late_data",
            "wait");
    public static final List<String> FEATURE = List.of("agg", "of", "windows", "where", "by", "k", "p");
    public static final List<String> DERIVED = List.of("sql");
    public static final List<String> CHECK_KINDS = Setting.words(Check.Kind.class);
    public static final List<String> CHECK = Stream.concat(
                    CHECK_KINDS.stream(), Stream.of("column", "name", "severity", "tolerance"))
            .toList();
    public static final List<String> WEBHOOK = List.of("url", "on");

    private Keys() {}
}
