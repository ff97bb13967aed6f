package subak.engine.bind;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.time.ZoneId;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import subak.core.task.Resources;
import subak.engine.Duck;

class RepeatableTest {
    @Test
    void everyFunctionThatDuckDbCallsUnsteadyIsRefused(@TempDir Path folder) {
        try (Duck duck = new Duck(ZoneId.of("UTC"), new Resources(1, 1L << 30), folder)) {
            // DuckDB counts the functions that read the session's zone, but that is the project's.
            String unsteady = """
                    SELECT function_name FROM duckdb_functions()
                    WHERE stability <> 'CONSISTENT' AND function_name NOT IN ('error', 'make_timestamptz', 'timezone')
                    AND parameter_types::VARCHAR NOT LIKE '%TIMESTAMP%'""";
            assertThat(duck.list(unsteady, row -> row.getString(1)))
                    .isNotEmpty()
                    .isSubsetOf(Repeatable.UNSTEADY);
        }
    }
}
