package subak.core.project;

import subak.core.Failure;

/** A line of the project file. */
public record Place(int line) {
    public Failure error(String message) {
        return Failure.usage(ProjectFile.NAME + ":" + line + ": " + message);
    }
}
