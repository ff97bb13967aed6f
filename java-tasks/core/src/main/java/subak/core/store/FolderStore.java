package subak.core.store;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.FileChannel;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystemException;
import java.nio.file.FileVisitResult;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.SimpleFileVisitor;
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
        Io.run(() -> Files.walkFileTree(root.resolve(folder), new SimpleFileVisitor<>() {
            @Override
            public FileVisitResult visitFile(Path file, BasicFileAttributes attributes) {
                String path = root.relativize(file).toString();
                if (path.compareTo(after) > 0) {
                    entries.add(entry(path, attributes));
                }
                return FileVisitResult.CONTINUE;
            }

            @Override
            public FileVisitResult visitFileFailed(Path file, IOException error) throws IOException {
                return error instanceof NoSuchFileException
                        ? FileVisitResult.CONTINUE
                        : super.visitFileFailed(file, error);
            }
        }));
        entries.sort(Comparator.comparing(Entry::path));
        return entries;
    }

    @Override
    public boolean create(String path, byte[] bytes) {
        Path target = root.resolve(path);
        Path draft = draft();
        try {
            Io.run(() -> seal(Files.write(draft, bytes)));
            Path folder = folderOf(target);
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
        Path folder = folderOf(target);
        Io.run(() -> {
            seal(Files.move(local, target));
            sync(folder);
        });
    }

    @Override
    public void link(String from, String to) {
        Path source = root.resolve(from);
        Path target = root.resolve(to);
        if (Io.ifPresent(() -> Files.isSameFile(source, target)).orElse(false)) {
            return;
        }
        Path draft = draft();
        try {
            Io.run(() -> {
                linkOrCopy(source, draft);
                swapIn(draft, target);
            });
        } finally {
            Io.discard(draft);
        }
    }

    @Override
    public void delete(String path) {
        Path target = root.resolve(path);
        if (Io.get(() -> Files.deleteIfExists(target))) {
            Path folder = requireNonNull(target.getParent());
            Io.ifPresent(() -> sync(requireNonNull(target.getParent())));
            // An empty Hive folder would still show as a partition.
            while (String.valueOf(folder.getFileName()).contains("=")
                    && !folder.equals(root)
                    && folder.toFile().delete()) {
                folder = requireNonNull(folder.getParent());
            }
        }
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

    private void swapIn(Path draft, Path target) throws IOException {
        for (int attempt = 1; ; attempt++) {
            try {
                Path folder = folderOf(target);
                Files.move(draft, target, StandardCopyOption.ATOMIC_MOVE);
                sync(folder);
                return;
            } catch (NoSuchFileException emptiedByRival) {
                if (attempt == LINK_ATTEMPTS) {
                    throw emptiedByRival;
                }
            }
        }
    }

    private Path draft() {
        return Io.get(() -> Files.createDirectories(scratch())).resolve(UUID.randomUUID() + ".tmp");
    }

    /** The file's folder, with its own name made durable, whether this process or a killed one created it. */
    private Path folderOf(Path file) {
        Path folder = requireNonNull(file.getParent());
        if (!Files.isDirectory(folder) || !syncedFolders.contains(folder)) {
            Io.run(() -> {
                Path above = folder.equals(root) ? root.getParent() : folderOf(folder);
                Files.createDirectories(folder);
                if (above != null && Files.isReadable(above)) {
                    sync(above);
                }
            });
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
