package subak.compute.values;

import java.time.Instant;
import java.time.LocalDate;
import java.time.temporal.ChronoUnit;
import java.util.List;
import org.jspecify.annotations.Nullable;
import subak.core.project.DataType;
import subak.engine.InVector;
import subak.engine.OutVector;

/** The values of one operand as longs. A value that fits is its own code, and any other is numbered by a dictionary. */
public final class Domain {
    private final DataType type;
    private final @Nullable Dictionary dictionary;

    public Domain(DataType type) {
        this.type = type;
        this.dictionary = Tuples.isWide(type) ? new Dictionary(List.of(type)) : null;
    }

    public long bytes() {
        return dictionary == null ? 0 : dictionary.bytes();
    }

    /** Gives the codes of some rows, none of which is null. */
    public void encode(InVector in, int[] rows, int count, long[] codes) {
        if (dictionary != null) {
            int[] numbers = new int[count];
            synchronized (this) {
                dictionary.add(List.of(in), rows, count, numbers);
            }
            for (int i = 0; i < count; i++) {
                codes[i] = numbers[i];
            }
            return;
        }
        Doubles.read(in, type, rows, count, codes);
    }

    /** Whether codes compare as their values do. */
    public boolean isOrdered() {
        return dictionary == null;
    }

    public int compare(long left, long right) {
        return dictionary == null
                ? Long.compare(left, right)
                : dictionary.tuples().compare((int) left, dictionary.tuples(), (int) right);
    }

    public void write(long code, OutVector out, int row) {
        if (dictionary != null) {
            dictionary.tuples().write((int) code, 0, out, row);
        } else {
            out.setBits(row, type.kind() == DataType.Kind.DOUBLE ? Doubles.bits(code) : code);
        }
    }

    /** Writes the first rows, of which those are null whose bit is not set. */
    public void write(long[] codes, long[] present, int count, OutVector out) {
        out.setPresent(present);
        if (dictionary == null && type.kind() != DataType.Kind.DOUBLE) {
            out.setBits(codes, 0, count);
            return;
        }
        for (int row = 0; row < count; row++) {
            if (dictionary == null || (present[row >> 6] & 1L << row) != 0) {
                write(codes[row], out, row);
            }
        }
    }

    /** Appends a value as DuckDB reads it inside the text of a list or map. */
    public void spell(long code, StringBuilder text) {
        if (dictionary != null) {
            text.append('"')
                    .append(dictionary
                            .tuples()
                            .spell((int) code)
                            .replace("\\", "\\\\")
                            .replace("\"", "\\\""))
                    .append('"');
            return;
        }
        switch (type.kind()) {
            case BOOLEAN -> text.append(code != 0);
            case DOUBLE -> text.append(Doubles.value(code));
            case DECIMAL -> spellDecimal(code, text);
            case DATE -> text.append(LocalDate.ofEpochDay(code));
            case TIMESTAMP ->
                text.append('"')
                        .append(Instant.EPOCH.plus(code, ChronoUnit.MICROS))
                        .append('"');
            default -> text.append(code);
        }
    }

    /** Several times as quick as {@link java.math.BigDecimal}. */
    private void spellDecimal(long unscaled, StringBuilder text) {
        int digits = text.append(unscaled < 0 ? "-" : "").length();
        text.append(Math.abs(unscaled));
        while (text.length() - digits <= type.scale()) {
            text.insert(digits, '0');
        }
        text.insert(text.length() - type.scale(), '.');
    }

    public void save(Saved.Writer out) {
        if (dictionary != null) {
            dictionary.tuples().save(out);
        }
    }

    public void restore(Saved.Reader in) {
        if (dictionary != null) {
            dictionary.restore(in);
        }
    }
}
