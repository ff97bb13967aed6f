package subak.cli.lake;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Supplier;
import subak.core.store.Store;

/** Passes each operation on through {@link #around}, where a test can watch it, delay it or fail it. */
abstract class ForwardingStore implements Store {
    final Store store;

    ForwardingStore(Store store) {
        this.store = store;
    }

    abstract <T> T around(String operation, String path, Supplier<T> effect);

    /** Runs {@code action} once, just before the first such operation on a path that starts with {@code prefix}. */
    static Store before(Store store, String operation, String prefix, Runnable action) {
        AtomicBoolean done = new AtomicBoolean();
        return new ForwardingStore(store) {
            @Override
            <T> T around(String name, String path, Supplier<T> effect) {
                if (name.equals(operation) && path.startsWith(prefix) && !done.getAndSet(true)) {
                    action.run();
                }
                return effect.get();
            }
        };
    }

    /** Adds each operation and its path to a list. */
    static Store recording(Store store, List<String> log) {
        return new ForwardingStore(store) {
            @Override
            <T> T around(String operation, String path, Supplier<T> effect) {
                synchronized (log) {
                    log.add(operation + " " + path);
                }
                return effect.get();
            }
        };
    }

    static UncheckedIOException outage() {
        return new UncheckedIOException(new IOException("an injected outage"));
    }

    @Override
    public Optional<byte[]> read(String path) {
        return around("read", path, () -> store.read(path));
    }

    @Override
    public byte[] read(String path, long offset, int length) {
        return around("read", path, () -> store.read(path, offset, length));
    }

    @Override
    public Optional<Entry> stat(String path) {
        return around("stat", path, () -> store.stat(path));
    }

    @Override
    public List<Entry> list(String folder, String after) {
        return around("list", folder, () -> store.list(folder, after));
    }

    @Override
    public boolean create(String path, byte[] bytes) {
        return around("create", path, () -> store.create(path, bytes));
    }

    @Override
    public void replace(String path, byte[] bytes) {
        change("replace", path, () -> store.replace(path, bytes));
    }

    @Override
    public void upload(String path, Path local) {
        change("upload", path, () -> store.upload(path, local));
    }

    @Override
    public void link(String from, String to) {
        change("link", to, () -> store.link(from, to));
    }

    @Override
    public void delete(String path) {
        change("delete", path, () -> store.delete(path));
    }

    @Override
    public void settle(String folder) {
        change("settle", folder, () -> store.settle(folder));
    }

    @Override
    public Path local(String path) {
        return around("local", path, () -> store.local(path));
    }

    @Override
    public String location(String path) {
        return store.location(path);
    }

    @Override
    public Path scratch() {
        return store.scratch();
    }

    @Override
    public Path cache() {
        return store.cache();
    }

    @Override
    public void close() {
        store.close();
    }

    private void change(String operation, String path, Runnable effect) {
        around(operation, path, () -> {
            effect.run();
            return true;
        });
    }
}
