package subak.extract.inbox;

import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.WRITE;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.DigestInputStream;
import java.security.MessageDigest;
import java.util.HexFormat;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import subak.core.Digest;
import subak.core.Failure;
import subak.core.Io;

/** Copies a file and takes the copy's checksum, on two threads if it is large. */
final class Copier {
    private static final int STEP = 1 << 20;

    private Copier() {}

    static Inbox.Copy copy(Path source, Path target) throws IOException {
        MessageDigest sha = Digest.sha256();
        long bytes = Files.size(source) < 16 * STEP
                ? copyOnOneThread(source, target, sha)
                : copyOnTwoThreads(source, target, sha);
        return new Inbox.Copy(target, bytes, HexFormat.of().formatHex(sha.digest()));
    }

    private static long copyOnOneThread(Path source, Path target, MessageDigest sha) throws IOException {
        try (InputStream in = new DigestInputStream(Files.newInputStream(source), sha)) {
            return Files.copy(in, target);
        }
    }

    private static long copyOnTwoThreads(Path source, Path target, MessageDigest sha) throws IOException {
        ExecutorService behind = Executors.newSingleThreadExecutor();
        byte[] buffer = new byte[STEP];
        try (FileChannel in = FileChannel.open(source);
                FileChannel out = FileChannel.open(target, CREATE_NEW, WRITE);
                InputStream copied = Files.newInputStream(target)) {
            CompletableFuture<Void> summed = CompletableFuture.completedFuture(null);
            for (long count; (count = in.transferTo(out.position(), STEP, out)) > 0; ) {
                int length = (int) count;

                summed = summed.thenRunAsync(
                        () -> sha.update(buffer, 0, Io.get(() -> copied.readNBytes(buffer, 0, length))), behind);
            }
            // The lake will want it on disk, and this wait is free.
            out.force(false);
            summed.join();
            return out.position();
        } catch (CompletionException e) {
            throw Failure.of(requireNonNull(e.getCause()));
        } finally {
            behind.shutdownNow();
        }
    }
}
