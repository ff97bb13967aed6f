package subak.extract.type;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Files;
import java.nio.file.Path;
import java.time.ZoneId;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import subak.core.Io;
import subak.core.project.Column;
import subak.core.project.DataType;
import subak.core.project.Format;
import subak.core.project.Place;
import subak.core.task.Resources;
import subak.engine.Duck;
import subak.extract.read.InputFile;
import subak.extract.read.Workspace;

/** Each line is a column's values in one file, parted by a slash between spaces, and what they read as. */
class SpellingsTest {
    private static final ZoneId ZONE = ZoneId.of("Europe/Berlin");

    @TempDir
    static Path folder;

    private static Duck duck;

    @BeforeAll
    static void open() {
        duck = new Duck(ZoneId.of("UTC"), new Resources(1, 1L << 30), folder.resolve("spill"));
    }

    @AfterAll
    static void close() {
        duck.close();
    }

    @ParameterizedTest
    @CsvSource(delimiterString = " | ", quoteCharacter = '~', textBlock = """
            int | 17850.0 / -4 / +4 / 1e3 / 007 / 2147483647 | 17850 / -4 / 4 / 1000 / 7 / 2147483647
            int | 2.6 / 2147483648 / 0x10 / 1 2 / 5% / --1 / . | bad / bad / bad / bad / bad / bad / bad
            int | NA / n/a / NULL / None / - | null / null / null / null / null
            bigint | 1e18 / -9223372036854775808 / 9223372036854775808 | 1000000000000000000 / -9223372036854775808 / bad
            decimal(8,2) | 2,142.73 / 1,000 / (3.50) / 4- / −5 / .5 / 1.500 | 2142.73 / 1000.00 / -3.50 / -4.00 / -5.00 / 0.50 / 1.50
            decimal(8,2) | 1.005 / 1000000 / 1,23.4 / 1e-400 | bad / bad / bad / bad
            decimal(9,2) | 1.234,56 / 27,5 / 15.000 / 1 234,5 | 1234.56 / 27.50 / 15000.00 / 1234.50
            decimal(12,2) | 1'234.5 / 12,34,567 / $7 / -$8 / １２ / ٣٫٥ | 1234.50 / 1234567.00 / 7.00 / -8.00 / 12.00 / 3.50
            bigint | Rp 15.000 / Rp1.250.000 | 15000 / 1250000
            decimal(38,10) | -1234567890123456789012345678.0123456789 / -1 | -1234567890123456789012345678.0123456789 / -1.0000000000
            double | 1.234 / 15.000 | 1.234 / 15.0
            double | 0,125 / 16,875 | 0.125 / 16.875
            double | 0.30000000000000004 / 1E-3 / -0.0 / NaN / inf / 1e999 | 0.30000000000000004 / 0.001 / 0.0 / bad / bad / bad
            boolean | TRUE / no / 1 / maybe | true / false / true / bad
            string | 007 / 1.0 / 1.50 / NA | 007 / 1 / 1.50 / NA
            date | 2026-11-02 / 2026/11/2 / 2026.11.02 / 20261102 / 2026年11月2日 | 2026-11-02 / 2026-11-02 / 2026-11-02 / 2026-11-02 / 2026-11-02
            date | 2 Nov 2026 / 02-Nov-26 / Monday, November 2nd, 2026 / 02NOV2026 | 2026-11-02 / 2026-11-02 / 2026-11-02 / 2026-11-02
            date | 17 Agustus 2026 / 3. März 2026 / 2026-11-02 00:00:00 | 2026-08-17 / 2026-03-03 / 2026-11-02
            date | 2026-02-30 / 2026-11-02 10:00 / 46000 / 2026-11 / Nov 2026 / 01022026 | bad / bad / bad / bad / bad / bad
            date | 03/04/2026 / 25.12.2026 | 2026-04-03 / 2026-12-25
            date | 03/04/2026 / 12/25/2026 | 2026-03-04 / 2026-12-25
            date | 04/04/2026 / 31/31/2026 | 2026-04-04 / bad
            timestamp | 2026-01-05 / Jan 5, 2026 12:05 AM / 5 Jan 2026 9 pm | 2026-01-04 23:00:00+00 / 2026-01-04 23:05:00+00 / 2026-01-05 20:00:00+00
            timestamp | 20260105T101500Z / 2026-01-05T10:15:00,25+05:30 | 2026-01-05 10:15:00+00 / 2026-01-05 04:45:00.25+00
            timestamp | Mon, 05 Jan 2026 10:15:00 GMT / 05/Jan/2026:10:15:00 -0100 | 2026-01-05 10:15:00+00 / 2026-01-05 11:15:00+00
            timestamp | Mon Jan  5 10:15:00 UTC 2026 / 2026-01-05 10.15 WIB | 2026-01-05 10:15:00+00 / 2026-01-05 03:15:00+00
            timestamp | 2026-10-25 02:30 / 2026-03-29 02:30 / 2026-01-05 24:00 | 2026-10-25 00:30:00+00 / 2026-03-29 01:30:00+00 / 2026-01-05 23:00:00+00
            timestamp | 2026-01-05 10:15 CST / 2026-01-05 25:00 / 2026-01-05 13:00 PM / 2026-01-05 10:15:00.0000001 | bad / bad / bad / bad
            """)
    void readsEverySpellingThatHasOneMeaning(String type, String values, String expected) {
        assertThat(read(type, List.of(), false, values)).isEqualTo(expected);
    }

