package subak.extract.read;

import java.math.BigDecimal;
import java.math.MathContext;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoUnit;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;
import org.dhatim.fastexcel.reader.Cell;
import org.dhatim.fastexcel.reader.CellType;
import org.dhatim.fastexcel.reader.Row;
import org.jspecify.annotations.Nullable;

/** Spells a worksheet's cells as the spreadsheet means them. */
final class SheetCells {
    private static final MathContext DIGITS = new MathContext(15);
    private static final long DAY_MILLIS = 86_400_000;
    private static final double LAST_SERIAL = 2_958_466;

    /** The quoted, escaped and bracketed parts of a number format, which show no part of a date. */
    private static final Pattern LITERAL = Pattern.compile("\"[^\"]*\"|[\\\\_*].|\\[[^\\]]*]|(?i)general");

    private enum Look {
        NUMBER,
        PADDED,
        DATE,
        CLOCK
    }

    private final boolean from1904;
    private final Map<Integer, Look> looks = new HashMap<>();
    private boolean anyResult;

    SheetCells(boolean from1904) {
        this.from1904 = from1904;
    }

    /** Whether any formula so far had its result stored. */
    boolean anyResult() {
        return anyResult;
    }

    static boolean lacksResult(Row row, int position) {
        return position >= 0
                && row.hasCell(position)
                && row.getCell(position).getType() == CellType.FORMULA
                && row.getCell(position).getValue() == null;
    }

    void fill(Row row, long line, Cells cells) {
        cells.begin(line);
        for (Cell cell : row) {
            Object value = cell == null ? null : cell.getValue();
            if (cell != null && value instanceof BigDecimal number) {
                addNumber(cell, number, cells);
            } else {
                cells.add(value == null ? "" : value.toString(), Cells.Kind.TEXT);
            }
            anyResult |= cell != null && value != null && cell.getType() == CellType.FORMULA;
        }
    }

    private void addNumber(Cell cell, BigDecimal number, Cells cells) {
        Integer format = cell.getDataFormatId();
        Look look = format == null
                ? Look.NUMBER
                : looks.computeIfAbsent(format, id -> look(id, cell.getDataFormatString()));
        double serial = look == Look.NUMBER ? -1 : number.doubleValue();
        if (look == Look.PADDED && serial >= 0 && number.scale() == 0) {
            String digits = number.toString();
            cells.add(
                    "0".repeat(Math.max(0, cell.getDataFormatString().length() - digits.length())) + digits,
                    Cells.Kind.NUMBER);
        } else if (look != Look.PADDED && serial >= 0 && serial < LAST_SERIAL) {
            // Spreadsheets count a 29 February 1900 that never was.
            LocalDate start = from1904 ? LocalDate.of(1904, 1, 1) : LocalDate.of(1899, 12, serial < 61 ? 31 : 30);
            LocalDateTime time = start.atStartOfDay().plus(Math.round(serial * DAY_MILLIS), ChronoUnit.MILLIS);
            String clock = DateTimeFormatter.ISO_LOCAL_TIME.format(time);
            String date = time.toLocalDate().toString();
            cells.add(
                    look == Look.CLOCK && serial < 1 ? clock : clock.equals("00:00:00") ? date : date + " " + clock,
                    Cells.Kind.TIME);
        } else {
            // A program may have written a long id, which is exact as it stands.
            cells.add(
                    (number.scale() == 0 ? number : number.round(DIGITS).stripTrailingZeros()).toString(),
                    Cells.Kind.NUMBER);
        }
    }

    private static Look look(int id, @Nullable String format) {
        if (format == null) {
            boolean date = (id >= 14 && id <= 17) || id == 22 || (id >= 27 && id <= 36) || (id >= 50 && id <= 58);
            return date ? Look.DATE : (id >= 18 && id <= 21) || (id >= 45 && id <= 47) ? Look.CLOCK : Look.NUMBER;
        }
        String codes = LITERAL.matcher(format).replaceAll("").toLowerCase(Locale.ROOT);
        if (codes.matches(".*[dy].*|[^hs]*mmm[^hs]*")) {
            return Look.DATE;
        }
        return codes.matches(".*[hs].*") ? Look.CLOCK : format.matches("00+") ? Look.PADDED : Look.NUMBER;
    }
}
