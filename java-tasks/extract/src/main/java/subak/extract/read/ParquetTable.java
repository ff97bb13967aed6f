package subak.extract.read;

import static java.util.stream.Collectors.joining;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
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

    /** DuckDB also calls it an I/O error when a damaged file points past its own end. */
    private static final Pattern MACHINE_FAULT =
            Pattern.compile("(?i)allocate|memory|offload|pin block|not (write|open)|no space|permission|input/output");

    /** A field, with its type as DuckDB spells it. */
    public record Member(
            String name,
            String sql,
            String type,
            boolean nested,
            @Nullable ParquetTime time) {}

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
        String scan = "read_parquet(" + Sql.path(local) + ", hive_partitioning = false, int96_as = 'struct')";
        Duck duck = workspace.duck().get();
        return reading(() -> {
            List<Map.Entry<String, String>> columns = duck.describe("FROM " + scan);
            String from = scan
                    + IntStream.range(0, columns.size())
                            .mapToObj(i -> "c" + i)
                            .collect(joining(", ", " AS file(", ")"));
            ParquetTable table = new ParquetTable(from, footer.rows(), new ArrayList<>());
            for (int index = 0; index < columns.size(); index++) {
                table.add(
                        duck,
                        columns.get(index).getKey(),
                        "c" + index,
                        columns.get(index).getValue(),
                        false);
            }
            return table;
        });
    }

    /** Whatever DuckDB cannot make of a delivered file is the file's fault. */
    static <T> T reading(Supplier<T> work) {
        try {
            return work.get();
        } catch (SqlFailure e) {
            throw (e.exit() == Exit.RETRY && MACHINE_FAULT.matcher(e.reason()).find())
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

    private void add(Duck duck, String name, String sql, String type, boolean nested) {
        ParquetTime time = ParquetTime.of(sql, type);
        if (time != null && type.equals(ParquetTime.INT96)) {
            members.add(new Member(
                    name, "make_timestamptz(" + time.micros() + ")", DataType.TIMESTAMP.sql(), nested, time));
            return;
        }
        members.add(new Member(name, sql, type, nested, time));
        if (type.startsWith("STRUCT(") && type.endsWith(")")) {
            for (Map.Entry<String, String> child : duck.describe("SELECT unnest(" + sql + ") FROM " + from)) {
                add(
                        duck,
                        name + "." + child.getKey(),
                        sql + "[" + Sql.text(child.getKey()) + "]",
                        child.getValue(),
                        true);
            }
        }
    }
}
