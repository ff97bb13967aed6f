package subak.publish;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import subak.core.lake.Commit;
import subak.core.lake.Layout;
import subak.core.plan.Dates;
import subak.core.store.Store;

/**
 * A set's publications that no result has reported yet, each an empty file made just before its commit. One is left to
 * the task that made it and to its retries, which have its dates and start later, so that runs which overlap do not both
 * report it.
 */
final class Unreported {
    /** After this long, its task is taken to have died for good. */
    private static final Duration PATIENCE = Duration.ofMinutes(10);

    private static final Pattern NAME = Pattern.compile(".*/(\\d{1,18})\\.(\\d{1,15})\\.([^./]+)\\.[^/]+");

    private final Store store;
    private final String folder;
    private final Dates dates;
    private final Instant started;
    private final List<String> claimed = new ArrayList<>();
    private @Nullable String own;

    Unreported(Store store, String featureSet, Dates dates, Instant started) {
        this.store = store;
        this.folder = Layout.ANNOUNCED + "/_results/" + featureSet;
        this.dates = dates;
        this.started = started;
    }

    /** Notes a commit that is about to be tried, in place of one that lost its race. */
    void note(Commit.Header commit, Instant now) {
        forgetLostRace();
        own = "%s/%s.%s.%s.%s".formatted(folder, commit.number(), now.toEpochMilli(), dates.key(), commit.attempt());
        store.create(own, new byte[0]);
    }

    void forgetLostRace() {
        if (own != null) {
            store.delete(own);
            own = null;
        }
    }

    /** The manifests, up to the head, that it falls to this task to report. */
    Set<Long> claim(long head, Instant now) {
        Set<Long> manifests = new TreeSet<>();
        for (Store.Entry entry : store.list(folder)) {
            Matcher name = NAME.matcher(entry.path());
            if (name.matches() && Long.parseLong(name.group(1)) <= head) {
                Instant noted = Instant.ofEpochMilli(Long.parseLong(name.group(2)));
                boolean isRetried = name.group(3).equals(dates.key()) && !noted.isAfter(started);
                if (entry.path().equals(own)
                        || isRetried
                        || noted.plus(PATIENCE).isBefore(now)) {
                    manifests.add(Long.parseLong(name.group(1)));
                    claimed.add(entry.path());
                }
            }
        }
        return manifests;
    }

    void settle() {
        claimed.forEach(store::delete);
    }
}