    @ParameterizedTest
    @CsvSource(delimiterString = " | ", textBlock = """
            double | 16,875 / 3 | could hold thousands or a fraction
            double | 15.000 / 27.500 | decimal: ","
            double | 1.5 / 2,5 | different decimal marks
            double | $1 / €1 | different currencies
            date | 03/04/2026 | format: "%d/%m/%Y" or "%m/%d/%Y"
            date | 13/04/2026 / 04/13/2026 | different orders of day and month
            timestamp | 25.12.26 9:30 | format: "%d.%m.%y %H:%M"
            """)
    void refusesWhatTheValuesLeaveOpen(String type, String values, String message) {
        assertThatThrownBy(() -> read(type, List.of(), false, values)).hasMessageContaining(message);
    }

    @ParameterizedTest
    @CsvSource(delimiterString = " | ", textBlock = """
            %m/%d/%y %I:%M %p | 3/4/26 12:30 pm / 2026-03-04 | 2026-03-04 11:30:00+00 / bad
            %Y%j / %d %b %Y%z | 2026032 / 1 Feb 2026+02 / 2026366 | 2026-01-31 23:00:00+00 / 2026-01-31 22:00:00+00 / bad
            %d/%m/%Y | 26/05/11 | bad
            epoch_s | 1772323200 / -0.5 / 1772323200000000 | 2026-03-01 00:00:00+00 / 1969-12-31 23:59:59.5+00 / bad
            epoch_ms | 1772323200001 | 2026-03-01 00:00:00.001+00
            """)
    void triesOnlyTheStatedFormats(String formats, String values, String expected) {
        assertThat(read("timestamp", List.of(formats.split(" / ")), false, values))
                .isEqualTo(expected);
    }

    @ParameterizedTest
    @CsvSource(delimiterString = " | ", textBlock = """
            int | 2.5 / -2.5 / 2.4 | 3 / -3 / 2
            decimal(3,2) | 1.0050 / 9.999 | 1.01 / bad
            date | 2026-03-01T23:30:00Z | 2026-03-02
            timestamp | 2026-03-01T23:59:59.9999999Z | 2026-03-01 23:59:59.999999+00
            """)
    void roundsOnlyWhenAsked(String type, String values, String expected) {
        assertThat(read(type, List.of(), true, values)).isEqualTo(expected);
    }

    private static String read(String type, List<String> formats, boolean round, String values) {
        Workspace workspace =
                new Workspace(() -> duck, extension -> folder.resolve(UUID.randomUUID() + "." + extension));
        Path csv = workspace.temporaryFile().apply("csv");
        Io.run(() -> Files.writeString(csv, "v\n\"" + values.replace(" / ", "\"\n\"") + "\"\n"));
        Column column = new Column("v", DataType.parse(type), List.of("v"), formats, round, null, false, new Place(1));
        AtomicReference<List<String>> read = new AtomicReference<>();
        try (Flaws flaws = new Flaws(() -> workspace.temporaryFile().apply("jsonl"))) {
            new Typing(List.of(column), null, ZONE)
                    .read(
                            workspace,
                            new InputFile("v.csv", csv, Format.DEFAULT, ZONE),
                            Tail.NONE,
                            1,
                            flaws,
                            table -> read.set(duck.list(
                                    "SELECT if(_flawed, 'bad', coalesce(v::VARCHAR, 'null')) FROM " + table,
                                    row -> row.getString(1))));
        }
        return String.join(" / ", read.get());
    }
}
