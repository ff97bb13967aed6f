package subak.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.ZoneId;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.duckdb.DuckDBDataChunkReader;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import subak.core.Failure;
import subak.core.project.DataType;
import subak.core.project.Field;
import subak.core.task.Resources;

class DuckTest {
    private static final String FAILS_LATE =
            "SELECT (CASE WHEN i = 3000000 THEN 'oops' ELSE i::VARCHAR END)::BIGINT FROM range(4000000) t(i)";

    @TempDir
    Path folder;

    private Duck duck;

    @BeforeEach
    void open() {
        duck = new Duck(ZoneId.of("Asia/Jakarta"), new Resources(2, 1L << 30), folder.resolve("spill"));
    }

    @AfterEach
    void close() {
        duck.close();
    }

    @Test
    void aFullSpillFolderIsNotBlamedOnMemory() {
        duck.execute("SET GLOBAL memory_limit = '16MB'; SET GLOBAL max_temp_directory_size = '1MB'");
        assertThatThrownBy(() -> duck.execute("CREATE TABLE big AS SELECT hash(i) AS h FROM range(9000000) t(i)"))
                .hasMessageContaining("free space in TMPDIR");
    }

    @Test
    void anErrorLateInAQueryIsNotMistakenForItsEnd() {
        assertThatThrownBy(() -> duck.list(FAILS_LATE, row -> 1)).hasMessageContaining("oops");
    }

    @Test
    void anErrorLateInAScanIsNotMistakenForItsEnd() {
        assertThatThrownBy(() -> duck.scan(FAILS_LATE, chunk -> {})).hasMessageContaining("oops");
    }

    @Test
    void aPathIsNeverAGlob() throws IOException {
        Path file = Files.createDirectories(folder.resolve("it's [1]*/x=1")).resolve("a?.parquet");
        assertThat(duck.writeParquet("SELECT 7 AS x", file)).isEqualTo(1);
        duck.writeParquet("SELECT 8 AS x", file.resolveSibling("ab.parquet"));
        assertThat(duck.list("SELECT * FROM " + Sql.parquet(file), row -> row.getInt(1)))
                .containsExactly(7);
        assertThat(duck.number("SELECT sum(" + Sql.byFile(List.of("1", "20"), "INTEGER") + " * x) FROM "
                        + Sql.parquet(List.of(file, file.resolveSibling("ab.parquet")))))
                .isEqualTo(167);
    }

    @Test
    void valuesOfEveryWidthCrossBothWays() {
        List<Field> fields = Stream.of(
                        "string",
                        "boolean",
                        "int",
                        "decimal(4,1)",
                        "decimal(18,2)",
                        "decimal(38,0)",
                        "date",
                        "timestamp")
                .map(type -> new Field(type, DataType.parse(type)))
                .toList();
        String rows =
                "SELECT nullif(repeat('é', CASE WHEN i % 2 = 0 THEN i % 9 ELSE i * i END) || repeat(i::VARCHAR, i % 3), 'é'), i % 2 = 0, (-i)::INT, (i / 10)::DECIMAL(4,1), nullif(i, 70)::DECIMAL(18,2),"
                        + " (-i * 100000000000000000000000::HUGEINT)::DECIMAL(38,0), DATE '1960-01-01' + i::INT, to_timestamp(i) FROM range(100) t(i)";
        Path copy = folder.resolve("copy.parquet");
        duck.scan(rows, chunk -> duck.over(copyOf(chunk, fields), table -> duck.writeParquet("FROM " + table, copy)));
        String asText = "SELECT t::VARCHAR FROM (%s) t(a, b, c, d, e, f, g, h)";
        assertThat(duck.list(String.format(asText, "FROM " + Sql.parquet(copy)), row -> row.getString(1)))
                .hasSize(100)
                .isEqualTo(duck.list(String.format(asText, rows), row -> row.getString(1)));
    }

    @Test
    void aScanStreams() {
        assertThatThrownBy(() -> duck.scan("FROM range(1000000000000)", chunk -> {
                    throw Failure.refused("enough");
                }))
                .hasMessage("enough");
        assertThat(duck.number("SELECT 1")).isEqualTo(1);
    }

    private static Feed copyOf(DuckDBDataChunkReader chunk, List<Field> fields) {
        AtomicInteger left = new AtomicInteger((int) chunk.rowCount());
        return new Feed() {
            @Override
            public List<Field> fields() {
                return fields;
            }

            @Override
            public int fill(List<OutVector> vectors) {
                int rows = left.getAndSet(0);
                for (int column = 0; column < fields.size(); column++) {
                    DataType type = fields.get(column).type();
                    InVector in = new InVector(chunk, column, type);
                    OutVector out = vectors.get(column);
                    for (int row = 0; row < rows; row++) {
                        if (in.isNull(row)) {
                            out.setNull(row);
                        } else if (type.equals(DataType.STRING)) {
                            out.setUtf8(row, in.utf8(row));
                        } else if (type.precision() > 18) {
                            out.setBits(row, in.bits(row), in.highBits(row));
                        } else {
                            out.setBits(row, in.bits(row));
                        }
                    }
                }
                return rows;
            }
        };
    }
}
