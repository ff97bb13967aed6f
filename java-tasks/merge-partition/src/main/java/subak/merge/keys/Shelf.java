package subak.merge.keys;

import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HexFormat;
import java.util.List;
import java.util.NavigableMap;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import subak.core.Digest;
import subak.core.Failure;
import subak.core.lake.Batch;
import subak.core.lake.Layout;
import subak.core.store.Store;

/**
 * The runs that the lake keeps for a source, each covering a range of deliveries. A run's name and checksums hold a
 * digest of those batches and of the hash function, so one that no longer applies is never read. Any may vanish at any
 * time, and is then made again.
 */
final class Shelf {
    private static final Logger LOG = LoggerFactory.getLogger(Shelf.class);
    private static final Pattern NAME = Pattern.compile(".*/(\\d{1,9})-(\\d{1,9})-(\\p{XDigit}{16})-[^/]*\\.keys");

    /** A run of the deliveries from first to last, and its path in the lake if it lies there. */
    record Span(int first, int last, Run run, @Nullable String path) {}

    private record Stored(String path, int first, int last, long seed) {}

    private final Store store;
    private final String folder;
    private final String hashing;
    private final NavigableMap<Integer, Batch> batches;
    private final List<Stored> stored = new ArrayList<>();

    Shelf(Store store, String source, String hashing, NavigableMap<Integer, Batch> batches) {
        this.store = store;
        this.folder = Layout.WORK + "/" + source + "/keys";
        this.hashing = hashing;
        this.batches = batches;
        for (Store.Entry entry : store.list(folder)) {
            Matcher name = NAME.matcher(entry.path());
            if (name.matches()) {
                stored.add(new Stored(
                        entry.path(),
                        Integer.parseInt(name.group(1)),
                        Integer.parseInt(name.group(2)),
                        HexFormat.fromHexDigitsToLong(name.group(3))));
            }
        }
        stored.sort(Comparator.comparingInt(Stored::first).thenComparing(Stored::last, Comparator.reverseOrder()));
    }

    long seed(int first, int last) {
        List<String> covered = batches.subMap(first, true, last, true).entrySet().stream()
                .map(batch -> batch.getKey() + ":" + batch.getValue().file().sha256())
                .toList();
        return HexFormat.fromHexDigitsToLong(Digest.of(hashing, covered), 0, 16);
    }

    /** The runs that apply to the deliveries up to one, in order, with no overlap but perhaps with gaps. */
    List<Span> spans(int through) {
        List<Span> spans = new ArrayList<>();
        int next = 1;
        for (Stored each : stored) {
            if (next <= each.first
                    && each.first <= each.last
                    && each.last <= through
                    && each.seed == seed(each.first, each.last)) {
                try {
                    spans.add(new Span(each.first, each.last, new Run(store.local(each.path), each.seed), each.path));
                    next = each.last + 1;
                } catch (UncheckedIOException | Failure unreadable) {
                    LOG.debug("doing without {}: {}", each.path, unreadable.toString());
                }
            }
        }
        return spans;
    }

    /** Keeps these runs, and drops the others that it found, unless they are of a rival who is further on. */
    void keepOnly(List<Span> spans, int through) {
        for (Span span : spans) {
            if (span.path == null) {
                String seed = HexFormat.of().toHexDigits(seed(span.first, span.last));
                store.upload(
                        folder + "/" + span.first + "-" + span.last + "-" + seed + "-" + UUID.randomUUID() + ".keys",
                        span.run.file());
            }
        }
        stored.stream()
                .filter(each -> each.last <= through && spans.stream().noneMatch(span -> each.path.equals(span.path)))
                .forEach(each -> store.delete(each.path));
    }
}
