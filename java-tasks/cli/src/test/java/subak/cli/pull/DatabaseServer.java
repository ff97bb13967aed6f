package subak.cli.pull;

import dev.failsafe.Failsafe;
import dev.failsafe.RetryPolicy;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import subak.core.Io;

/** A real database on loopback, in a folder of its own. */
final class DatabaseServer implements AutoCloseable {
    static final String USER = "shopkeeper";
    static final String PASSWORD = "sesame/0pen@99";

    final int port;
    private final String scheme;
    private final Path folder = Files.createTempDirectory("database");
    private final Process process;

    /** Neither server runs as root. */
    DatabaseServer(String scheme) throws IOException {
        this.scheme = scheme;
        try (ServerSocket free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            port = free.getLocalPort();
        }
        Files.setPosixFilePermissions(folder, PosixFilePermissions.fromString("rwxrwxrwx"));
        List<String> command = new ArrayList<>();
        if (System.getProperty("user.name").equals("root")) {
            command.addAll(List.of("setpriv", "--reuid=65534", "--regid=65534", "--clear-groups"));
        }
        command.addAll(List.of("sh", "-ec", scheme.equals("postgresql") ? postgresql() : mariadb()));
        ProcessBuilder builder = new ProcessBuilder(command)
                .directory(folder.toFile())
                .redirectErrorStream(true)
                .redirectOutput(folder.resolve("log").toFile());
        builder.environment().merge("PATH", ":/usr/sbin", String::concat);
        process = builder.start();
        try {
            Failsafe.with(RetryPolicy.builder()
                            .abortIf((result, error) -> !process.isAlive())
                            .withMaxAttempts(-1)
                            .withDelay(Duration.ofMillis(100))
                            .withMaxDuration(Duration.ofMinutes(1))
                            .build())
                    .run(() -> connect().close());
        } catch (RuntimeException e) {
            String log = Files.readString(folder.resolve("log"));
            close();
            throw new AssertionError(scheme + " did not start:\n" + log, e);
        }
    }

    String url() {
        return "jdbc:" + scheme + "://127.0.0.1:" + port + "/postgres" + withoutTls();
    }

    /** MariaDB's driver insists on TLS unless it is told otherwise, and this server has none. */
    String withoutTls() {
        return scheme.equals("mariadb") ? "?sslMode=disable" : "";
    }

    Connection connect() throws SQLException {
        return DriverManager.getConnection(url(), USER, PASSWORD);
    }

    private String postgresql() {
        return """
                echo '%s' >password
                initdb --no-sync --auth=scram-sha-256 --username=%s --pwfile=password --encoding=UTF8 --locale=C data
                exec "$(dirname "$(realpath "$(command -v initdb)")")/postgres" -D data -F -h 127.0.0.1 -p %s -k ''""".formatted(PASSWORD, USER, port);
    }

    private String mariadb() {
        return """
                echo "CREATE DATABASE postgres;" >init.sql
                echo "GRANT ALL ON *.* TO %s@'127.0.0.1' IDENTIFIED BY '%s';" >>init.sql
                set -- --no-defaults --datadir="$PWD/data" --innodb-log-file-size=4M --skip-name-resolve --debug-no-sync
                mariadb-install-db "$@" --skip-test-db
                exec mariadbd "$@" --bind-address=127.0.0.1 --port=%s --socket="$PWD/socket" --init-file="$PWD/init.sql" \\
                    --default-time-zone=+07:00 --character-set-server=utf8mb4""".formatted(USER, PASSWORD, port);
    }

    @Override
    public void close() {
        process.descendants().forEach(ProcessHandle::destroy);
        process.destroy();
        process.onExit().join();
        Io.discard(folder);
    }
}
