package subak.extract.read;

import java.nio.file.Path;
import java.util.function.Function;
import java.util.function.Supplier;
import subak.core.task.Context;
import subak.engine.Duck;

/**
 * What reading a file may need beside the file.
 *
 * @param temporaryFile gives a new path with an extension, and sees to its removal
 */
public record Workspace(Supplier<Duck> duck, Function<String, Path> temporaryFile) {
    public static Workspace of(Context context) {
        return new Workspace(() -> Duck.of(context), context::temporaryFile);
    }
}
