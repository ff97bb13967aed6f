package subak.core.store;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.FileChannel;
import java.nio.file.AccessDeniedException;
import java.nio.file.DirectoryIteratorException;
import java.nio.file.DirectoryStream;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.NotDirectoryException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import subak.core.Io;

/** A lake in a folder. Files appear by hard link or rename, so none is ever seen half written. */
public final class FolderStore implements Store {
    private static final int LINK_ATTEMPTS = 5;

    private final Path root;
    private final Set<Path> syncedFolders = ConcurrentHashMap.newKeySet();

    public FolderStore(Path root) {
        this.root = root.toAbsolutePath();
    }

    @Override
    public Optional<byte[]> read(String path) {
        return Io.ifPresent(() -> Files.readAllBytes(root.resolve(path)));
    }

    @Override
    public byte[] read(String path, long offset, int length) {
        return Io.read(root.resolve(path), offset, length);
    }

    @Override
    public Optional<Entry> stat(String path) {
        return Io.ifPresent(() -> entry(path, Files.readAttributes(root.resolve(path), BasicFileAttributes.class)));
    }

    @Override
    public List<Entry> list(String folder, String after) {
        List<Entry> entries = new ArrayList<>();
        Io.run(() -> collect(folder, after, entries));
        entries.sort(Comparator.comparing(Entry::path));
        return entries;
    }

    @Override
    public boolean create(String path, byte[] bytes) {
        Path target = root.resolve(path);
        Path draft = draft();
        try {
            Io.run(() -> seal(Files.write(draft, bytes)));
            Path folder = Io.get(() -> folderOf(target));
            try {
                // A rename would overwrite a rival's file; a link fails instead.
                Files.createLink(target, draft);
            } catch (FileAlreadyExistsException taken) {
                return false;
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            } finally {
                // Whoever made the file, the caller may now build on it.
                Io.run(() -> sync(folder));
            }
            return true;
        } finally {
            Io.discard(draft);
        }
    }

    @Override
    public void replace(String path, byte[] bytes) {
        Path target = root.resolve(path);
        Path draft = draft();
        try {
            Io.run(() -> {
                Files.write(draft, bytes);
                Files.createDirectories(target.getParent());
                Files.move(draft, target, StandardCopyOption.ATOMIC_MOVE);
            });
        } finally {
            Io.discard(draft);
        }
    }

    @Override
    public void upload(String path, Path local) {
        Path target = root.resolve(path);
        Io.run(() -> {
            Path folder = folderOf(target);
            seal(Files.move(local, target));
            sync(folder);
        });
    }

    @Override
    public void link(String from, String to) {
        Path source = root.resolve(from);
        Path target = root.resolve(to);
        if (Io.ifPresent(() -> Files.isSameFile(source, target)).orElse(false)) {
            // Whoever linked it may have been killed before making that durable.
            Io.ifPresent(() -> sync(folderOf(target)));
        } else {
            Io.run(() -> swapIn(source, target));
        }
    }

    @Override
    public void delete(String path) {
        Path target = root.resolve(path);
        Path folder = requireNonNull(target.getParent());
        Io.run(() -> Files.deleteIfExists(target));
        Io.ifPresent(() -> sync(requireNonNull(target.getParent())));
        // An empty Hive folder would still show as a partition. Those under _subak stay, as an upload may be on its
        // way.
        while (!path.startsWith("_subak/")
                && String.valueOf(folder.getFileName()).contains("=")
                && !folder.equals(root)
                && folder.toFile().delete()) {
            folder = requireNonNull(folder.getParent());
        }
    }

    @Override
    public void settle(String folder) {
        Io.ifPresent(() -> sync(root.resolve(folder)));
    }

    @Override
    public Path local(String path) {
        return root.resolve(path);
    }

    @Override
    public String location(String path) {
        return root.resolve(path).toString();
    }

    @Override
    public Path scratch() {
        return root.resolve("_subak/tmp");
    }

    @Override
    public Path cache() {
        return root.resolve("_subak/cache");
    }

    private static void linkOrCopy(Path source, Path draft) throws IOException {
        try {
            Files.createLink(draft, source);
        } catch (FileSystemException refused) {
            // Linux lets nobody link to another user's read-only file.
            seal(Files.copy(source, draft));
        }
    }

    private void swapIn(Path source, Path target) throws IOException {
        for (int attempt = 1; ; attempt++) {
            Path draft = draft();
            try {
                linkOrCopy(source, draft);
                Path folder = folderOf(target);
                Files.move(draft, target, StandardCopyOption.ATOMIC_MOVE);
                sync(folder);
                return;
            } catch (NoSuchFileException | FileAlreadyExistsException emptiedByRival) {
                if (attempt == LINK_ATTEMPTS) {
                    throw emptiedByRival;
                }
            } finally {
                Io.discard(draft);
            }
        }
    }

    /** Looks only at names that can lead past {@code after}, so that a long history costs little. */
    private void collect(String folder, String after, List<Entry> entries) throws IOException {
        try (DirectoryStream<Path> children = Files.newDirectoryStream(root.resolve(folder))) {
            for (Path child : children) {
                String path = (folder.isEmpty() ? "" : folder + "/") + child.getFileName();
                if ((path + "/").compareTo(after) < 0 && !after.startsWith(path + "/")) {
                    continue;
                }
                Optional<BasicFileAttributes> attributes = Io.ifPresent(
                        () -> Files.readAttributes(child, BasicFileAttributes.class, LinkOption.NOFOLLOW_LINKS));
                if (attributes.filter(BasicFileAttributes::isDirectory).isPresent()) {
                    collect(path, after, entries);
                } else if (attributes.isPresent() && path.compareTo(after) > 0) {
                    entries.add(entry(path, attributes.get()));
                }
            }
        } catch (NoSuchFileException | NotDirectoryException noFolder) {
            return;
        } catch (DirectoryIteratorException e) {
            throw e.getCause();
        }
    }

    private Path draft() {
        return Io.get(() -> Files.createDirectories(scratch())).resolve(UUID.randomUUID() + ".tmp");
    }

    /** The file's folder, with its own name made durable, whether this process or a killed one created it. */
    private Path folderOf(Path file) throws IOException {
        Path folder = requireNonNull(file.getParent());
        if (!Files.isDirectory(folder) || !syncedFolders.contains(folder)) {
            Path above = folder.equals(root) ? root.getParent() : folderOf(folder);
            Files.createDirectories(folder);
            if (above != null && Files.isReadable(above)) {
                sync(above);
            }
            syncedFolders.add(folder);
        }
        return folder;
    }

    private static void seal(Path file) throws IOException {
        if (!file.toFile().setReadOnly()) {
            throw new AccessDeniedException(file.toString());
        }
        sync(file);
    }

    private static Path sync(Path path) throws IOException {
        try (FileChannel channel = FileChannel.open(path, StandardOpenOption.READ)) {
            channel.force(true);
        }
        return path;
    }

    private static Entry entry(String path, BasicFileAttributes attributes) {
        return new Entry(path, attributes.size(), attributes.lastModifiedTime().toInstant());
    }
}
