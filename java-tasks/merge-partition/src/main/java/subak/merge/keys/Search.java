package subak.merge.keys;

import com.carrotsearch.hppc.IntLongHashMap;
import com.carrotsearch.hppc.cursors.IntLongCursor;
import java.time.LocalDate;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import subak.core.project.DataType;
import subak.core.project.Field;
import subak.engine.Feed;
import subak.engine.OutVector;

/** Gives the hashes of some runs that occur more than once, and marks where they lie in the earlier runs. */
final class Search implements Feed {
    /**
     * A run to go through.
     *
     * @param all whether each of its hashes is given, even if it occurs only once
     * @param days those of its places, if a hash that occurs only among the events of one day is spared; or else none
     */
    record Walk(Run run, boolean all, int[] days) {
        boolean spares(long entry, long other) {
            return days.length > 0 && day(entry) == day(other) && day(entry) != Place.REMOVALS;
        }

        private int day(long entry) {
            return days[run.place(entry)];
        }
    }

    private final Deque<Walk> walks;
    private final Run[] earlier;
    private final long[] entries = new long[CHUNK / 2];
    private final long[] hashes = new long[CHUNK];
    private long position;

    /** The last entry of the walk, whether its hash has been given, and until then how many repeats it had. */
    private long last = -1;

    private boolean given;
    private long repeats;
    private long found;
    private final IntLongHashMap sparedByDay = new IntLongHashMap();

    Search(List<Walk> walks, List<Run> earlier) {
        this.walks = new ArrayDeque<>(walks);
        this.earlier = earlier.toArray(Run[]::new);
    }

    long found() {
        return found;
    }

    Map<LocalDate, Long> spared() {
        Map<LocalDate, Long> spared = new HashMap<>();
        for (IntLongCursor day : sparedByDay) {
            if (day.value > 0) {
                spared.put(LocalDate.ofEpochDay(day.key), day.value);
            }
        }
        return spared;
    }

    @Override
    public List<Field> fields() {
        return List.of(new Field("_hash", DataType.BIGINT));
    }

    @Override
    public int fill(List<OutVector> vectors) {
        int rows = 0;
        while (rows + entries.length <= CHUNK && !walks.isEmpty()) {
            Walk walk = walks.getFirst();
            int count = walk.run().read(position, entries);
            position += count;
            rows = sift(count, walk, rows);
            if (position == walk.run().size()) {
                walks.removeFirst();
                position = 0;
                last = -1;
            }
        }
        vectors.get(0).setBits(hashes, 0, rows);
        found += rows;
        return rows;
    }

    /** Adds the contested hashes of the first entries to those that it has, and gives their number. */
    private int sift(int count, Walk walk, int had) {
        int rows = had;
        for (int i = 0; i < count; i++) {
            long hash = entries[i] >> Run.PLACE_BITS;
            boolean gives;
            if (!walk.run().sameKey(entries[i], last)) {
                gives = isEarlier(hash) || walk.all();
                given = gives;
                repeats = 0;
            } else {
                gives = !given && !spare(walk, entries[i]);
                given |= gives;
            }
            last = entries[i];
            if (gives) {
                hashes[rows++] = hash;
            }
        }
        return rows;
    }

    /** Counts an entry that repeats the last, or takes back its key's count if the key is not to be spared after all. */
    private boolean spare(Walk walk, long entry) {
        boolean spares = walk.spares(entry, last);
        if (spares || repeats > 0) {
            sparedByDay.addTo(walk.day(last), spares ? 1 : -repeats);
        }
        repeats++;
        return spares;
    }

    private boolean isEarlier(long hash) {
        boolean found = false;
        for (Run run : earlier) {
            found |= run.mark(hash);
        }
        return found;
    }
}
