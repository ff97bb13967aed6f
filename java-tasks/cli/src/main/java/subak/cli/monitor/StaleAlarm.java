package subak.cli.monitor;

import static java.util.stream.Collectors.joining;

import java.io.UncheckedIOException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import subak.core.Failure;
import subak.core.Json;
import subak.core.lake.Layout;
import subak.core.lake.RunLog;
import subak.core.project.Webhook;
import subak.core.task.Context;

/** Posts {@code stale} when a problem begins or gets worse, and once a day while it lasts, however often status runs. */
record StaleAlarm(Context context, Health health) {
    private static final Logger LOG = LoggerFactory.getLogger(StaleAlarm.class);
    private static final Duration REMIND_AFTER = Duration.ofDays(1);

    /** What a webhook last took, less what has been mended since. */
    record Told(Instant at, List<String> problems) {}

    void sound() {
        for (Webhook webhook : context.project().webhooks()) {
            if (webhook.on().contains(Webhook.Event.STALE)) {
                tell(webhook);
            }
        }
    }

    private void tell(Webhook webhook) {
        String path = Layout.ANNOUNCED + "/_stale/" + webhook.id() + ".json";
        Told told = context.lake()
                .store()
                .read(path)
                .flatMap(bytes -> Json.parse(bytes, Told.class))
                .orElse(new Told(Instant.EPOCH, List.of()));
        List<Problem> news = health.problems().stream().filter(this::isNews).toList();
        List<String> keys = news.stream().map(StaleAlarm::key).toList();
        boolean due = !keys.isEmpty()
                && !(told.problems().containsAll(keys)
                        && context.now().isBefore(told.at().plus(REMIND_AFTER)));
        String text = news.stream()
                .map(problem -> problem.dataset() + ": " + problem.message())
                .collect(joining(". "));
        Told now = due
                        && context.notifier()
                                .post(
                                        webhook,
                                        Webhook.Event.STALE,
                                        text,
                                        context.report().json())
                ? new Told(context.now(), keys)
                : new Told(
                        told.at(), told.problems().stream().filter(this::lasts).toList());
        if (!now.equals(told)) {
            remember(path, now);
        }
    }

    /** Snapshots are stale for a moment during every run that restates them. */
    private boolean isNews(Problem problem) {
        return problem.kind().equals("freshness")
                || (problem.kind().equals("stale")
                        && health.runs().stream().noneMatch(run -> run.status().equals(RunLog.RUNNING)));
    }

    private boolean lasts(String key) {
        return health.problems().stream().map(StaleAlarm::key).anyMatch(key::equals);
    }

    /** Status also works on a lake that it can only read. */
    private void remember(String path, Told told) {
        try {
            context.lake().store().replace(path, Json.bytes(told));
        } catch (Failure | UncheckedIOException e) {
            LOG.warn(
                    "could not record what a webhook was told, so it may be told again: {}",
                    Failure.of(e).getMessage());
        }
    }

    private static String key(Problem problem) {
        return problem.dataset() + " " + problem.kind() + " " + problem.level();
    }
}
