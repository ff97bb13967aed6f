package subak.extract.read;

import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/** The sound rows at the start of a file, as one part. */
public final class FirstRows implements Input {
    private final Input whole;
    private final AtomicBoolean handedOut = new AtomicBoolean();
    private @Nullable Part part;
    private int left;

    public FirstRows(Input whole, int most) {
        this.whole = whole;
        left = most;
    }

    @Override
    public @Nullable Part nextPart() {
        if (handedOut.getAndSet(true)) {
            return null;
        }
        part = whole.nextPart();
        return cells -> {
            while (left > 0 && part != null) {
                if (!part.next(cells)) {
                    part = whole.nextPart();
                } else if (cells.fault() == null) {
                    left--;
                    return true;
                }
            }
            return false;
        };
    }

    @Override
    public List<String> fields() {
        return whole.fields();
    }

    @Override
    public int position(int column) {
        return whole.position(column);
    }

    @Override
    public boolean usesSemicolons() {
        return whole.usesSemicolons();
    }

    @Override
    public void close() {
        whole.close();
    }
}
