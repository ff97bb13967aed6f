package subak.cli.plan;

import java.nio.file.Path;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import subak.core.lake.Layout;
import subak.core.store.FolderStore;
import subak.core.store.Store;

/** Reads a lake, and keeps whatever is written to it in a folder of its own. It keeps no plain view. */
final class RehearsalStore implements Store {
    private final Store lake;
    private final Store changes;
    private final Set<String> hidden = ConcurrentHashMap.newKeySet();

    RehearsalStore(Store lake, Path folder) {
        this.lake = lake;
        this.changes = new FolderStore(folder);
    }

    @Override
    public Optional<byte[]> read(String path) {
        return holder(path).read(path);
    }

    @Override
    public byte[] read(String path, long offset, int length) {
        return holder(path).read(path, offset, length);
    }

    @Override
    public Optional<Entry> stat(String path) {
        return holder(path).stat(path);
    }

    /** Once the rehearsal has committed, the manifests that real runs add belong to another history. */
    @Override
    public List<Entry> list(String folder, String after) {
        boolean forked = folder.equals(Layout.MANIFESTS) && hidden.stream().anyMatch(path -> path.startsWith(folder));
        Stream<Entry> real = forked ? Stream.empty() : lake.list(folder, after).stream();
        return Stream.concat(real.filter(entry -> !hidden.contains(entry.path())), changes.list(folder, after).stream())
                .sorted(Comparator.comparing(Entry::path))
                .toList();
    }

    @Override
    public boolean create(String path, byte[] bytes) {
        hidden.add(path);
        return changes.create(path, bytes);
    }

    @Override
    public void replace(String path, byte[] bytes) {
        changes.replace(path, bytes);
        hidden.add(path);
    }

    @Override
    public void upload(String path, Path local) {
        changes.upload(path, local);
        hidden.add(path);
    }

    @Override
    public void link(String from, String to) {}

    @Override
    public void delete(String path) {
        hidden.add(path);
        changes.delete(path);
    }

    @Override
    public Path local(String path) {
        return holder(path).local(path);
    }

    @Override
    public List<Path> local(List<String> paths) {
        Iterator<Path> real = lake.local(
                        paths.stream().filter(path -> !hidden.contains(path)).toList())
                .iterator();
        return paths.stream()
                .map(path -> hidden.contains(path) ? changes.local(path) : real.next())
                .toList();
    }

    @Override
    public String location(String path) {
        return lake.location(path);
    }

    @Override
    public Path scratch() {
        return changes.scratch();
    }

    @Override
    public Path cache() {
        return changes.cache();
    }

    @Override
    public void close() {
        lake.close();
    }

    private Store holder(String path) {
        return hidden.contains(path) ? changes : lake;
    }
}
