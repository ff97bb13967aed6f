package subak.core.lake;

import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import subak.core.Failure;
import subak.core.Parallel;
import subak.core.store.Store;

/** Keeps commits from naming files that {@code vacuum} has taken, and tells readers where such files went. */
final class RemovedFiles {
    static final String RESTORE = "Restore it from a backup; subak verify checks every file";

    private RemovedFiles() {}

    /** A vacuum that lists a file later than {@code base} takes this commit's number, or else sees the commit. */
    static void refuse(Lake lake, Manifest base, Commit commit) {
        Removal removal = Removal.of(base);
        if (removal.manifest() == 0) {
            return;
        }
        Set<DataFile> held = base.filesUnder(commit).collect(Collectors.toSet());
        Stream<DataFile> added =
                commit.rows().flatMap(row -> row.holds().stream()).filter(file -> !held.contains(file));
        firstRemoved(lake.store(), removal, added.toList()).ifPresent(file -> {
            throw Failure.retry("vacuum removed " + lake.store().location(file.path())
                    + " before it was committed; run the pipeline again");
        });
        for (Pin pin :
                commit.rows().filter(Pin.class::isInstance).map(Pin.class::cast).toList()) {
            Set<DataFile> inUse = base.files().collect(Collectors.toSet());
            Stream<DataFile> revived = lake.manifest(pin.manifest()).files().filter(file -> !inUse.contains(file));
            if (firstRemoved(lake.store(), removal, revived.toList()).isPresent()) {
                throw Failure.refused("manifest " + pin.manifest()
                        + " cannot be pinned, because vacuum has removed some of its files; its snapshots can still be"
                        + " read with --manifest " + pin.manifest());
            }
        }
    }

    static Optional<DataFile> firstMissing(Store store, List<DataFile> files) {
        return Parallel.map(
                        Store.REQUESTS_AT_ONCE,
                        files,
                        file -> Optional.of(file)
                                .filter(f -> store.stat(f.path()).isEmpty()))
                .stream()
                .flatMap(Optional::stream)
                .findFirst();
    }

    static Failure explain(Lake lake, DataFile missing) {
        Manifest head = lake.head();
        String location = lake.store().location(missing.path());
        if (Removal.of(head).manifest() == 0 || head.files().anyMatch(missing::equals)) {
            return Failure.refused(location + " is missing. " + RESTORE);
        }
        return Failure.refused("vacuum has removed " + location + ", which only older manifests use. Their snapshots"
                + " stay readable; to keep a manifest's events too, pin it");
    }

    private static Optional<DataFile> firstRemoved(Store store, Removal removal, List<DataFile> files) {
        Set<String> listed = new HashSet<>(removal.files());
        return files.stream()
                .filter(file -> listed.contains(file.path()))
                .findFirst()
                .or(() -> firstMissing(store, files));
    }
}
