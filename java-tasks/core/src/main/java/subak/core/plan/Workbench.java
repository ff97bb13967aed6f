package subak.core.plan;

import java.nio.file.Path;
import java.time.LocalDate;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import subak.core.Exit;
import subak.core.Failure;
import subak.core.Json;
import subak.core.lake.DataFile;
import subak.core.lake.Definition;
import subak.core.lake.Layout;
import subak.core.lake.ParquetFooter;
import subak.core.store.Store;

/**
 * Where compute-features, validate and publish-manifest leave work for each other, for one feature set. Nothing here is
 * committed, and whatever is lost is made again by the task that wrote it.
 */
public record Workbench(Store store, String featureSet) {

    /** One computed shard of a snapshot. Any run that needs the same fingerprint may use it. */
    public record Candidate(DataFile file, long eventsWithoutEntity) {}

    /**
     * The snapshots that a run's DATES call for.
     *
     * @param basis the manifest that they were planned and computed from
     * @param meaning the {@link FeatureSet#meaning()} that {@code definition} describes; that is null if nothing is due
     * @param restate whether the run may change frozen snapshots
     */
    public record Listing(
            long basis,
            String meaning,
            @Nullable Definition definition,
            int shards,
            boolean restate,
            List<Planner.Due> due) {}

    public Optional<Candidate> candidate(Planner.Due due, int shard) {
        return read(candidateName(due, shard), Candidate.class);
    }

    public void putCandidate(Planner.Due due, int shard, Candidate candidate) {
        write(candidateName(due, shard), candidate);
    }

    /** The files of all its shards, or nothing while any is missing. */
    public Optional<List<DataFile>> files(Planner.Due due, int shards) {
        List<DataFile> files = IntStream.range(0, shards)
                .boxed()
                .flatMap(shard -> candidate(due, shard).stream())
                .map(Candidate::file)
                .toList();
        return files.size() == shards ? Optional.of(files) : Optional.empty();
    }

    public Optional<Listing> listing(Dates dates) {
        return read("listings/" + dates.key(), Listing.class);
    }

    public void putListing(Dates dates, Listing listing) {
        write("listings/" + dates.key(), listing);
    }

    /** A candidate file's footer. A damaged candidate is forgotten, or every later run would find it again. */
    public ParquetFooter footer(Planner.Due due, DataFile file) {
        try {
            return ParquetFooter.of(store, file);
        } catch (Failure damaged) {
            if (damaged.exit() != Exit.REFUSED) {
                throw damaged;
            }
            int shard = file.shard() == null ? 0 : file.shard();
            if (candidate(due, shard).filter(found -> found.file().equals(file)).isPresent()) {
                store.delete(path(candidateName(due, shard)));
            }
            throw Failure.refused(damaged.getMessage() + "; run compute-features to make it again");
        }
    }

    /** The last verdict on a candidate for this day. */
    public Optional<Verdict> verdict(LocalDate day) {
        return read("verdicts/" + day, Verdict.class);
    }

    /** The last verdict of every day that has one, in order of day. */
    public List<Verdict> verdicts() {
        return store.list(folder("verdicts")).stream()
                .flatMap(entry -> store.read(entry.path()).flatMap(bytes -> Json.parse(bytes, Verdict.class)).stream())
                .toList();
    }

    public void putVerdict(Verdict verdict) {
        write("verdicts/" + verdict.due().day(), verdict);
    }

    /** Takes over a Parquet file of failing rows, and gives its path in the lake. */
    public String addFailingRows(LocalDate day, Path local) {
        String path = folder("failures") + "/" + day + "-" + UUID.randomUUID() + ".parquet";
        store.upload(path, local);
        return path;
    }

    /** The last sheet for these DATES, unless publish-manifest has finished with it. */
    public Optional<Sheet> unusedSheet(Dates dates) {
        Optional<String> used = read("used/" + dates.key(), String.class);
        return read("sheets/" + dates.key(), Sheet.class).filter(sheet -> !used.equals(Optional.of(sheet.id())));
    }

    public void putSheet(Dates dates, Sheet sheet) {
        write("sheets/" + dates.key(), sheet);
    }

    /** The mark lies apart from the sheet, which a rival may have replaced by now. */
    public void markUsed(Dates dates, Sheet sheet) {
        write("used/" + dates.key(), sheet.id());
    }

    private static String candidateName(Planner.Due due, int shard) {
        return "candidates/" + due.day() + "-" + due.fingerprint() + "-" + shard;
    }

    private <T> Optional<T> read(String name, Class<T> type) {
        return store.read(path(name)).flatMap(bytes -> Json.parse(bytes, type));
    }

    private void write(String name, Object value) {
        store.replace(path(name), Json.bytes(value));
    }

    private String path(String name) {
        return folder(name) + ".json";
    }

    private String folder(String name) {
        return Layout.WORK + "/" + featureSet + "/" + name;
    }
}
