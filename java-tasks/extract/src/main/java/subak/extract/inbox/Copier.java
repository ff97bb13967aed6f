package subak.extract.inbox;

import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.IOException;
import java.io.InputStream;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.DigestInputStream;
import java.security.MessageDigest;
import java.util.HexFormat;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import subak.core.Digest;
import subak.core.Io;
import subak.core.Parallel;

/** Copies a file and takes the copy's checksum, on another thread if it is large. */
final class Copier {
    private static final int STEP = 4 << 20;

    private Copier() {}

    static Inbox.Copy copy(Path source, Path target) throws IOException {
        MessageDigest sha = Digest.sha256();
        if (Files.size(source) >= 4 * STEP) {
            return copyAhead(source, target, sha);
        }
        try (InputStream in = new DigestInputStream(Files.newInputStream(source), sha)) {
            return new Inbox.Copy(target, Files.copy(in, target), CompletableFuture.completedFuture(hex(sha)));
        }
    }

    private static Inbox.Copy copyAhead(Path source, Path target, MessageDigest sha) throws IOException {
        Executor behind =
                new ThreadPoolExecutor(0, 1, 1, TimeUnit.SECONDS, new LinkedBlockingQueue<>(), Parallel::daemon);
        CompletableFuture<Void> summed = CompletableFuture.completedFuture(null);
        try (FileChannel in = FileChannel.open(source);
                FileChannel out = FileChannel.open(target, CREATE_NEW, WRITE)) {
            byte[] buffer = new byte[1 << 16];
            for (long count, at = 0; (count = in.transferTo(at, STEP, out)) > 0; at += count) {
                long from = at;
                long length = count;
                summed = summed.thenRunAsync(() -> Io.run(() -> add(target, from, length, buffer, sha)), behind);
            }
            // The lake will want it on disk, and this wait is free.
            CompletableFuture<Void> synced = Parallel.start(() -> Io.run(() -> sync(target)));
            return new Inbox.Copy(target, out.position(), summed.thenCombine(synced, (one, other) -> hex(sha)));
        }
    }

    private static void add(Path file, long from, long length, byte[] buffer, MessageDigest sha) throws IOException {
        try (InputStream in = Files.newInputStream(file)) {
            in.skipNBytes(from);
            for (long left = length; left > 0; left -= buffer.length) {
                sha.update(buffer, 0, in.readNBytes(buffer, 0, (int) Math.min(left, buffer.length)));
            }
        }
    }

    private static void sync(Path file) throws IOException {
        try (FileChannel channel = FileChannel.open(file)) {
            channel.force(false);
        }
    }

    private static String hex(MessageDigest sha) {
        return HexFormat.of().formatHex(sha.digest());
    }
}
