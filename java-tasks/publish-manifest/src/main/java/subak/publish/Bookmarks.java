package subak.publish;

import java.util.Map;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import subak.core.lake.Layout;
import subak.core.store.Store;

/**
 * How far each listener has been told of a set's publications. The manifests are the outbox: whatever they publish after
 * a listener's bookmark is still owed to it. A bookmark is an empty file named by a manifest's number, so that it is
 * durable and rivals can only move it forward.
 */
final class Bookmarks {
    private static final Pattern NAME = Pattern.compile(".*/(\\w+)-(\\d{1,18})");

    private final Store store;
    private final String folder;
    private final Map<String, NavigableSet<Long>> marks = new TreeMap<>();

    Bookmarks(Store store, String featureSet) {
        this.store = store;
        this.folder = Layout.ANNOUNCED + "/" + featureSet;
        for (Store.Entry entry : store.list(folder)) {
            Matcher name = NAME.matcher(entry.path());
            if (name.matches()) {
                of(name.group(1)).add(Long.parseLong(name.group(2)));
            }
        }
    }

    /** Empty for a listener that nothing has been published to yet. */
    Optional<Long> find(String listener) {
        return of(listener).isEmpty()
                ? Optional.empty()
                : Optional.of(of(listener).last());
    }

    /** Starts new listeners at this manifest, which spares them the history, and forgets those that have gone. */
    void enrol(Set<String> listeners, long manifest) {
        listeners.stream()
                .filter(listener -> find(listener).isEmpty())
                .forEach(listener -> advance(listener, manifest));
        marks.forEach((listener, numbers) -> {
            if (!listeners.contains(listener)) {
                remove(listener, numbers);
            }
        });
    }

    void advance(String listener, long manifest) {
        if (find(listener).orElse(-1L) < manifest) {
            store.create(path(listener, manifest), new byte[0]);
            of(listener).add(manifest);
            remove(listener, of(listener).headSet(manifest));
        }
    }

    private void remove(String listener, Set<Long> numbers) {
        numbers.forEach(number -> store.delete(path(listener, number)));
        numbers.clear();
    }

    private NavigableSet<Long> of(String listener) {
        return marks.computeIfAbsent(listener, name -> new TreeSet<>());
    }

    private String path(String listener, long manifest) {
        return folder + "/" + listener + "-" + manifest;
    }
}
