package subak.cli.lake;

import dev.failsafe.Failsafe;
import dev.failsafe.RetryPolicy;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import software.amazon.awssdk.auth.credentials.AwsBasicCredentials;
import software.amazon.awssdk.auth.credentials.StaticCredentialsProvider;
import software.amazon.awssdk.core.sync.RequestBody;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.services.s3.S3Client;
import subak.cli.TestProject;
import subak.core.Io;

/** One SeaweedFS on loopback for all tests. It starts on first use and ends with the JVM. */
public final class Seaweed {
    static final String SECRET = "a-secret-for-loopback";
    private static final String KEY = "loopback-key";
    private static final String BUCKET = "lakes";
    private static final Path FOLDER = Io.get(() -> Files.createTempDirectory("seaweed"));
    static final int PORT = Io.get(Seaweed::start);

    private Seaweed() {}

    /** Gives a project a new lake here, and what it needs to reach it. */
    public static TestProject host(TestProject project) {
        project.lake = newLocation();
        project.variables.putAll(variables());
        return project;
    }

    /** A prefix that no other test uses. */
    public static String newLocation() {
        return "s3://" + BUCKET + "/" + UUID.randomUUID();
    }

    /** The environment of a worker with an empty cache of its own. */
    public static Map<String, String> variables() {
        return new HashMap<>(Map.of(
                "AWS_ACCESS_KEY_ID",
                KEY,
                "AWS_SECRET_ACCESS_KEY",
                SECRET,
                "AWS_REGION",
                "us-east-1",
                "AWS_ENDPOINT_URL",
                "http://127.0.0.1:" + PORT,
                "SUBAK_CACHE_DIR",
                FOLDER.resolve("cache-" + UUID.randomUUID()).toString()));
    }

    private static int start() throws IOException {
        Path log = FOLDER.resolve("weed.log");
        List<String> command = new ArrayList<>(List.of(
                "weed",
                "server",
                "-s3",
                "-ip=127.0.0.1",
                "-ip.bind=127.0.0.1",
                "-master.telemetry=false",
                "-master.peers=none",
                "-dir=" + FOLDER,
                "-s3.port.iceberg=0",
                "-volume.max=40",
                "-master.volumeSizeLimitMB=512",
                "-filer.localSocket=" + FOLDER.resolve("filer.sock"),
                "-s3.localSocket=" + FOLDER.resolve("s3.sock")));
        List<Path> leftBehind = new ArrayList<>(List.of(FOLDER));
        List<ServerSocket> reserved = new ArrayList<>();
        for (String part : List.of("s3", "master", "volume", "filer")) {
            for (String option : List.of(".port=", ".port.grpc=")) {
                reserved.add(new ServerSocket(0, 1, InetAddress.getLoopbackAddress()));
                int port = reserved.get(reserved.size() - 1).getLocalPort();
                command.add("-" + part + option + port);
                leftBehind.add(Path.of("/tmp/seaweedfs-" + part + "-grpc-" + port + ".sock"));
            }
        }
        for (ServerSocket socket : reserved) {
            socket.close();
        }
        ProcessBuilder builder = new ProcessBuilder(command)
                .directory(FOLDER.toFile())
                .redirectErrorStream(true)
                .redirectOutput(log.toFile());
        builder.environment().putAll(Map.of("AWS_ACCESS_KEY_ID", KEY, "AWS_SECRET_ACCESS_KEY", SECRET));
        Process server = builder.start();
        Runtime.getRuntime().addShutdownHook(new Thread(() -> {
            server.destroyForcibly().onExit().join();
            leftBehind.forEach(Io::discard);
        }));
        int port = reserved.get(0).getLocalPort();
        try (S3Client client = S3Client.builder()
                .endpointOverride(URI.create("http://127.0.0.1:" + port))
                .forcePathStyle(true)
                .region(Region.US_EAST_1)
                .credentialsProvider(StaticCredentialsProvider.create(AwsBasicCredentials.create(KEY, SECRET)))
                .build()) {
            Failsafe.with(RetryPolicy.builder()
                            .abortIf((result, error) -> !server.isAlive())
                            .withMaxAttempts(-1)
                            .withDelay(Duration.ofMillis(200))
                            .withMaxDuration(Duration.ofMinutes(2))
                            .build())
                    .run(() -> {
                        if (client.listBuckets().buckets().isEmpty()) {
                            client.createBucket(create -> create.bucket(BUCKET));
                        }
                        client.putObject(put -> put.bucket(BUCKET).key("ready"), RequestBody.fromString("yes"));
                    });
        } catch (RuntimeException e) {
            throw new AssertionError("SeaweedFS did not start:\n" + Files.readString(log), e);
        }
        return port;
    }
}
