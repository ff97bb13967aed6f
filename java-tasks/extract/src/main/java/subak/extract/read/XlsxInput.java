package subak.extract.read;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.dhatim.fastexcel.reader.ReadableWorkbook;
import org.dhatim.fastexcel.reader.ReadingOptions;
import org.dhatim.fastexcel.reader.Row;
import org.dhatim.fastexcel.reader.Sheet;
import org.dhatim.fastexcel.reader.SheetVisibility;
import org.jspecify.annotations.Nullable;
import subak.core.Failure;
import subak.core.Io;
import subak.core.Words;
import subak.core.project.Format;

/** One sheet of a workbook. A row's line is its number in the sheet. */
final class XlsxInput implements Input {
    private final ReadableWorkbook workbook;
    private final SheetCells spelling;
    private final FieldNames wanted;
    private final Sheet sheet;
    private final Header header;
    private final AtomicBoolean handedOut = new AtomicBoolean();
    private long uncalculatedLine;

    private record Top(Sheet sheet, List<Header.Candidate> rows, int matches) {}

    private XlsxInput(ReadableWorkbook workbook, Format format, FieldNames wanted) {
        this.workbook = workbook;
        this.wanted = wanted;
        spelling = new SheetCells(workbook.isDate1904());
        Top top = choose(format.sheet());
        sheet = top.sheet();
        header = Header.of(top.rows(), format, wanted);
    }

    static XlsxInput open(InputFile file, FieldNames wanted, Workspace workspace) {
        Path local = file.unpacked(workspace);
        ReadableWorkbook workbook = reading(() -> {
            requireWithinLimit(local, Limits.mostUnpacked(file.bytes()));
            return new ReadableWorkbook(local.toFile(), new ReadingOptions(true, false));
        });
        try {
            return reading(() -> new XlsxInput(workbook, file.format(), wanted));
        } catch (Failure e) {
            Io.run(workbook::close);
            throw e;
        }
    }

    /** The sizes that an archive states may be untrue, so the bytes are counted. */
    private static void requireWithinLimit(Path file, long most) throws IOException {
        try (ZipFile archive = new ZipFile(file.toFile())) {
            long bytes = 0;
            byte[] buffer = new byte[1 << 16];
            for (ZipEntry entry : Collections.list(archive.entries())) {
                try (InputStream in = archive.getInputStream(entry)) {
                    for (int count = in.read(buffer); count >= 0; count = in.read(buffer)) {
                        bytes += count;
                        if (bytes > most) {
                            throw Limits.tooPacked();
                        }
                    }
                }
            }
        }
    }

    /** Unless one is named, it is the one visible sheet that has the most of the columns. */
    private Top choose(@Nullable String name) {
        List<Sheet> sheets = workbook.getSheets().toList();
        if (name != null) {
            return top(sheets.stream()
                    .filter(each -> FieldNames.plain(each.getName()).equals(FieldNames.plain(name)))
                    .min(Comparator.comparing(each -> !each.getName().equals(name)))
                    .orElseThrow(() -> new Unreadable(Words.unknown(
                            "sheet", name, sheets.stream().map(Sheet::getName).toList()))));
        }
        List<Top> tops = sheets.stream()
                .filter(each -> each.getVisibility() == SheetVisibility.VISIBLE)
                .map(this::top)
                .toList();
        Top best = Collections.max(
                tops,
                Comparator.comparingInt(Top::matches)
                        .thenComparing(top -> top.rows().size() > 1));
        List<String> fitting = tops.stream()
                .filter(top -> top.matches() == best.matches() && top.rows().size() > 1)
                .map(top -> top.sheet().getName())
                .toList();
        if (fitting.size() > 1) {
            throw new Unreadable("the rows could be in any of the sheets " + FieldNames.shown(fitting)
                    + "; name one with sheet under format");
        }
        return best;
    }

    private Top top(Sheet sheet) {
        List<Header.Candidate> rows = new ArrayList<>();
        Cells cells = new Cells();
        try (Stream<Row> stream = reading(sheet::openStream)) {
            for (Iterator<Row> all = stream.iterator(); rows.size() < Limits.TITLE_ROWS && all.hasNext(); ) {
                fill(all.next(), cells);
                if (cells.filledWidth() > 0) {
                    rows.add(new Header.Candidate(cells.line(), cells.texts()));
                }
            }
        }
        return new Top(
                sheet,
                rows,
                rows.isEmpty() ? -1 : wanted.matches(Header.best(rows, wanted).cells()));
    }

    @Override
    public @Nullable Part nextPart() {
        if (handedOut.getAndSet(true)) {
            return null;
        }
        Iterator<Row> rows = reading(() -> sheet.openStream().iterator());
        return cells -> reading(() -> {
            while (rows.hasNext()) {
                Row row = rows.next();
                fill(row, cells);
                if (header.isData(cells)) {
                    for (int column = 0;
                            uncalculatedLine == 0 && column < wanted.columns().size();
                            column++) {
                        uncalculatedLine = SheetCells.lacksResult(row, position(column)) ? cells.line() : 0;
                    }
                    return true;
                }
            }
            return false;
        });
    }

    /** Rows need not state their numbers. */
    private void fill(Row row, Cells cells) {
        spelling.fill(row, Math.max(row.getRowNum(), cells.line() + 1), cells);
    }

    @Override
    public void requireFields() {
        if (uncalculatedLine > 0 && !spelling.anyResult()) {
            throw new Unreadable(
                    uncalculatedLine,
                    "its formulas have no stored results; open it in a spreadsheet program and save it again");
        }
    }

    @Override
    public List<String> fields() {
        return header.names();
    }

    @Override
    public int position(int column) {
        return header.position(column);
    }

    @Override
    public void close() {
        Io.run(workbook::close);
    }

    /** The library reports a damaged workbook with whatever exception comes up. */
    private static <T> T reading(Io.Query<T> work) {
        try {
            return work.get();
        } catch (Failure e) {
            throw e;
        } catch (IOException | RuntimeException e) {
            if ("Unknown cell type : d".equals(e.getMessage())) {
                throw new Unreadable(
                        "it holds its dates as Strict Open XML does, which cannot be read; save it as an ordinary xlsx workbook");
            }
            throw new Unreadable("it is no xlsx workbook, or it is damaged, locked by a password or not yet whole ("
                    + Objects.toString(e.getMessage(), "a part is missing")
                    + "); save it again as xlsx, or state its type under format");
        }
    }
}
