package subak.cli.lake;

import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Clock;
import java.time.Duration;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import subak.cli.TestProject;
import subak.core.Digest;
import subak.core.Io;
import subak.core.lake.Lake;
import subak.core.lake.Layout;
import subak.core.lake.Manifest;
import subak.core.store.FolderStore;
import subak.core.store.Store;

/** A small project whose late delivery corrects one order, adds one, and empties a day. It runs on the real clock. */
final class Shop {
    static final String HEADER = "id,customer,placed,total\n";
    static final String FIRST = HEADER + "1,ana,2020-03-01,10\n2,budi,2020-03-02,20\n3,ana,2020-03-03,30\n";
    static final String LATE = HEADER + "1,ana,2020-03-01,11\n2,budi,2020-03-03,20\n4,citra,2020-03-04,40\n";
    static final String PROJECT = """
            name: shop
            lake: ${LAKE:-lake}
            sources:
              orders:
                files: ${INBOX:-inbox}/*.csv
                columns: {id: string, customer: string, placed: date, total: int}
                key: id
                time: placed
            feature_sets:
              customer:
                source: orders
                entity: customer
                features:
                  spend: {agg: sum, of: total, windows: 2d}
                checks: [{min: 0, column: spend_2d}]
            """;

    private Shop() {}

    /** With its first delivery waiting in the inbox. */
    static TestProject in(Path folder) {
        return open(folder).write("subak.yml", PROJECT).write("inbox/1.csv", FIRST);
    }

    static TestProject open(Path folder) {
        TestProject project = new TestProject(folder);
        project.clock = Clock.systemUTC();
        project.variables.put("TMPDIR", folder.resolve("tmp").toString());
        return project;
    }

    static TestProject onS3(TestProject project) {
        Seaweed.host(project);
        project.variables.put("LAKE", project.lake);
        return project;
    }

    /** After both deliveries have been published. */
    static TestProject restated(Path folder) {
        TestProject project = in(folder);
        project.succeed("run");
        project.write("inbox/2.csv", LATE).succeed("run");
        return project;
    }

    static TestProject daysLater(int days, TestProject project) {
        project.clock = Clock.offset(project.clock, Duration.ofDays(days));
        return project;
    }

    static Manifest head(TestProject project) {
        try (Store store = project.store()) {
            return new Lake(store, project.clock).head();
        }
    }

    /** The checksum of each file under some folders of the lake, by path. */
    static Map<String, String> checksums(TestProject project, String... folders) {
        Map<String, String> checksums = new TreeMap<>();
        try (Store store = project.store()) {
            Stream.of(folders)
                    .flatMap(folder -> store.list(folder).stream())
                    .forEach(entry -> checksums.put(
                            entry.path(),
                            Digest.ofBytes(store.read(entry.path()).orElseThrow())));
        }
        return checksums;
    }

    static Map<String, String> view(TestProject project) {
        return checksums(project, Layout.EVENTS, Layout.FEATURES);
    }

    static void copy(Path from, Path to) {
        for (Store.Entry entry : new FolderStore(from).list("")) {
            Path copy = to.resolve(entry.path());
            Io.run(() -> {
                Files.createDirectories(copy.getParent());
                Files.copy(from.resolve(entry.path()), copy, StandardCopyOption.COPY_ATTRIBUTES);
            });
        }
    }
}
