package subak.core;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Arrays;
import java.util.Collection;
import java.util.HexFormat;
import org.jspecify.annotations.Nullable;

/** A SHA-256 over a sequence of values. Each is prefixed by its length, so no two sequences run together. */
public final class Digest {
    private final MessageDigest sha = sha256();

    public static MessageDigest sha256() {
        try {
            return MessageDigest.getInstance("SHA-256");
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException(e);
        }
    }

    public static String ofBytes(byte[] bytes) {
        return HexFormat.of().formatHex(sha256().digest(bytes));
    }

    public static String ofFile(Path file) {
        MessageDigest sha = sha256();
        try (InputStream in = Files.newInputStream(file)) {
            byte[] buffer = new byte[1 << 16];
            for (int count = in.read(buffer); count >= 0; count = in.read(buffer)) {
                sha.update(buffer, 0, count);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return HexFormat.of().formatHex(sha.digest());
    }

    /** The digest of values that are null, collections, or have a stable {@code toString}. */
    public static String of(@Nullable Object... values) {
        Digest digest = new Digest();
        digest.add(Arrays.asList(values));
        return HexFormat.of().formatHex(digest.sha.digest());
    }

    private void add(@Nullable Object value) {
        if (value == null) {
            mark('0', 0);
        } else if (value instanceof Collection<?> items) {
            mark('[', items.size());
            items.forEach(this::add);
        } else {
            byte[] bytes = value.toString().getBytes(UTF_8);
            mark('"', bytes.length);
            sha.update(bytes);
        }
    }

    private void mark(char kind, int length) {
        sha.update(ByteBuffer.allocate(5).put((byte) kind).putInt(length).array());
    }
}
