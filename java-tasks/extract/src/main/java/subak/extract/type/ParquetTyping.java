package subak.extract.type;

import static java.util.stream.Collectors.joining;
import static subak.extract.type.ZoneOffsets.DAY_SECONDS;
import static subak.extract.type.ZoneOffsets.MICROS;

import java.time.Instant;
import java.time.ZoneId;
import java.time.zone.ZoneOffsetTransition;
import java.util.List;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import subak.core.lake.Batch;
import subak.core.project.Column;
import subak.core.project.DataType;
import subak.engine.Duck;
import subak.engine.Sql;
import subak.extract.read.Cells;
import subak.extract.read.FieldNames;
import subak.extract.read.InputFile;
import subak.extract.read.ParquetTable;
import subak.extract.read.ParquetTime;

/**
 * The short way for a Parquet file whose values need no parsing: DuckDB casts them, and raises an error at the first one
 * that would not come out as the readers give it. The file then goes the usual way.
 */
final class ParquetTyping {
    private static final Pattern DECIMAL = Pattern.compile("DECIMAL\\(\\d+,(\\d+)\\)");
    private static final String SPACES = IntStream.range(0, Character.MAX_VALUE)
            .filter(c -> Cells.isSpace((char) c))
            .mapToObj(Character::toString)
            .collect(joining());

    /** Times outside these years are rare, and would take long lists of offsets. */
    private static final Instant FIRST = Instant.parse("1900-01-01T00:00:00Z");

    private static final Instant LAST = Instant.parse("2200-01-01T00:00:00Z");

    private final Duck duck;
    private final ParquetTable table;

    private ParquetTyping(Duck duck, ParquetTable table) {
        this.duck = duck;
        this.table = table;
    }

    /** SQL for the table that {@link Typing#read} describes, if every column's field has a type that allows it. */
    static Optional<String> table(Duck duck, ParquetTable table, Typing typing, InputFile file) {
        ParquetTyping parquet = new ParquetTyping(duck, table);
        List<Optional<ParquetTable.Member>> members = table.find(new FieldNames(typing.columns()));
        StringJoiner select = new StringJoiner(", ");
        String day = "";
        for (int index = 0; index < members.size(); index++) {
            Column column = typing.columns().get(index);
            ParquetTable.Member member = members.get(index).orElse(null);
            ParquetTime time = (member != null && column.type().equals(DataType.TIMESTAMP)) ? member.time() : null;
            List<Instant> span = time == null ? List.of() : parquet.span(time);
            String value = (time != null && !span.isEmpty())
                    ? instant(time, file.zone(), span)
                    : member == null ? "NULL" : value(member, column.type());
            if (value == null) {
                return Optional.empty();
            }
            select.add("CAST(" + value + " AS " + column.type().sql() + ") AS " + Sql.name(column.name()));
            if (index == typing.timeIndex()) {
                String name = Sql.name(column.name());
                day = ", " + (span.isEmpty() ? name + "::DATE" : day("epoch_us(" + name + ")", typing.dayZone(), span))
                        + " AS " + Batch.DAY;
            }
        }
        select.add(ParquetTable.LINE + " AS " + Batch.LINE).add("false AS " + Typing.FLAWED);
        return Optional.of("(SELECT *" + day + " FROM (SELECT " + select + " FROM " + table.from() + "))");
    }

