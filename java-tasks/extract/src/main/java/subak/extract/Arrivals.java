package subak.extract;

import static java.util.Objects.requireNonNull;

import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import subak.core.Failure;
import subak.core.NaturalOrder;
import subak.core.Parallel;
import subak.core.lake.DataFile;
import subak.core.lake.Delivery;
import subak.core.lake.Layout;
import subak.core.lake.Manifest;
import subak.core.lake.Table;
import subak.core.project.Source;
import subak.core.task.Context;
import subak.extract.inbox.Beginnings;
import subak.extract.inbox.Checksums;
import subak.extract.inbox.Inbox;
import subak.extract.inbox.Lineage;
import subak.extract.judge.Rules;
import subak.extract.pull.Pull;
import subak.extract.read.Input;
import subak.extract.read.InputFile;
import subak.extract.read.Unreadable;
import subak.extract.read.Workspace;
import subak.extract.type.Tail;

/** What has come for a source since a manifest: numbered deliveries that are not yet in the lake, and the copies to skip. */
final class Arrivals {
    private static final Logger LOG = LoggerFactory.getLogger(Arrivals.class);

    /** A file that is skipped, and the delivery whose bytes it has. */
    record SkippedCopy(String source, String path, String copyOf) {}

    private record Fetched(Inbox.Item item, Inbox.Copy copy) {
        String path() {
            return item.path();
        }
    }

    private final Context context;
    private final Source source;
    private final Manifest manifest;
    private final Readings readings;
    private final Lineage lineage;
    private final Checksums checksums;
    private final Inbox inbox;
    private final Instant takenAt;
    private final NavigableMap<Integer, Delivery> deliveries = new TreeMap<>();
    private final List<Fetched> fetched = new ArrayList<>();
    private final Map<Integer, Inbox.Copy> locals = new HashMap<>();
    private final Map<Integer, Tail> tails = new ConcurrentHashMap<>();
    private final List<SkippedCopy> copies = Collections.synchronizedList(new ArrayList<>());

    Arrivals(Context context, Source source, Manifest manifest, Readings readings) {
        this.context = context;
        this.source = source;
        this.manifest = manifest;
        this.readings = readings;
        lineage = new Lineage(source, manifest);
        checksums = new Checksums(context.lake().store(), source.name());
        inbox = Inbox.of(context);
        takenAt = context.now();
    }

    /** The files that may bring something, in natural order. It writes nothing. */
    List<Inbox.Item> waiting() {
        List<Inbox.Item> all = inbox.list(readings.globs());
        if (all.isEmpty() && lineage.nextNumber() == 1 && !readings.globs().isEmpty()) {
            LOG.warn("no file matches the files of {}", source.name());
        }
        List<Optional<Inbox.Item>> waiting = Parallel.map(context.resources().threads(), all, item -> {
            // Only a file of a delivery's size can have its bytes.
            Optional<String> sha256 = checksums
                    .known(item)
                    .or(() -> lineage.sizes().contains(item.bytes()) ? inbox.checksum(item) : Optional.empty());
            sha256.ifPresent(known -> checksums.put(item, known));
            return sha256.isEmpty() || isNew(item.path(), sha256.get()) ? Optional.of(item) : Optional.empty();
        });
        return waiting.stream()
                .flatMap(Optional::stream)
                .sorted(Comparator.comparing(Inbox.Item::path, NaturalOrder.PATHS))
                .toList();
    }

    /** Copies the waiting files, and numbers those that bring something. */
    void takeFiles() {
        int threads = context.resources().threads();
        Parallel.map(threads, waiting(), this::fetch).forEach(file -> file.ifPresent(fetched::add));
        Beginnings beginnings =
                new Beginnings(lineage, fetched.stream().map(Fetched::copy).toList());
        List<List<String>> begun = Parallel.map(threads, fetched, file -> beginnings.of(file.copy()));
        for (int index = 0; index < fetched.size(); index++) {
            Fetched file = fetched.get(index);
            // No file is compared with the last, which its size shows to be new, so it is read while it is summed.
            boolean lone = index == fetched.size() - 1
                    && !lineage.sizes().contains(file.copy().bytes());
            if (lone || isNew(file.path(), file.copy().sha256())) {
                add(
                        file.path(),
                        InputFile.extension(file.path()),
                        file.copy(),
                        lone ? "" : file.copy().sha256(),
                        extended(file.path(), begun.get(index)),
                        null);
            }
        }
    }

