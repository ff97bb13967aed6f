package subak.extract.read;

import static java.util.stream.Collectors.joining;

import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import subak.core.Io;
import subak.core.project.Format;
import subak.engine.RowChecks;
import subak.engine.Sql;

/** Parquet as text, for values that must be parsed or judged one by one. DuckDB spells them into a temporary CSV file. */
final class ParquetInput implements Input {
    private final List<String> fields;
    private final List<Cells.Kind> kinds;
    private final Path spelled;
    private final Blocks blocks;

    ParquetInput(InputFile file, FieldNames wanted, Workspace workspace) {
        ParquetTable table = ParquetTable.of(file, workspace);
        List<Optional<ParquetTable.Member>> members = table.find(wanted);
        fields = table.names();
        kinds = members.stream()
                .map(member -> member.map(ParquetInput::kind).orElse(Cells.Kind.TEXT))
                .toList();
        spelled = workspace.temporaryFile().apply("csv");
        String values = members.stream()
                .map(member -> member.map(ParquetInput::text).orElse("NULL") + ", ")
                .collect(joining());
        ParquetTable.reading(() -> workspace
                .duck()
                .get()
                .execute("COPY (SELECT " + values + ParquetTable.LINE + " FROM " + table.from() + ") TO "
                        + Sql.text(spelled.toString()) + " (FORMAT csv, HEADER false)"));
        blocks = new Blocks(new InputFile(file.name(), spelled, Format.DEFAULT, file.zone()), ",");
    }

    private static Cells.Kind kind(ParquetTable.Member member) {
        if (RowChecks.isNumber(member.type())) {
            return Cells.Kind.NUMBER;
        }
        return (member.time() != null || member.type().equals("DATE")) ? Cells.Kind.TIME : Cells.Kind.TEXT;
    }

    private static String text(ParquetTable.Member member) {
        String type = member.type();
        if (type.matches("(?s)(STRUCT|MAP)\\(.*|.*]")) {
            return "to_json(" + member.sql() + ")";
        }
        if (member.time() != null) {
            return member.time().text();
        }
        return type.equals("BLOB") ? "decode(" + member.sql() + ")" : member.sql();
    }

    @Override
    public @Nullable Part nextPart() {
        Blocks.Block block = blocks.next();
        if (block == null) {
            return null;
        }
        Part rows = CsvRows.of(block, ",");
        return cells -> {
            if (!rows.next(cells)) {
                blocks.recycle(block);
                return false;
            }
            cells.setLine(Long.parseLong(cells.text(kinds.size())));
            cells.dropLast();
            for (int position = 0; position < kinds.size(); position++) {
                cells.setKind(position, kinds.get(position));
            }
            return true;
        };
    }

    @Override
    public List<String> fields() {
        return fields;
    }

    @Override
    public int position(int column) {
        return column;
    }

    @Override
    public void close() {
        blocks.close();
        Io.discard(spelled);
    }
}
