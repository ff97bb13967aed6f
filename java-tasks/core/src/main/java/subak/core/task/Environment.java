package subak.core.task;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.time.Clock;
import java.util.Map;
import java.util.function.UnaryOperator;
import subak.core.store.Store;

/**
 * All that a command takes from the world around it, so that tests can stand in for it.
 *
 * @param folder the working folder
 * @param interactive whether a person is watching a terminal
 * @param wrapStore lets a test put faults between a command and its store
 */
public record Environment(
        Path folder,
        Map<String, String> variables,
        Clock clock,
        Stdout out,
        PrintWriter err,
        boolean interactive,
        UnaryOperator<Store> wrapStore) {

    public static Environment system() {
        return new Environment(
                Path.of("").toAbsolutePath(),
                System.getenv(),
                Clock.systemUTC(),
                new Stdout(new FileOutputStream(FileDescriptor.out)),
                new PrintWriter(new FileOutputStream(FileDescriptor.err), false, UTF_8),
                Boolean.getBoolean("subak.terminal"),
                UnaryOperator.identity());
    }
}
