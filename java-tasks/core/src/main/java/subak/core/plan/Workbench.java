package subak.core.plan;

import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import subak.core.Json;
import subak.core.lake.DataFile;
import subak.core.lake.Definition;
import subak.core.lake.Layout;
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
        return Layout.WORK + "/" + featureSet + "/" + name + ".json";
    }
}
