package subak.core.lake;

import java.util.List;

/** An entry of one of the manifest's tables. */
public interface Row {
    /** The files that must stay for this row to be whole. */
    default List<DataFile> holds() {
        return List.of();
    }
}
