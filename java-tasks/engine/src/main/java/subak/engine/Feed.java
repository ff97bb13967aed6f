package subak.engine;

import java.util.List;
import subak.core.project.Field;

/** Rows that Java makes and DuckDB pulls, once and in order. The query must read it in one place only. */
public interface Feed {
    /** The most rows that DuckDB takes or gives at once. */
    int CHUNK = 2048;

    List<Field> fields();

    /** How many threads may call {@link #fill} at once, each until it gives zero. With several, rows have no order. */
    default int threads() {
        return 1;
    }

    /** Writes up to {@link #CHUNK} rows, a vector for each field, and says how many; zero ends the feed. */
    int fill(List<OutVector> vectors);
}
