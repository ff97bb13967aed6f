package subak.extract.read;

import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** An open file of any format, whose data rows come in parts that several threads can read at once. */
public interface Input extends AutoCloseable {
    /** Some rows that follow each other. */
    interface Part {
        /** Reads the next row into {@code cells}, unless there is none; then it must not be asked again. */
        boolean next(Cells cells);

        /** Reads up to so many rows at once instead, if the next ones allow it and lie after a line. */
        default @Nullable EvenRows nextEvenRows(long after, int most) {
            return null;
        }
    }

    /** The next part, or null at the end. Any thread may ask. */
    @Nullable
    Part nextPart();

    /** The names of the file's fields. Where each row names its own, they are those of the rows read so far. */
    List<String> fields();

    /** Where a row holds the value of the column with this index, among those asked for; -1 if nowhere. */
    int position(int column);

    /** Call it after the last row: refuses a file in which a required field never came. */
    default void requireFields() {}

    /** Files with semicolons tend to come from places that write decimal commas. */
    default boolean usesSemicolons() {
        return false;
    }

    /** Reads rows in order, for as long as {@code visit} wants more. */
    default void scan(Predicate<Cells> visit) {
        Cells cells = new Cells();
        for (Part part = nextPart(); part != null; part = nextPart()) {
            while (part.next(cells)) {
                if (!visit.test(cells)) {
                    return;
                }
            }
        }
    }

    @Override
    void close();
}
