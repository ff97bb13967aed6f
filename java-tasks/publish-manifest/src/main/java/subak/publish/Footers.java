package subak.publish;

import java.util.List;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.Type;
import subak.core.Failure;
import subak.core.lake.Definition;
import subak.core.lake.ParquetColumn;
import subak.core.lake.ParquetFooter;
import subak.core.project.DataType;

/** Holds a candidate's footer against the definition that it is about to be published under. */
final class Footers {
    private Footers() {}

    static void requireColumns(ParquetFooter footer, Definition definition, String location) {
        List<ParquetColumn> found = ParquetColumn.of(footer);
        List<String> names = found.stream().map(ParquetColumn::name).toList();
        List<String> defined = List.copyOf(definition.types().keySet());
        if (!names.equals(defined)) {
            throw Failure.refused("the candidate " + location + " has the columns " + names + " instead of " + defined);
        }
        for (int i = 0; i < found.size(); i++) {
            SchemaElement stored = found.get(i).element();
            Definition.Output column = definition.columns().get(i);
            if (!DataType.ofSql(column.type()).map(type -> holds(stored, type)).orElse(true)) {
                throw Failure.refused(
                        "the candidate " + location + " does not store " + column.name() + " as " + column.type());
            }
        }
    }

    private static boolean holds(SchemaElement stored, DataType type) {
        return stored.getPrecision() == type.precision()
                && stored.getScale() == type.scale()
                && switch (type.kind()) {
                    case STRING -> stored.getType() == Type.BYTE_ARRAY;
                    case BOOLEAN -> stored.getType() == Type.BOOLEAN;
                    case INT, DATE -> stored.getType() == Type.INT32;
                    case BIGINT, TIMESTAMP -> stored.getType() == Type.INT64;
                    case DOUBLE -> stored.getType() == Type.DOUBLE;
                    case DECIMAL -> true;
                };
    }
}
