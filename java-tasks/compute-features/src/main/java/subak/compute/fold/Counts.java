package subak.compute.fold;

import java.util.Arrays;
import subak.engine.InVector;

/** How many values there were, or on how many days there were any. */
public final class Counts extends Cells {
    private final boolean ofDays;

    Counts(boolean ofDays) {
        super(1);
        this.ofDays = ofDays;
    }

    public long[] counts() {
        return slots[0];
    }

    public long count(int cell) {
        return slots[0][cell];
    }

    @Override
    public void read(InVector values, int[] rows, int count) {
        Arrays.fill(slots[0], 0, count, 1);
    }

    @Override
    public void scatter(Cells source, int[] into, int count) {
        long[] theirs = source.slots[0];
        long[] mine = slots[0];
        for (int i = 0; i < count; i++) {
            mine[into[i]] += theirs[i];
        }
    }

    @Override
    public void fold(Cells source, int[] from, int[] to, int[] into, int count) {
        long[] theirs = source.slots[0];
        long[] mine = slots[0];
        for (int i = 0; i < count; i++) {
            mine[into[i]] += theirs[to[i]] - theirs[from[i]];
        }
    }

    @Override
    public void freeze() {
        accumulate(slots[0]);
    }

    @Override
    public void endOfDay() {
        if (ofDays) {
            Arrays.setAll(slots[0], cell -> Math.min(slots[0][cell], 1));
        }
    }
}
