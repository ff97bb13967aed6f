package subak.validate;

import java.util.List;
import subak.core.lake.DataFile;
import subak.core.lake.Definition;
import subak.core.lake.Lake;
import subak.engine.Sql;

/** A candidate or a published version, with the definition that says what its files hold. */
record SnapshotFiles(List<DataFile> files, Definition definition) {
    long rows() {
        return DataFile.rows(files);
    }

    List<String> checksums() {
        return DataFile.checksums(files);
    }

    String table(Lake lake) {
        return Sql.parquet(lake.local(files));
    }
}
