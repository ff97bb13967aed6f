package subak.s3;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import software.amazon.awssdk.core.exception.RetryableException;
import software.amazon.awssdk.core.sync.RequestBody;
import software.amazon.awssdk.core.sync.ResponseTransformer;
import software.amazon.awssdk.services.s3.model.CompletedPart;
import software.amazon.awssdk.services.s3.model.GetObjectRequest;
import software.amazon.awssdk.services.s3.model.GetObjectResponse;
import subak.core.Digest;
import subak.core.Failure;
import subak.core.Io;
import subak.core.Parallel;

/** Moves objects' bytes, large ones in parts side by side. */
record Transfers(Bucket bucket) {
    private static final Logger LOG = LoggerFactory.getLogger(Transfers.class);
    private static final long PART_BYTES = 16L << 20;
    private static final int MOST_PARTS = 10_000;
    private static final int PARTS_AT_ONCE = 4;

    private record Part(int number, long offset, long length) {
        String range() {
            return Transfers.range(offset, length);
        }
    }

    static String range(long offset, long length) {
        return "bytes=" + offset + "-" + (offset + length - 1);
    }

    /** Reads a whole reply, and asks again if it was cut short. */
    static ResponseTransformer<GetObjectResponse, byte[]> toBytes() {
        return (reply, body) -> {
            ByteArrayOutputStream bytes = new ByteArrayOutputStream();
            receive(reply, body, bytes);
            return bytes.toByteArray();
        };
    }

    GetObjectRequest.Builder get(String path) {
        return GetObjectRequest.builder().bucket(bucket.name()).key(bucket.key(path));
    }

    /** Fills a local file, and says whether the object kept the given ETag, if any, to the end. */
    boolean download(String path, @Nullable String eTag, Path file) {
        // The first part's reply tells the size, which saves asking for it. An empty object has no first part.
        Optional<GetObjectResponse> first = bucket.unless(
                Bucket.RANGE_PAST_END,
                path,
                s3 -> s3.getObject(get(path).range(range(0, PART_BYTES)).build(), into(file, 0)));
        if (first.isEmpty()) {
            return eTag == null || eTag.equals(bucket.existing(path).eTag());
        }
        if (eTag != null && !eTag.equals(first.get().eTag())) {
            return false;
        }
        String range = first.get().contentRange();
        long size = range == null ? 0 : Long.parseLong(range.substring(range.indexOf('/') + 1));
        return !Parallel.map(
                        PARTS_AT_ONCE,
                        parts(PART_BYTES, size),
                        part -> bucket.unless(
                                        Bucket.PRECONDITION_FAILED,
                                        path,
                                        s3 -> s3.getObject(
                                                get(path)
                                                        .range(part.range())
                                                        .ifMatch(eTag)
                                                        .build(),
                                                into(file, part.offset())))
                                .isPresent())
                .contains(false);
    }

    /** Gives the new object's ETag. */
    String upload(String path, Path file) {
        long size = Io.get(() -> Files.size(file));
        if (size <= PART_BYTES) {
            return bucket.request(
                            path,
                            s3 -> s3.putObject(
                                    put -> put.bucket(bucket.name()).key(bucket.key(path)),
                                    body(file, new Part(1, 0, size))))
                    .eTag();
        }
        return inParts(
                path,
                size,
                UUID.randomUUID().toString(),
                (upload, part) -> bucket.request(
                                path,
                                s3 -> s3.uploadPart(
                                        put -> put.bucket(bucket.name())
                                                .key(bucket.key(path))
                                                .uploadId(upload)
                                                .partNumber(part.number()),
                                        body(file, part)))
                        .eTag());
    }

    /** Copies on the server, unless {@code to} is already a copy of that immutable object. */
    void copy(String from, String to) {
        String tag = Digest.of(from);
        if (bucket.hasTag(to, tag)) {
            return;
        }
        long size = bucket.existing(from).contentLength();
        if (size <= PART_BYTES) {
            bucket.request(
                    to,
                    s3 -> s3.copyObject(copy -> copy.sourceBucket(bucket.name())
                            .sourceKey(bucket.key(from))
                            .destinationBucket(bucket.name())
                            .destinationKey(bucket.key(to))
                            .metadataDirective("REPLACE")
                            .metadata(Bucket.tagged(tag))));
            return;
        }
        inParts(
                to,
                size,
                tag,
                (upload, part) -> bucket.request(
                                to,
                                s3 -> s3.uploadPartCopy(copy -> copy.sourceBucket(bucket.name())
                                        .sourceKey(bucket.key(from))
                                        .copySourceRange(part.range())
                                        .destinationBucket(bucket.name())
                                        .destinationKey(bucket.key(to))
                                        .uploadId(upload)
                                        .partNumber(part.number())))
                        .copyPartResult()
                        .eTag());
    }

    /** {@code send} takes the upload's id and a part, and gives the part's ETag. This gives the object's. */
    private String inParts(String path, long size, String tag, BiFunction<String, Part, String> send) {
        String upload = bucket.request(
                        path,
                        s3 -> s3.createMultipartUpload(start -> start.bucket(bucket.name())
                                .key(bucket.key(path))
                                .metadata(Bucket.tagged(tag))))
                .uploadId();
        try {
            List<CompletedPart> sent = Parallel.map(
                    PARTS_AT_ONCE,
                    parts(0, size),
                    part -> CompletedPart.builder()
                            .partNumber(part.number())
                            .eTag(send.apply(upload, part))
                            .build());
            return bucket.request(
                            path,
                            s3 -> s3.completeMultipartUpload(end -> end.bucket(bucket.name())
                                    .key(bucket.key(path))
                                    .uploadId(upload)
                                    .multipartUpload(all -> all.parts(sent))))
                    .eTag();
        } catch (UncheckedIOException | Failure e) {
            abort(path, upload);
            // An upload that was completed by a request whose reply was lost is unknown to the next request.
            if (!bucket.hasTag(path, tag)) {
                throw e;
            }
            return bucket.existing(path).eTag();
        }
    }

    private void abort(String path, String upload) {
        try {
            bucket.request(
                    path,
                    s3 -> s3.abortMultipartUpload(abort ->
                            abort.bucket(bucket.name()).key(bucket.key(path)).uploadId(upload)));
        } catch (UncheckedIOException e) {
            LOG.debug("could not abort an upload: {}", e.getMessage());
        }
    }

    private static List<Part> parts(long from, long size) {
        long length = Math.max(PART_BYTES, size / MOST_PARTS + 1);
        List<Part> parts = new ArrayList<>();
        for (long offset = from; offset < size; offset += length) {
            parts.add(new Part(parts.size() + 1, offset, Math.min(length, size - offset)));
        }
        return parts;
    }

    private static RequestBody body(Path file, Part part) {
        return RequestBody.fromContentProvider(
                () -> new ByteArrayInputStream(Io.read(file, part.offset(), Math.toIntExact(part.length()))),
                part.length(),
                "application/octet-stream");
    }

    private static ResponseTransformer<GetObjectResponse, GetObjectResponse> into(Path file, long offset) {
        return (reply, body) -> {
            try (FileChannel channel = FileChannel.open(file, StandardOpenOption.WRITE)) {
                receive(reply, body, Channels.newOutputStream(channel.position(offset)));
            }
            return reply;
        };
    }

    private static void receive(GetObjectResponse reply, InputStream body, OutputStream out) {
        try {
            long received = body.transferTo(out);
            if (reply.contentLength() != null && received != reply.contentLength()) {
                throw new EOFException("the reply was cut short");
            }
        } catch (IOException e) {
            throw RetryableException.create("a download failed", e);
        }
    }
}
