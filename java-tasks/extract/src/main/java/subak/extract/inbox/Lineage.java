package subak.extract.inbox;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import subak.core.lake.Delivery;
import subak.core.lake.Manifest;
import subak.core.lake.Table;
import subak.core.project.Source;

/** A source's deliveries by path, checksum and size, which tells what a file is to them. */
public final class Lineage {
    /** What a file's bytes are, as a whole. */
    public enum Standing {
        TAKEN,
        COPY,
        NEW
    }

    private final Source source;
    private final boolean readsPath;
    private final Set<Integer> retracted;
    private final Map<String, List<Delivery>> byChecksum = new HashMap<>();
    private final Map<String, Delivery> latestByPath = new HashMap<>();
    private final NavigableSet<Long> sizes = new TreeSet<>();
    private int count;

    public Lineage(Source source, Manifest manifest) {
        this.source = source;
        readsPath = source.readsPath();
        retracted = manifest.rows(Table.RETRACTIONS, source.name()).keySet();
        manifest.rows(Table.DELIVERIES, source.name()).values().forEach(this::add);
    }

    public void add(Delivery delivery) {
        count = delivery.number();
        byChecksum
                .computeIfAbsent(delivery.raw().sha256(), sha -> new ArrayList<>())
                .add(delivery);
        sizes.add(delivery.raw().bytes());
        if (!retracted.contains(delivery.number())) {
            latestByPath.put(delivery.path(), delivery);
        }
    }

    public int nextNumber() {
        return count + 1;
    }

    public NavigableSet<Long> sizes() {
        return sizes;
    }

    /** The path's last delivery that is not retracted. */
    public Optional<Delivery> latest(String path) {
        return Optional.ofNullable(latestByPath.get(path));
    }

    /** The deliveries with these bytes that a file under this path is compared with. */
    public List<Delivery> with(String sha256, String path) {
        List<Delivery> same = byChecksum.getOrDefault(sha256, List.of());
        return readsPath
                ? same.stream().filter(delivery -> delivery.path().equals(path)).toList()
                : same;
    }

    public Standing standing(String path, String sha256) {
        Delivery latest = latestByPath.get(path);
        if (latest != null && latest.raw().sha256().equals(sha256)) {
            return Standing.TAKEN;
        }
        List<Delivery> same = with(sha256, path);
        List<Delivery> own =
                same.stream().filter(delivery -> delivery.path().equals(path)).toList();
        if (own.stream().anyMatch(this::isRetracted)) {
            return Standing.TAKEN;
        }
        boolean skipped = same.stream().anyMatch(this::isRetracted)
                || (!same.isEmpty() && own.isEmpty() && !source.takesCopies());
        return skipped ? Standing.COPY : Standing.NEW;
    }

    /**
     * The deliveries that a file may extend, the best first, given the checksums of its beginnings from the longest down.
     * What its own path held before being rewritten is not among them: the file has then been rewritten again.
     */
    public List<Delivery> bases(String path, List<String> beginnings) {
        Delivery latest = latestByPath.get(path);
        Comparator<Delivery> ownFirst =
                Comparator.comparing(delivery -> !delivery.path().equals(path));
        Stream<Delivery> bases = beginnings.stream()
                .flatMap(sha256 -> with(sha256, path).stream().sorted(ownFirst))
                .filter(delivery -> !delivery.path().equals(path) || delivery.equals(latest) || isRetracted(delivery));
        return (source.takesCopies() ? bases.sorted(ownFirst) : bases).toList();
    }

    public boolean has(String sha256) {
        return byChecksum.containsKey(sha256);
    }

    private boolean isRetracted(Delivery delivery) {
        return retracted.contains(delivery.number());
    }
}
