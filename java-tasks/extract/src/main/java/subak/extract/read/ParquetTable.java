package subak.extract.read;

import static java.util.stream.Collectors.joining;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.Type;
import subak.core.Exit;
import subak.core.Failure;
import subak.core.lake.ParquetFooter;
import subak.core.project.DataType;
import subak.engine.Duck;
import subak.engine.Sql;
import subak.engine.SqlFailure;

/**
 * A Parquet file's fields as DuckDB sees them. A struct's members are fields too, under dotted names.
 *
 * @param from SQL for the rows, in which {@link #LINE} counts them from 1
 */
public record ParquetTable(String from, long rows, List<Member> members) {
    public static final String LINE = "(file_row_number + 1)";

    /** A field, with its type as DuckDB spells it. */
    public record Member(String name, String sql, String type, boolean nested) {
        /** SQL for microseconds since 1970, in UTC if the value has a zone. */
        public String micros() {
            return "epoch_us(" + sql + ")";
        }

        public boolean isInstant() {
            return type.startsWith("TIMESTAMP") && (type.contains("TZ") || type.contains("TIME ZONE"));
        }
    }

    public static ParquetTable of(InputFile file, Workspace workspace) {
        Path local = file.unpacked(workspace);
        ParquetFooter footer;
        try {
            footer = ParquetFooter.of(local);
        } catch (Failure damaged) {
            throw new Unreadable("it is no Parquet file, or it is damaged or not yet whole");
        }
        if (footer.metadata().getSchema().size() > Limits.FIELDS) {
            throw Limits.tooWide(0);
        }
        // Spark and Hive write instants as INT96, which DuckDB takes for times without a zone.
        Set<String> instants = footer.metadata().getSchema().stream()
                .filter(element -> element.getType() == Type.INT96)
                .map(SchemaElement::getName)
                .collect(Collectors.toSet());
        Duck duck = workspace.duck().get();
        return reading(() -> {
            List<Map.Entry<String, String>> columns = duck.describe("FROM " + Sql.parquet(local));
            String from = Sql.parquet(local)
                    + IntStream.range(0, columns.size())
                            .mapToObj(i -> "c" + i)
                            .collect(joining(", ", " AS file(", ")"));
            ParquetTable table = new ParquetTable(from, footer.rows(), new ArrayList<>());
            for (int index = 0; index < columns.size(); index++) {
                table.add(
                        duck,
                        new Member(
                                columns.get(index).getKey(),
                                "c" + index,
                                columns.get(index).getValue(),
                                false),
                        instants);
            }
            return table;
        });
    }

    /** Whatever DuckDB cannot make of a delivered file is the file's fault. */
    static <T> T reading(Supplier<T> work) {
        try {
            return work.get();
        } catch (SqlFailure e) {
            throw e.exit() == Exit.RETRY
                            && !e.reason().contains("Parquet")
                            && !e.reason().contains("beyond")
                    ? e
                    : new Unreadable("it is damaged, or of a kind of Parquet that cannot be read: " + e.reason());
        }
    }

    public List<String> names() {
        return members.stream()
                .filter(member -> !member.nested())
                .map(Member::name)
                .toList();
    }

    /** Each column's field, or nothing for an optional one that the file lacks. */
    public List<Optional<Member>> find(FieldNames wanted) {
        return IntStream.of(wanted.positions(members.stream().map(Member::name).toList(), 0))
                .mapToObj(position -> position < 0 ? Optional.<Member>empty() : Optional.of(members.get(position)))
                .toList();
    }

    private void add(Duck duck, Member member, Set<String> instants) {
        boolean int96 = member.type().startsWith("TIMESTAMP")
                && instants.contains(member.name().replaceFirst(member.nested() ? ".*\\." : "^", ""));
        members.add(
                int96
                        ? new Member(
                                member.name(),
                                "make_timestamptz(" + member.micros() + ")",
                                DataType.TIMESTAMP.sql(),
                                member.nested())
                        : member);
        if (member.type().startsWith("STRUCT(") && member.type().endsWith(")")) {
            for (Map.Entry<String, String> child : duck.describe("SELECT unnest(" + member.sql() + ") FROM " + from)) {
                add(
                        duck,
                        new Member(
                                member.name() + "." + child.getKey(),
                                member.sql() + "[" + Sql.text(child.getKey()) + "]",
                                child.getValue(),
                                true),
                        instants);
            }
        }
    }
}