    private static @Nullable String value(ParquetTable.Member member, DataType type) {
        String given = member.sql();
        Matcher decimal = DECIMAL.matcher(member.type());
        boolean whole = member.type().matches("U?(TINY|SMALL|BIG)INT|U?INTEGER");
        boolean floating = member.type().equals("DOUBLE") || member.type().equals("FLOAT");
        String shortest = member.type().equals("FLOAT") ? given + "::VARCHAR::DOUBLE" : given;
        return switch (type.kind()) {
            case STRING ->
                member.type().equals("VARCHAR")
                        ? trimmed(given)
                        : whole || member.type().equals("UUID") ? given : null;
            case BOOLEAN -> member.type().equals("BOOLEAN") ? given : null;
            case DATE ->
                member.type().equals("DATE") ? guarded(given, given + " BETWEEN '0001-01-01' AND '9999-12-31'") : null;
            case TIMESTAMP -> null;
            case DOUBLE -> floating ? guarded(shortest + " + 0.0", "isfinite(" + given + ")") : whole ? given : null;
            case INT, BIGINT, DECIMAL -> {
                if (floating) {
                    // Up to 15 digits, a decimal that turns back into the double is that double's shortest spelling.
                    yield guarded(
                            shortest,
                            "abs(" + given + ") < 1e" + (15 - type.scale()) + " AND " + shortest + "::" + type.sql()
                                    + "::DOUBLE = " + shortest);
                }
                if (decimal.matches() && Integer.parseInt(decimal.group(1)) > type.scale()) {
                    yield guarded(given, "round(" + given + ", " + type.scale() + ") = " + given);
                }
                yield whole || decimal.matches() ? given : null;
            }
        };
    }

    /** Most texts are ASCII and have nothing to trim, which is much cheaper to find than to trim and normalise. */
    private static String trimmed(String text) {
        return """
     CASE WHEN %1$s >= '!' AND strlen(%1$s) = length(%1$s) AND reverse(%1$s) >= '!' THEN %1$s
     ELSE nfc_normalize(CASE WHEN contains(%2$s, %1$s[1]) OR contains(%2$s, %1$s[-1])
         THEN nullif(trim(%1$s, %2$s), '') ELSE %1$s END) END""".formatted(text, Sql.text(SPACES));
    }

    private static String guarded(String value, String condition) {
        return "CASE WHEN NOT (" + condition + ") THEN error('a value does not fit') ELSE " + value + " END";
    }

    /** Two instants between which a field's times lie in any zone; nothing if it holds odd ones. */
    private List<Instant> span(ParquetTime time) {
        List<Instant> span = duck.list(
                        time.extremes(table.from()),
                        row -> List.of(
                                Instant.ofEpochSecond(row.getLong(1) / MICROS - 3 * DAY_SECONDS),
                                Instant.ofEpochSecond(row.getLong(2) / MICROS + 3 * DAY_SECONDS)))
                .get(0);
        return (span.get(0).isAfter(FIRST) && span.get(1).isBefore(LAST)) ? span : List.of();
    }

    private static String instant(ParquetTime time, ZoneId zone, List<Instant> span) {
        String offset = time.instant() ? "" : " - " + offset(time.micros(), zone, span, true);
        return guarded("make_timestamptz(" + time.micros() + offset + ")", time.exact());
    }

    /** DuckDB's own conversion between zones takes longer than all the rest. */
    private static String day(String micros, ZoneId zone, List<Instant> span) {
        return "make_timestamp(" + micros + " + " + offset(micros, zone, span, false) + ")::DATE";
    }

    /** SQL for a zone's offset in microseconds, at an instant or, as {@link ZoneOffsets} takes it, at a local time. */
    private static String offset(String micros, ZoneId zone, List<Instant> span, boolean local) {
        StringBuilder cases = new StringBuilder();
        for (ZoneOffsetTransition change = zone.getRules().nextTransition(span.get(0));
                change != null && !change.getInstant().isAfter(span.get(1));
                change = zone.getRules().nextTransition(change.getInstant())) {
            int before = change.getOffsetBefore().getTotalSeconds();
            long second = change.toEpochSecond()
                    + (local ? Math.max(before, change.getOffsetAfter().getTotalSeconds()) : 0);
            cases.append(" WHEN " + micros + " < " + second * MICROS + " THEN " + before * MICROS);
        }
        long last = zone.getRules().getOffset(span.get(1)).getTotalSeconds() * MICROS;
        return cases.isEmpty() ? "(" + last + ")" : "(CASE" + cases + " ELSE " + last + " END)";
    }
}
