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
        if (name.isBlank() || name.chars().anyMatch(Character::isISOControl)) {
            throw place.error("a column's name cannot be blank, or hold a control character");
        }
        if (name.startsWith("_") || name.equalsIgnoreCase(folderColumn) || name.equalsIgnoreCase(Source.FILE_INDEX)) {
            String reason = name.equalsIgnoreCase(folderColumn)
                    ? "that is the name of each day's folder"
                    : "Subak keeps " + Source.FILE_INDEX + " and the names that start with _ for itself";
            String other = name.equalsIgnoreCase(folderColumn) ? "event_day" : "source_" + name.replaceFirst("^_+", "");
            throw place.error("a column cannot be called '" + name + "', because " + reason + ". Give it another name"
                    + (folderColumn.equals(Source.DAY_COLUMN)
                            ? "; from still reads the field, as in " + other + ": {type: ..., from: " + name + "}"
                            : ""));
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
