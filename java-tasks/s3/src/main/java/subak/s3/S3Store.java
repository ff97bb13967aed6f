package subak.s3;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import software.amazon.awssdk.core.sync.RequestBody;
import software.amazon.awssdk.services.s3.model.HeadObjectResponse;
import software.amazon.awssdk.services.s3.model.S3Object;
import subak.core.Digest;
import subak.core.Io;
import subak.core.Parallel;
import subak.core.lake.Layout;
import subak.core.store.Store;

/** A lake, or an inbox, under a prefix of a bucket. */
final class S3Store implements Store {
    private static final Logger LOG = LoggerFactory.getLogger(S3Store.class);
    private static final String PROBE = "_subak/probe";
    private static final int DOWNLOAD_ATTEMPTS = 3;

    private final Bucket bucket;
    private final Transfers transfers;
    private final LocalCache cache;
    private final Map<Path, Path> fetched = new ConcurrentHashMap<>();
    private boolean probed;

    S3Store(Bucket bucket, LocalCache cache) {
        this.bucket = bucket;
        this.transfers = new Transfers(bucket);
        this.cache = cache;
    }

    @Override
    public Optional<byte[]> read(String path) {
        return bucket.unless(
                Bucket.NOT_FOUND, path, s3 -> s3.getObject(transfers.get(path).build(), Transfers.toBytes()));
    }

    @Override
    public byte[] read(String path, long offset, int length) {
        if (length == 0) {
            return new byte[0];
        }
        return bucket.unless(
                        Bucket.RANGE_PAST_END,
                        path,
                        s3 -> s3.getObject(
                                transfers
                                        .get(path)
                                        .range(Transfers.range(offset, length))
                                        .build(),
                                Transfers.toBytes()))
                .orElse(new byte[0]);
    }

    @Override
    public Optional<Entry> stat(String path) {
        return bucket.head(path).map(object -> entry(path, object.contentLength(), object.lastModified()));
    }

    @Override
    public List<Entry> list(String folder, String after) {
        List<S3Object> objects = bucket.request(
                folder,
                s3 -> s3
                        .listObjectsV2Paginator(list -> list.bucket(bucket.name())
                                .prefix(bucket.key(folder.isEmpty() ? "" : folder + "/"))
                                .startAfter(after.isEmpty() ? null : bucket.key(after)))
                        .contents()
                        .stream()
                        .toList());
        return objects.stream()
                // Consoles make such keys to stand for folders.
                .filter(object -> !object.key().endsWith("/"))
                .map(object ->
                        entry(object.key().substring(bucket.prefix().length()), object.size(), object.lastModified()))
                .sorted(Comparator.comparing(Entry::path))
                .toList();
    }

    @Override
    public boolean create(String path, byte[] bytes) {
        requireConditionalWrites();
        String tag = UUID.randomUUID().toString();
        // The object in the way may be this very write, sent again after its reply was lost.
        return putIfAbsent(path, bytes, tag) || bucket.hasTag(path, tag);
    }

    @Override
    public void replace(String path, byte[] bytes) {
        requireConditionalWrites();
        bucket.request(
                path,
                s3 -> s3.putObject(
                        put -> put.bucket(bucket.name()).key(bucket.key(path)), RequestBody.fromBytes(bytes)));
    }

    @Override
    public void upload(String path, Path local) {
        requireConditionalWrites();
        String eTag = transfers.upload(path, local);
        cache.keep(cacheName(path, isData(path) ? null : eTag), local);
        Io.discard(local);
    }

    @Override
    public void link(String from, String to) {
        transfers.copy(from, to);
    }

    @Override
    public void delete(String path) {
        bucket.request(
                path,
                s3 -> s3.deleteObject(delete -> delete.bucket(bucket.name()).key(bucket.key(path))));
    }

    @Override
    public Path local(String path) {
        for (int attempt = 0; attempt < DOWNLOAD_ATTEMPTS; attempt++) {
            String eTag = isData(path) ? null : bucket.existing(path).eTag();
            Optional<Path> held = hold(path, eTag);
            if (held.isPresent()) {
                return held.get();
            }
        }
        throw new UncheckedIOException(new IOException(location(path) + " keeps changing while it is read"));
    }

    @Override
    public List<Path> local(List<String> paths) {
        return Parallel.map(REQUESTS_AT_ONCE, paths, this::local);
    }

    @Override
    public String location(String path) {
        return bucket.location(path);
    }

    @Override
    public Path scratch() {
        return cache.scratch();
    }

    @Override
    public Path cache() {
        return cache.derived(Digest.of(bucket.server(), location("")));
    }

    @Override
    public void fetchCache(Path file) {
        String path = sharedPath(file);
        bucket.head(path)
                .map(HeadObjectResponse::eTag)
                .flatMap(eTag -> hold(path, eTag))
                .ifPresent(held -> {
                    cache.place(held, file);
                    fetched.put(file, held);
                });
    }

    @Override
    public void shareCache(Path file) {
        String path = sharedPath(file);
        try {
            // A rival on this machine may swap the file while it is sent.
            Optional<Path> own = cache.holdDerived(file);
            if (own.isPresent() && !(fetched.containsKey(file) && Files.isSameFile(own.get(), fetched.get(file)))) {
                upload(path, own.get());
            }
        } catch (IOException | UncheckedIOException e) {
            LOG.warn("could not share {} with other workers: {}", location(path), e.getMessage());
        }
    }

    @Override
    public void close() {
        cache.close();
        bucket.client().close();
    }

    private Optional<Path> hold(String path, @Nullable String eTag) {
        return cache.hold(cacheName(path, eTag), file -> transfers.download(path, eTag, file));
    }

    private String sharedPath(Path cached) {
        return Layout.CACHE + "/" + cache().relativize(cached);
    }

    /** Runs before the first write. The probe stays in the lake, so that it usually takes one request. */
    private synchronized void requireConditionalWrites() {
        if (!probed && putIfAbsent(PROBE, new byte[0], PROBE) && putIfAbsent(PROBE, new byte[0], PROBE)) {
            delete(PROBE);
            throw bucket.unconditional();
        }
        probed = true;
    }

    private boolean putIfAbsent(String path, byte[] bytes, String tag) {
        try {
            return bucket.unless(
                            Bucket.PRECONDITION_FAILED,
                            path,
                            s3 -> s3.putObject(
                                    put -> put.bucket(bucket.name())
                                            .key(bucket.key(path))
                                            .ifNoneMatch("*")
                                            .metadata(Bucket.tagged(tag)),
                                    RequestBody.fromBytes(bytes)))
                    .isPresent();
        } catch (UncheckedIOException e) {
            Throwable answer = requireNonNull(e.getCause()).getCause();
            throw answer != null && Bucket.status(answer) == Bucket.NOT_IMPLEMENTED ? bucket.unconditional() : e;
        }
    }

    /** It ends like the path, since readers tell a format by its extension. */
    private String cacheName(String path, @Nullable String eTag) {
        String ending = path.substring(Math.max(path.lastIndexOf('/') + 1, path.length() - 24));
        return Digest.of(bucket.server(), location(path), eTag) + "-" + ending.replaceAll("[^\\w.-]", "_");
    }

    /** A data file never changes, so its copy is good without asking. */
    private static boolean isData(String path) {
        return path.startsWith(Layout.DATA + "/");
    }

    /** Some stores list finer times than they give for one object. */
    private static Entry entry(String path, long bytes, Instant modified) {
        return new Entry(path, bytes, modified.truncatedTo(ChronoUnit.SECONDS));
    }
}
