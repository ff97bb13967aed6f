package subak.extract.inbox;

import static java.util.Objects.requireNonNull;

import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.stream.Collectors;
import subak.core.Digest;
import subak.core.Io;

/** Finds the deliveries, and the other files that arrive with it, that a file starts with. */
public final class Beginnings {
    /** Files that differ in this many first bytes, as most do, need no closer look. */
    private static final int HEAD = 4096;

    private final Lineage lineage;
    private final Map<Long, List<Inbox.Copy>> arriving;
    private final NavigableSet<Long> sizesForAll;
    private final Map<Path, NavigableSet<Long>> sizesWithItsHead = new HashMap<>();

    public Beginnings(Lineage lineage, List<Inbox.Copy> files) {
        this.lineage = lineage;
        arriving = files.stream().collect(Collectors.groupingBy(Inbox.Copy::bytes));
        sizesForAll = new TreeSet<>(lineage.sizes());
        Map<String, NavigableSet<Long>> byHead = new HashMap<>();
        for (Inbox.Copy file : files) {
            NavigableSet<Long> alike = file.bytes() < HEAD
                    ? sizesForAll
                    : byHead.computeIfAbsent(Digest.ofBytes(Io.read(file.local(), 0, HEAD)), head -> new TreeSet<>());
            alike.add(file.bytes());
            sizesWithItsHead.put(file.local(), alike);
        }
    }

    /** Their checksums, the longest first. */
    public List<String> of(Inbox.Copy file) {
        SortedSet<Long> sizes = new TreeSet<>(sizesForAll.headSet(file.bytes()));
        sizes.addAll(requireNonNull(sizesWithItsHead.get(file.local())).headSet(file.bytes()));
        Deque<String> found = new ArrayDeque<>();
        MessageDigest sha = Digest.sha256();
        byte[] buffer = new byte[1 << 16];
        try (InputStream in = new BufferedInputStream(Files.newInputStream(file.local()), buffer.length)) {
            long at = 0;
            for (long size : sizes) {
                for (int count;
                        at < size && (count = in.read(buffer, 0, (int) Math.min(buffer.length, size - at))) > 0;
                        at += count) {
                    sha.update(buffer, 0, count);
                }
                String checksum = HexFormat.of().formatHex(((MessageDigest) sha.clone()).digest());
                if (lineage.has(checksum)
                        || arriving.getOrDefault(size, List.of()).stream()
                                .anyMatch(other -> other.sha256().equals(checksum))) {
                    found.push(checksum);
                }
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        } catch (CloneNotSupportedException e) {
            throw new IllegalStateException(e);
        }
        return List.copyOf(found);
    }
}
