package subak.core.store;

import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.ServiceLoader;
import subak.core.Failure;

/**
 * Where a lake's bytes live. Paths are relative and use {@code /}. An outage is an {@link UncheckedIOException}, after
 * which the operation may or may not have happened. All methods are safe to call from several threads.
 */
public interface Store extends AutoCloseable {
    /** How many requests are worth making side by side, since each mostly waits. */
    int REQUESTS_AT_ONCE = 8;

    record Entry(String path, long bytes, Instant modified) {}

    /** Opens the stores behind locations with one scheme, such as {@code s3://}. Found by {@link ServiceLoader}. */
    interface Provider {
        String scheme();

        Store open(String location, Map<String, String> variables);
    }

    /** Opens a folder, relative to {@code base}, or a URL. It creates nothing. */
    static Store open(String location, Path base, Map<String, String> variables) {
        if (!location.contains("://")) {
            return new FolderStore(base.resolve(location).normalize());
        }
        String scheme = location.substring(0, location.indexOf("://"));
        for (Provider provider : ServiceLoader.load(Provider.class)) {
            if (provider.scheme().equals(scheme)) {
                return provider.open(location, variables);
            }
        }
        throw Failure.usage("a location is a folder or s3://bucket/prefix, not " + scheme + "://");
    }

    Optional<byte[]> read(String path);

    /** Reads a part of a file that exists; fewer bytes come back if it ends early. */
    byte[] read(String path, long offset, int length);

    Optional<Entry> stat(String path);

    /** Every file at any depth under the folder whose path sorts after {@code after}, in order. */
    List<Entry> list(String folder, String after);

    default List<Entry> list(String folder) {
        return list(folder, "");
    }

    /** Creates a file whole and durably, unless the path is taken. Of several rivals, exactly one succeeds. */
    boolean create(String path, byte[] bytes);

    /** Swaps in a working file. Readers see the old or the new one, but a power cut may lose or tear it. */
    void replace(String path, byte[] bytes);

    /** Takes over a local file as a new, durable, immutable file under a name that nobody else uses. */
    void upload(String path, Path local);

    /** Makes {@code to} show the immutable file {@code from}, atomically and durably. */
    void link(String from, String to);

    /** Removes a file durably, if it is there. */
    void delete(String path);

    /** Makes the files now seen in a folder durable, even one whose maker was killed half way through {@link #create}. */
    default void settle(String folder) {}

    /** The file on this machine's disk, until the store is closed. It must not be changed. */
    Path local(String path);

    /** Like {@link #local(String)}, for a store that can fetch several at once. */
    default List<Path> local(List<String> paths) {
        return paths.stream().map(this::local).toList();
    }

    /** How other tools name the file: an absolute path or a URL. */
    String location(String path);

    /** A local folder, which may not exist yet, from which {@link #upload} is cheap. */
    Path scratch();

    /** A local folder, which may not exist yet, that outlives the process. Deleting it costs only time. */
    Path cache();

    /** Brings a file under {@link #cache} up to the copy that any machine last shared. A folder's cache is shared already. */
    default void fetchCache(Path file) {}

    /** Offers a file under {@link #cache} to other machines, if it has been swapped for a new one since it was fetched. */
    default void shareCache(Path file) {}

    @Override
    default void close() {}
}
