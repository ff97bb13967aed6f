package subak.extract;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.file.Path;
import java.time.ZoneId;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;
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
    private record Reading(Format format, ZoneId zone, String digest, Batch.@Nullable Feed feed) {}

    private final Source source;
    private final Lake lake;
    private final Map<Glob, Reading> feeds = new LinkedHashMap<>();
    private final Map<Batch.Feed, Reading> keptFeeds = new ConcurrentHashMap<>();
    private final Reading own;

    Readings(Context context, Source source) {
        this.source = source;
        lake = context.lake();
        own = reading(source.format(), source.zone(), null);
        if (source.origin() instanceof Origin.Globs globs) {
            for (Origin.Feed feed : globs.feeds()) {
                Glob glob = Glob.of(
                        feed.glob().fill(context.environment().variables()),
                        context.project().folder());
                boolean differs =
                        !feed.format().equals(own.format()) || !feed.zone().equals(own.zone());
                feeds.put(
                        glob,
                        differs
                                ? reading(feed.format(), feed.zone(), new Batch.Feed(feed.format(), feed.zone()))
                                : own);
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

    Batch.@Nullable Feed feed(Delivery delivery) {
        return of(delivery).feed();
    }

    /** The deliveries that count, but were typed under another definition, or do not record their feed. */
    List<Delivery> outdated(Manifest manifest) {
        Map<Integer, Batch> batches = manifest.rows(Table.BATCHES, source.name());
        Set<Integer> retracted = manifest.rows(Table.RETRACTIONS, source.name()).keySet();
        return manifest.rows(Table.DELIVERIES, source.name()).values().stream()
                .filter(delivery -> !retracted.contains(delivery.number()))
                .filter(delivery -> {
                    Batch batch = batches.get(delivery.number());
                    Reading reading = of(delivery);
                    return batch == null
                            || !batch.reading().equals(reading.digest())
                            || !Objects.equals(batch.feed(), reading.feed());
                })
                .toList();
    }

    private Reading of(Delivery delivery) {
        for (Map.Entry<Glob, Reading> feed : feeds.entrySet()) {
            if (feed.getKey().matches(delivery.path())) {
                return feed.getValue();
            }
        }
        return withoutGlob(delivery);
    }

    /** Moving an inbox must not change the zone or format that its old deliveries are read in. */
    private Reading withoutGlob(Delivery delivery) {
        Batch batch = lake.lastSeen()
                .row(Table.BATCHES, source.name(), delivery.number())
                .orElse(null);
        if (batch == null) {
            return own;
        }
        Batch.Feed kept = batch.feed();
        if (kept != null) {
            return keptFeeds.computeIfAbsent(kept, feed -> reading(feed.format(), feed.zone(), feed));
        }
        // The source's settings may have moved to a glob along with the inbox.
        return feeds.values().stream()
                .filter(reading -> reading.digest().equals(batch.reading()))
                .findFirst()
                .orElse(own);
    }

    private Reading reading(Format format, ZoneId zone, Batch.@Nullable Feed feed) {
        return new Reading(format, zone, source.reading(format, zone), feed);
    }
}
