package subak.extract;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.file.Path;
import java.time.ZoneId;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import subak.core.Failure;
import subak.core.lake.Batch;
import subak.core.lake.Delivery;
import subak.core.lake.Lake;
import subak.core.lake.Manifest;
import subak.core.lake.Table;
import subak.core.project.Format;
import subak.core.project.Origin;
import subak.core.project.Source;
import subak.core.task.Context;
import subak.extract.inbox.Glob;
import subak.extract.pull.Pull;
import subak.extract.read.InputFile;

/** Which format and zone each of a source's deliveries is read in. */
final class Readings {
    /** @param digest the {@link Source#reading} of this format and zone */
    private record Reading(Format format, ZoneId zone, String digest) {}

    private final Source source;
    private final Lake lake;
    private final Map<Glob, Reading> feeds = new LinkedHashMap<>();
    private final Reading own;

    Readings(Context context, Source source) {
        this.source = source;
        lake = context.lake();
        own = reading(source.format(), source.zone());
        if (source.origin() instanceof Origin.Globs globs) {
            for (Origin.Feed feed : globs.feeds()) {
                Glob glob = Glob.of(
                        feed.glob().fill(context.environment().variables()),
                        context.project().folder());
                feeds.put(glob, reading(feed.format(), feed.zone()));
            }
        }
    }

    List<Glob> globs() {
        return List.copyOf(feeds.keySet());
    }

    InputFile file(Delivery delivery, Path local) {
        Reading reading = of(delivery);
        Format format = reading.format();
        // A pull is kept as JSON Lines, whatever its label ends in.
        boolean pulled = delivery.raw().path().endsWith("." + Pull.EXTENSION);
        return new InputFile(
                delivery.path(),
                local,
                pulled
                        ? new Format(Format.Type.JSONL, null, UTF_8, format.decimal(), List.of(), format.nulls(), null)
                        : format,
                reading.zone());
    }

    String digest(Delivery delivery) {
        return of(delivery).digest();
    }

    /** The deliveries that count, but were typed under another definition. */
    List<Delivery> outdated(Manifest manifest) {
        Map<Integer, Batch> batches = manifest.rows(Table.BATCHES, source.name());
        Set<Integer> retracted = manifest.rows(Table.RETRACTIONS, source.name()).keySet();
        return manifest.rows(Table.DELIVERIES, source.name()).values().stream()
                .filter(delivery -> !retracted.contains(delivery.number()))
                .filter(delivery -> {
                    Batch batch = batches.get(delivery.number());
                    return batch == null || !batch.reading().equals(digest(delivery));
                })
                .toList();
    }

    private Reading of(Delivery delivery) {
        for (Map.Entry<Glob, Reading> feed : feeds.entrySet()) {
            if (feed.getKey().matches(delivery.path())) {
                return feed.getValue();
            }
        }
        return feeds.isEmpty() ? own : withoutGlob(delivery);
    }

    /** Moving an inbox must not change the zone or format that its old deliveries are read in. */
    private Reading withoutGlob(Delivery delivery) {
        Manifest manifest = lake.lastSeen();
        String typedAs = manifest.row(Table.BATCHES, source.name(), delivery.number())
                .map(Batch::reading)
                .orElse(own.digest());
        List<Reading> offered = Stream.concat(Stream.of(own), feeds.values().stream())
                .distinct()
                .toList();
        boolean redefined = manifest.row(Table.SOURCES, source.name())
                .filter(merged -> merged.merging().equals(source.merging()))
                .isEmpty();
        return offered.stream()
                .filter(reading -> reading.digest().equals(typedAs) || (redefined && offered.size() == 1))
                .findFirst()
                .orElseThrow(
                        () -> Failure.usage(
                                source.name() + " has kept " + delivery.path()
                                        + ", but no glob says any more which format and zone it has; put its glob back under files, even if the folder is gone"));
    }

    private Reading reading(Format format, ZoneId zone) {
        return new Reading(format, zone, source.reading(format, zone));
    }
}
