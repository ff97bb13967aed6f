package subak.extract.pull;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import subak.core.Digest;
import subak.core.Io;

/** The lines of some files, in eight bytes each. */
final class LineSet {
    private final MessageDigest sha = Digest.sha256();
    private final long[] digests;

    LineSet(List<Path> files) {
        LongStream.Builder all = LongStream.builder();
        files.forEach(file -> forEach(file, line -> all.add(digest(line))));
        digests = all.build().toArray();
        Arrays.sort(digests);
    }

    boolean contains(String line) {
        return digests.length > 0 && Arrays.binarySearch(digests, digest(line)) >= 0;
    }

    /** Whether the file has every one of them. */
    boolean liesWithin(Path file) {
        BitSet found = new BitSet();
        forEach(file, line -> {
            int at = Arrays.binarySearch(digests, digest(line));
            if (at >= 0) {
                found.set(at);
            }
        });
        return LongStream.of(digests).allMatch(digest -> found.get(Arrays.binarySearch(digests, digest)));
    }

    private long digest(String line) {
        return ByteBuffer.wrap(sha.digest(line.getBytes(UTF_8))).getLong();
    }

    private static void forEach(Path file, Consumer<String> visit) {
        Io.run(() -> {
            try (Stream<String> lines = Files.lines(file)) {
                lines.forEach(visit);
            }
        });
    }
}
