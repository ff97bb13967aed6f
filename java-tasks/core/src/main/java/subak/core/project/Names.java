package subak.core.project;

import java.util.Map;
import java.util.TreeMap;

/** The names in one scope. SQL and some file systems ignore letter case, so this does too. */
final class Names {
    private final String kind;
    private final Map<String, Place> taken = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);

    Names(String kind) {
        this.kind = kind;
    }

    /** Takes a name that becomes a folder and an Airflow id. */
    String table(Setting setting) {
        if (!setting.key().matches("[A-Za-z][A-Za-z0-9_-]{0,99}")) {
            throw setting.error("the name '" + setting.key()
                    + "' must start with a letter, and hold at most 100 letters, digits, _ and -");
        }
        return take(setting.key(), setting.place());
    }

    String column(String name, Place place, String folderColumn) {
        if (name.isBlank()
                || name.startsWith("_")
                || name.equalsIgnoreCase(folderColumn)
                || name.equalsIgnoreCase(Source.FILE_INDEX)
                || name.chars().anyMatch(Character::isISOControl)) {
            throw place.error("a column cannot be called '" + name + "': " + folderColumn + ", " + Source.FILE_INDEX
                    + " and names that start with _ are"
                    + " Subak's own. Rename it; a column that is read can name its field with from");
        }
        return take(name, place);
    }

    private String take(String name, Place place) {
        Place earlier = taken.put(name, place);
        if (earlier != null) {
            throw place.error("two " + kind + " are called '" + name + "'; the other is on line " + earlier.line());
        }
        return name;
    }
}
