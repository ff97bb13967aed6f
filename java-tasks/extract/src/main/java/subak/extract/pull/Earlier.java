package subak.extract.pull;

import java.nio.file.Files;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import subak.core.Digest;
import subak.core.Io;
import subak.core.lake.DataFile;
import subak.core.lake.Delivery;
import subak.core.lake.Lake;
import subak.core.lake.Manifest;
import subak.core.lake.Table;
import subak.core.project.Source;

/** What a source's earlier pulls brought. */
record Earlier(Lake lake, Source source, Manifest manifest) {
    /** The deliveries that are not retracted, the last first. */
    Stream<Delivery> standing() {
        return deliveries().filter(delivery -> !isRetracted(delivery));
    }

    Optional<Delivery> last(String label) {
        return standing().filter(delivery -> delivery.path().equals(label)).findFirst();
    }

    Stream<Delivery> retracted(String label) {
        return deliveries().filter(delivery -> delivery.path().equals(label) && isRetracted(delivery));
    }

    /**
     * Whether a pull brings anything. Pulls overlap, and their rows may come in any order, so it does only if it has a
     * row that the last one lacked or, where it replaces rows, lacks one that the last one had.
     */
    boolean lacks(Pull pull) {
        Optional<Delivery> last = last(pull.label());
        long bytes = Io.get(() -> Files.size(pull.file()));
        if (last.isEmpty()) {
            return bytes > 0;
        }
        DataFile raw = last.get().raw();
        boolean replaces = source.overlap() != null && source.overlap() != Source.Overlap.APPEND;
        if (!Objects.equals(pull.cursor(), last.get().cursor()) || (replaces && bytes != raw.bytes())) {
            return true;
        }
        return bytes > 0
                && !raw.sha256().equals(Digest.ofFile(pull.file()))
                && !new LineSet(List.of(pull.file())).liesWithin(lake.local(raw));
    }

    private Stream<Delivery> deliveries() {
        return manifest.rows(Table.DELIVERIES, source.name()).descendingMap().values().stream();
    }

    private boolean isRetracted(Delivery delivery) {
        return manifest.rows(Table.RETRACTIONS, source.name()).containsKey(delivery.number());
    }
}
