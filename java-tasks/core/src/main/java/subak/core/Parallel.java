package subak.core;

import static java.util.Objects.requireNonNull;

import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.slf4j.MDC;

/** Runs independent pieces of work on a few threads. */
public final class Parallel {
    private Parallel() {}

    /** Starts items in order and gives results in order. After a failure no more start, and the earliest one's is thrown. */
    public static <T, R> List<R> map(int threads, List<T> items, Function<T, R> work) {
        Map<Integer, R> results = new ConcurrentHashMap<>();
        Map<Integer, Throwable> failures = new ConcurrentHashMap<>();
        AtomicInteger next = new AtomicInteger();
        Runnable worker = () -> {
            for (int index; failures.isEmpty() && (index = next.getAndIncrement()) < items.size(); ) {
                try {
                    results.put(index, work.apply(items.get(index)));
                } catch (RuntimeException | Error e) {
                    failures.put(index, e);
                }
            }
        };
        List<CompletableFuture<Void>> others = IntStream.range(1, Math.min(threads, items.size()))
                .mapToObj(i -> start(worker))
                .toList();
        worker.run();
        others.forEach(CompletableFuture::join);
        if (!failures.isEmpty()) {
            throw Failure.of(requireNonNull(failures.get(Collections.min(failures.keySet()))));
        }
        return List.copyOf(new TreeMap<>(results).values());
    }

    public static <T> void forEach(int threads, List<T> items, Consumer<T> work) {
        map(threads, items, item -> {
            work.accept(item);
            return true;
        });
    }

    /** Runs work on a thread of its own. */
    public static CompletableFuture<Void> start(Runnable work) {
        return CompletableFuture.runAsync(work, task -> daemon(task).start());
    }

    /** A thread that logs under the caller's task, and does not keep the process alive. */
    public static Thread daemon(Runnable work) {
        Map<String, String> labels = MDC.getCopyOfContextMap();
        Thread thread = new Thread(() -> {
            MDC.setContextMap(labels == null ? Map.of() : labels);
            work.run();
        });
        thread.setDaemon(true);
        return thread;
    }
}
