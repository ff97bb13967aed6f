package subak.core.task;

import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import subak.core.Exit;
import subak.core.Failure;
import subak.core.Json;
import subak.core.Secrets;
import subak.core.Words;

/** What a command has to say at its end: lines for people, fields for {@code --json}, and its failures. */
public final class Report {
    private final Map<String, Object> fields = new LinkedHashMap<>();
    private final Map<String, List<Object>> lists = new LinkedHashMap<>();
    private final List<String> lines = new ArrayList<>();
    private final List<Failure> failures = new ArrayList<>();

    public synchronized void say(String line) {
        lines.add(line);
    }

    public synchronized void put(String field, Object value) {
        fields.put(field, value);
    }

    /** Adds to a list in the JSON result. The list is there even if it stays empty. */
    public synchronized void add(String list, Collection<?> items) {
        lists.computeIfAbsent(list, name -> new ArrayList<>()).addAll(items);
    }

    public synchronized void fail(Failure failure) {
        if (failures.stream().noneMatch(known -> known.getMessage().equals(failure.getMessage()))) {
            failures.add(failure);
        }
    }

    public synchronized List<Failure> failures() {
        return List.copyOf(failures);
    }

    public synchronized boolean isSilent() {
        return lines.isEmpty() && failures.isEmpty();
    }

    /** The most serious of its failures. */
    public synchronized Exit exit() {
        return failures.stream()
                .map(Failure::exit)
                .max(Comparator.naturalOrder())
                .orElse(Exit.OK);
    }

    public synchronized Map<String, Object> json() {
        Map<String, Object> json = new LinkedHashMap<>();
        json.put("status", exit().status());
        json.put("exit", exit().code());
        json.putAll(fields);
        json.putAll(lists);
        json.put(
                "errors",
                failures.stream()
                        .map(failure -> Map.of("message", failure.getMessage()))
                        .toList());
        return json;
    }

    /** The JSON result comes last, because a container's two streams are read as one. */
    synchronized int print(Environment environment, boolean asJson) {
        if (!asJson) {
            lines.forEach(environment.out()::println);
            environment.out().flush();
        }
        failures.forEach(failure -> print(failure, environment.err()));
        if (asJson) {
            Json.write(json(), environment.out());
            environment.out().println();
        }
        try {
            environment.out().isStillRead();
        } catch (Failure lost) {
            if (failures.isEmpty()) {
                fail(lost);
                print(lost, environment.err());
            }
        }
        return exit().code();
    }

    private static void print(Failure failure, PrintWriter err) {
        err.println("error: " + Words.visibleLines(failure.getMessage()));
        if (failure.exit() == Exit.BUG && failure.getCause() != null) {
            StringWriter trace = new StringWriter();
            failure.getCause().printStackTrace(new PrintWriter(trace));
            err.print(Secrets.hide(trace.toString()));
        }
        err.flush();
    }
}
