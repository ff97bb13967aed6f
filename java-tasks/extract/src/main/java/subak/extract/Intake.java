package subak.extract;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.OptionalLong;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import subak.core.Exit;
import subak.core.Failure;
import subak.core.Parallel;
import subak.core.lake.Batch;
import subak.core.lake.DataFile;
import subak.core.lake.Delivery;
import subak.core.lake.Lake;
import subak.core.lake.Layout;
import subak.core.lake.Manifest;
import subak.core.lake.Table;
import subak.core.project.Source;
import subak.core.task.Context;
import subak.core.task.Progress;
import subak.engine.Duck;
import subak.extract.judge.Judge;
import subak.extract.judge.Judgement;
import subak.extract.judge.Rules;
import subak.extract.pull.Pull;
import subak.extract.read.FieldNames;

/** One try at bringing a source's batches up to date: the new deliveries and the replayed ones, all or none. */
final class Intake {
    private static final Logger LOG = LoggerFactory.getLogger(Intake.class);

    private final Context context;
    private final Source source;
    private final Manifest manifest;
    private final Readings readings;
    private final Arrivals arrivals;

    /** A delivery with its judgement, or else the reason why it could not be read. */
    private record Judged(Delivery delivery, @Nullable Judgement judgement, String refusal) {}

    /** What the JSON result says of a delivery. */
    record Taken(
            String source,
            int number,
            String path,
            long read,
            long accepted,
            long filtered,
            long rejected,
            boolean replayed,
            List<String> findings) {}

    Intake(Context context, Source source, Manifest manifest, List<Pull> pulls) {
        this.context = context;
        this.source = source;
        this.manifest = manifest;
        readings = new Readings(context, source);
        arrivals = new Arrivals(context, source, manifest, readings);
        arrivals.takeFiles();
        arrivals.takePulls(pulls);
    }

    /** Gives the number of rows read, or nothing if a rival changed the source first. */
    OptionalLong run() {
        List<Delivery> due = new ArrayList<>(readings.outdated(manifest));
        boolean replaying = !due.isEmpty();
        due.addAll(arrivals.deliveries());
        List<Judged> judged = new ArrayList<>();
        if (!due.isEmpty()) {
            Duck.of(context).sideBySide(keepsEveryCoreBusy(due), () -> judged.addAll(judge(due)));
        }
        Refusals refusals = new Refusals(context, source.name());
        for (Judged each : judged) {
            if (each.judgement() == null) {
                refusals.add(each.delivery().path(), each.refusal());
            } else {
                refusals.weigh(each.delivery().path(), each.judgement(), source.maxRejected(), "max_rejected");
            }
        }
        refusals.conclude(source.name()
                + (replaying
                        ? " is now read differently, but stays as it was, because these kept or new deliveries are refused"
                        : " took no new delivery, because of these"));
        if (!judged.isEmpty() && !commit(judged)) {
            return OptionalLong.empty();
        }
        arrivals.rememberChecksums();
        return OptionalLong.of(report(judged));
    }

    private boolean keepsEveryCoreBusy(List<Delivery> due) {
        int threads = context.resources().threads();
        LongSummaryStatistics bytes =
                due.stream().mapToLong(delivery -> delivery.raw().bytes()).summaryStatistics();
        return due.size() >= threads && bytes.getMax() < Math.max(Judge.BIG_FILE, bytes.getSum() / threads / 4);
    }

    private List<Judged> judge(List<Delivery> due) {
        Judge judge = new Judge(context, Rules.of(source), manifest, context::scratchFile);
        try (Progress progress = context.progress("extract " + source.name(), due.size())) {
            return Parallel.map(context.resources().threads(), due, delivery -> {
                try {
                    return new Judged(
                            delivery,
                            judge.judge(arrivals.file(delivery), arrivals.before(delivery), delivery.takenAt()),
                            "");
                } catch (Failure e) {
                    if (e.exit() != Exit.REFUSED) {
                        throw e;
                    }
                    return new Judged(delivery, null, e.getMessage());
                } finally {
                    progress.step();
                }
            });
        }
    }

    private boolean commit(List<Judged> judged) {
        if (hasChanged(context.lake().head())) {
            return false;
        }
        // Uploads mostly wait for the disk or the network, so more of them run at once than there are cores.
        List<Batch> batches = Parallel.map(4 * context.resources().threads(), judged, this::upload);
        AtomicBoolean committed = new AtomicBoolean();
        context.lake().commit("extract", (base, commit) -> {
            committed.set(!hasChanged(base));
            for (int index = 0; committed.get() && index < judged.size(); index++) {
                Delivery delivery = judged.get(index).delivery();
                commit.put(Table.BATCHES, source.name(), delivery.number(), batches.get(index));
                if (isNew(delivery)) {
                    commit.put(
                            Table.DELIVERIES,
                            source.name(),
                            delivery.number(),
                            arrivals.complete(delivery, commit.number()));
                }
            }
        });
        return committed.get();
    }

    private boolean hasChanged(Manifest now) {
        return !now.rows(Table.BATCHES, source.name()).equals(manifest.rows(Table.BATCHES, source.name()))
                || !now.rows(Table.RETRACTIONS, source.name()).equals(manifest.rows(Table.RETRACTIONS, source.name()));
    }

    private boolean isNew(Delivery delivery) {
        return delivery.manifest() == 0;
    }

    private Batch upload(Judged judged) {
        Delivery delivery = judged.delivery();
        Judgement judgement = requireNonNull(judged.judgement());
        Judgement.Tally tally = judgement.tally();
        Lake lake = context.lake();
        String folder = Layout.batches(source.name());
        DataFile typed = lake.add(folder, "parquet", judgement.typed(), tally.kept());
        if (isNew(delivery)) {
            arrivals.upload(delivery);
        }
        return new Batch(
                readings.digest(delivery),
                readings.feed(delivery),
                typed,
                tally.accepted(),
                tally.filtered(),
                tally.rejected(),
                tally.removals(),
                tally.firstDay(),
                tally.lastDay(),
                judgement.finishesRow() ? arrivals.before(delivery).line() : null,
                judgement.failures() == null
                        ? null
                        : lake.add(folder, "parquet", judgement.failures(), judgement.failureCount()));
    }

    private long report(List<Judged> judged) {
        List<Taken> taken = new ArrayList<>();
        Set<String> fields = new LinkedHashSet<>();
        for (Judged each : judged) {
            Delivery delivery = each.delivery();
            Judgement judgement = requireNonNull(each.judgement());
            Judgement.Tally tally = judgement.tally();
            taken.add(new Taken(
                    source.name(),
                    delivery.number(),
                    delivery.path(),
                    tally.read(),
                    tally.accepted(),
                    tally.filtered(),
                    tally.rejected(),
                    !isNew(delivery),
                    judgement.findings()));
            fields.addAll(judgement.fields());
        }
        List<String> ignored = fields.isEmpty()
                ? List.of()
                : new FieldNames(Rules.of(source).readColumns()).undeclared(List.copyOf(fields));
        if (!ignored.isEmpty()) {
            LOG.info("no column reads these fields: {}", FieldNames.shown(ignored));
        }
        Summary.report(context.report(), source.name(), taken, arrivals.copies());
        return taken.stream().mapToLong(Taken::read).sum();
    }
}
