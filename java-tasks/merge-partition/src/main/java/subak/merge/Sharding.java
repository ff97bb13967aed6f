package subak.merge;

import subak.core.project.Source;
import subak.engine.Sql;

/** Which shard a row belongs to. It is part of the lake's format, so it rests on MD5 and not on DuckDB's own hash. */
final class Sharding {
    private Sharding() {}

    /** The first 32 bits of the MD5 of the value's text, modulo the count; 0 for null, and where there are no shards. */
    static String number(Source source) {
        Source.Shards shards = source.shards();
        if (shards == null) {
            return "0";
        }
        String column = Sql.name(shards.by());
        String value = switch (source.schema().column(shards.by()).type().kind()) {
            case TIMESTAMP -> "epoch_us(" + column + ")";
            // The two zeros are one entity.
            case DOUBLE -> "CASE WHEN " + column + " = 0 THEN 0 ELSE " + column + " END";
            default -> column;
        };
        return "coalesce(CAST('0x' || left(md5(CAST(" + value + " AS VARCHAR)), 8) AS BIGINT) % " + shards.count()
                + ", 0)";
    }
}
