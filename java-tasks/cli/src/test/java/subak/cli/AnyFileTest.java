package subak.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.OutputStream;
import java.nio.file.Path;
import java.time.Clock;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import subak.core.project.DataType;
import subak.core.project.Format;
import subak.core.project.ProjectFile;
import subak.core.task.Context;
import subak.core.task.Environment;
import subak.core.task.Report;
import subak.core.task.Resources;
import subak.core.task.Stdout;
import subak.engine.Duck;
import subak.extract.AnyFile;
import subak.extract.read.InputFile;
import subak.extract.read.Workspace;

class AnyFileTest {
    private static final ZoneId ZONE = ZoneId.of("Asia/Tokyo");

    @TempDir
    Path folder;

    private Context context;

    @BeforeEach
    void open() {
        new TestProject(folder)
                .write("subak.yml", "{name: a, sources: {s: {files: in/*, columns: {t: date}, time: t}}}");
        Stdout nowhere = new Stdout(OutputStream.nullOutputStream());
        Environment environment =
                new Environment(folder, Map.of(), Clock.systemUTC(), nowhere, nowhere, false, store -> store);
        context = new Context(ProjectFile.read(folder), environment, new Resources(1, 1L << 30), new Report());
    }

    @AfterEach
    void close() {
        context.close();
    }

    @Test
    void samplesAFileWhoseHeaderIsNotKnown() {
        InputFile csv = file("a.csv", "Export\n\nWhen;Sum;Who\n13/01/2026;1,5;\n02/01/2026;n/a;b\n03/01/2026;x;c\n");
        assertThat(AnyFile.sample(Workspace.of(context), csv, 2))
                .isEqualTo(new AnyFile.Sample(
                        Format.Type.CSV,
                        List.of("When", "Sum", "Who"),
                        List.of(List.of("13/01/2026", "1,5", ""), List.of("02/01/2026", "n/a", "b"))));
        assertThat(AnyFile.misfits(Workspace.of(context), csv, AnyFile.column("sum", "Sum", DataType.DOUBLE), 9))
                .isEqualTo(1);
        assertThat(AnyFile.sample(
                        Workspace.of(context),
                        file("a.json", "{\"n\": 1, \"data\": [{\"a\": {\"b\": 1}}, {\"c\": [2]}]}"),
                        9))
                .isEqualTo(new AnyFile.Sample(
                        Format.Type.JSON, List.of("a.b", "c"), List.of(List.of("1", ""), List.of("", "[2]"))));
    }

    @Test
    void loadsLabelsWithAllTheirColumnsAndWritesNothingToTheLake() {
        InputFile csv = file("labels.csv", "_id,Label Time,y\n007,2026-01-02 09:00,1.50\n007,2026-01-01,\n");
        assertThat(rows(csv))
                .containsExactly(
                        "{'_id': 007, 'Label Time': '2026-01-02 00:00:00+00', 'y': 1.50, '_line': 2}",
                        "{'_id': 007, 'Label Time': '2025-12-31 15:00:00+00', 'y': NULL, '_line': 3}");
        Duck.of(context)
                .writeParquet("SELECT [1] AS y, '2026-01-02 09:00' AS label_time", folder.resolve("labels.parquet"));
        assertThat(rows(new InputFile("labels.parquet", folder.resolve("labels.parquet"), Format.DEFAULT, ZONE)))
                .containsExactly("{'y': [1], 'label_time': '2026-01-02 00:00:00+00', '_line': 1}");
        assertThatThrownBy(() -> rows(file("bad.csv", "label_time\nsoon\n")))
                .hasMessageContainingAll("bad.csv", "line 2", "'soon'");
        assertThat(folder.resolve("lake")).doesNotExist();
    }

    private List<String> rows(InputFile file) {
        String table = AnyFile.load(
                        context, file, List.of(AnyFile.column("label_time", "label_time", DataType.TIMESTAMP)))
                .sql();
        return Duck.of(context).list("SELECT t::VARCHAR FROM " + table + " t ORDER BY _line", row -> row.getString(1));
    }

    private InputFile file(String name, String text) {
        new TestProject(folder).write(name, text);
        return new InputFile(name, folder.resolve(name), Format.DEFAULT, ZONE);
    }
}
