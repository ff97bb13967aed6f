package subak.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.github.luben.zstd.Zstd;
import java.io.ByteArrayOutputStream;
import java.io.OutputStream;
import java.time.LocalDateTime;
import java.util.function.Consumer;
import java.util.zip.GZIPOutputStream;
import org.dhatim.fastexcel.Workbook;
import org.dhatim.fastexcel.Worksheet;
import subak.core.Io;

/** A small project, and files for it that text cases cannot hold. */
final class Samples {
    static final String PROJECT = """
            name: farm
            sources:
              feed:
                files: inbox/*
                columns: {tag: string, at: timestamp, kg: "decimal(12,2)"}
                time: at
                max_rejected: 100%
            """;

    private Samples() {}

    static byte[] workbook(Consumer<Workbook> fill) {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        Io.run(() -> {
            try (Workbook workbook = new Workbook(bytes, "test", "1.0")) {
                fill.accept(workbook);
            }
        });
        return bytes.toByteArray();
    }

    static void row(Worksheet sheet, int row, Object... values) {
        for (int column = 0; column < values.length; column++) {
            if (values[column] instanceof Number number) {
                sheet.value(row, column, number);
            } else if (values[column] instanceof LocalDateTime time) {
                sheet.value(row, column, time);
                sheet.style(row, column).format("d/m/yy h:mm").set();
            } else {
                sheet.value(row, column, (String) values[column]);
            }
        }
    }

    static byte[] gzip(String text) {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        Io.run(() -> {
            try (OutputStream out = new GZIPOutputStream(bytes)) {
                out.write(text.getBytes(UTF_8));
            }
        });
        return bytes.toByteArray();
    }

    static byte[] zstd(String text) {
        return Zstd.compress(text.getBytes(UTF_8));
    }
}