    void takePulls(List<Pull> pulls) {
        for (Pull pull : pulls) {
            Inbox.Copy copy = Inbox.Copy.of(pull.file());
            if (lineage.standing(pull.label(), copy.sha256()) != Lineage.Standing.TAKEN) {
                add(pull.label(), Pull.EXTENSION, copy, copy.sha256(), null, pull.cursor());
            }
        }
    }

    /** They are not yet {@link #complete}. */
    Collection<Delivery> deliveries() {
        return deliveries.values();
    }

    /** A new delivery as the manifest with this number is to hold it. */
    Delivery complete(Delivery delivery, long manifest) {
        DataFile raw = delivery.raw();
        String sha256 = requireNonNull(locals.get(delivery.number())).sha256();
        return new Delivery(
                delivery.number(),
                delivery.path(),
                new DataFile(raw.path(), raw.bytes(), sha256, 0, null),
                delivery.takenAt(),
                manifest,
                delivery.extending(),
                delivery.cursor());
    }

    /** Moves a new delivery's raw copy into the lake. */
    void upload(Delivery delivery) {
        context.lake()
                .store()
                .upload(complete(delivery, 0).raw().path(), file(delivery).local());
    }

    List<SkippedCopy> copies() {
        return copies.stream()
                .sorted(Comparator.comparing(SkippedCopy::path, NaturalOrder.PATHS))
                .toList();
    }

    /** The raw copy of a new or a kept delivery. */
    InputFile file(Delivery delivery) {
        Inbox.Copy copy = locals.get(delivery.number());
        return readings.file(delivery, copy == null ? context.lake().local(delivery.raw()) : copy.local());
    }

    /** Where the delivery that this one extends had ended. */
    Tail before(Delivery delivery) {
        Integer base = delivery.extending();
        return base == null
                ? Tail.NONE
                : tail(manifest.row(Table.DELIVERIES, source.name(), base)
                        .orElseGet(() -> requireNonNull(deliveries.get(base))));
    }

    void rememberChecksums() {
        fetched.forEach(file -> checksums.put(file.item(), file.copy().sha256()));
        checksums.save();
    }

    private Optional<Fetched> fetch(Inbox.Item item) {
        Optional<Inbox.Copy> copy = inbox.copy(item);
        if (copy.isEmpty()) {
            LOG.warn("{} changed while it was read, so it is left for the next run", item.path());
        }
        return copy.map(taken -> new Fetched(item, taken));
    }

    private boolean isNew(String path, String sha256) {
        Lineage.Standing standing = lineage.standing(path, sha256);
        if (standing == Lineage.Standing.COPY && !checksums.sawBefore(path, sha256)) {
            copies.add(new SkippedCopy(
                    source.name(), path, lineage.with(sha256, path).get(0).path()));
        }
        return standing == Lineage.Standing.NEW;
    }

    /** Every file starts like one that has only a header, so that proves nothing. */
    private @Nullable Integer extended(String path, List<String> beginnings) {
        Optional<Delivery> base =
                lineage.bases(path, beginnings).stream().filter(this::hasRows).findFirst();
        if (base.isEmpty()
                && source.key().isEmpty()
                && source.overlap() == null
                && lineage.latest(path).filter(this::hasRows).isPresent()) {
            throw Failure.refused(
                    path + " was rewritten, and " + source.name()
                            + " has no key to tell which of its rows are new. Set overlap:"
                            + " replace_file if it replaces what the file held before, replace_days if it replaces its days, or append if all its rows are new");
        }
        return base.map(Delivery::number).orElse(null);
    }

    private boolean hasRows(Delivery delivery) {
        return manifest.row(Table.BATCHES, source.name(), delivery.number())
                        .filter(batch -> batch.accepted() + batch.filtered() + batch.rejected() > 0)
                        .isPresent()
                || tail(delivery).line() > 0;
    }

    private Tail tail(Delivery delivery) {
        return tails.computeIfAbsent(
                delivery.number(),
                number -> Unreadable.naming(delivery.path(), () -> {
                    try (Input input = file(delivery)
                            .open(Workspace.of(context), Rules.of(source).readColumns())) {
                        return Tail.of(input);
                    }
                }));
    }

    private void add(
            String path,
            String extension,
            Inbox.Copy copy,
            String sha256,
            @Nullable Integer extending,
            @Nullable String cursor) {
        DataFile raw = new DataFile(
                Layout.deliveries(source.name()) + "/" + UUID.randomUUID() + "." + extension,
                copy.bytes(),
                sha256,
                0,
                null);
        Delivery delivery = new Delivery(lineage.nextNumber(), path, raw, takenAt, 0, extending, cursor);
        lineage.add(delivery);
        deliveries.put(delivery.number(), delivery);
        locals.put(delivery.number(), copy);
    }
}
