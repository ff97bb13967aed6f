package subak.cli.maintain;

import java.security.MessageDigest;
import java.util.Comparator;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import subak.core.Digest;
import subak.core.Exit;
import subak.core.Failure;
import subak.core.Parallel;
import subak.core.Words;
import subak.core.lake.DataFile;
import subak.core.lake.Lake;
import subak.core.lake.Layout;
import subak.core.lake.Manifest;
import subak.core.lake.ParquetFooter;
import subak.core.lake.Table;
import subak.core.lake.View;
import subak.core.store.Store;
import subak.core.task.Context;
import subak.core.task.Progress;

/** Reads a lake's bytes from the store itself, past any cache. Each check gives a line for each thing that is wrong. */
final class Inspector {
    private static final int CHUNK = 4 << 20;

    private final Context context;
    private final Lake lake;
    private final Store store;

    Inspector(Context context) {
        this.context = context;
        this.lake = context.lake();
        this.store = lake.store();
    }

    /** Opening a lake reads only the manifests since the last checkpoint. */
    List<String> manifests(Manifest head) {
        return problems(
                "manifests", LongStream.rangeClosed(1, head.number()).boxed().toList(), number -> {
                    lake.commitOf(number);
                    return Optional.empty();
                });
    }

    /** The files of a manifest, and of those that it pins. */
    List<DataFile> filesInUse(Manifest head) {
        Stream<Manifest> pinned = head.names(Table.PINS).stream()
                .map(name ->
                        lake.manifest(head.row(Table.PINS, name).orElseThrow().manifest()));
        return Stream.concat(Stream.of(head), pinned)
                .flatMap(Manifest::files)
                .distinct()
                .sorted(Comparator.comparing(DataFile::path))
                .toList();
    }

    List<String> files(List<DataFile> files) {
        return problems("files", files, file -> {
            Optional<String> problem = difference(file.path(), file);
            // A kept delivery is whatever its sender made it.
            if (problem.isEmpty() && !file.path().startsWith(Layout.deliveries(""))) {
                ParquetFooter.of(store, file);
            }
            return problem;
        });
    }

    List<String> view(Manifest head) {
        Map<String, DataFile> wanted = View.of(head);
        Set<String> paths = new TreeSet<>(new View(lake).present());
        paths.addAll(wanted.keySet());
        return problems("view", List.copyOf(paths), path -> {
            DataFile file = wanted.get(path);
            return file == null
                    ? Optional.of(store.location(path) + " is not part of manifest " + head.number())
                    : difference(path, file);
        });
    }

    private Optional<String> difference(String path, DataFile expected) {
        String location = store.location(path);
        Optional<Store.Entry> found = store.stat(path);
        if (found.isEmpty()) {
            return Optional.of(location + " is missing");
        }
        if (found.get().bytes() != expected.bytes()) {
            return Optional.of(location + " has " + Words.count(found.get().bytes(), "byte") + " instead of "
                    + Words.number(expected.bytes()));
        }
        MessageDigest sha = Digest.sha256();
        for (long offset = 0; offset < expected.bytes(); offset += CHUNK) {
            sha.update(store.read(path, offset, (int) Math.min(CHUNK, expected.bytes() - offset)));
        }
        return HexFormat.of().formatHex(sha.digest()).equals(expected.sha256())
                ? Optional.empty()
                : Optional.of(location + " does not match its checksum");
    }

    private <T> List<String> problems(String label, List<T> subjects, Function<T, Optional<String>> check) {
        try (Progress progress = context.progress(label, subjects.size())) {
            return Parallel.map(Store.REQUESTS_AT_ONCE, subjects, subject -> {
                        try {
                            return check.apply(subject);
                        } catch (Failure failure) {
                            if (failure.exit() != Exit.REFUSED) {
                                throw failure;
                            }
                            return Optional.of(failure.getMessage());
                        } finally {
                            progress.step();
                        }
                    })
                    .stream()
                    .flatMap(Optional::stream)
                    .toList();
        }
    }
}
