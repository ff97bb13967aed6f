package subak.core.notify;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import subak.core.Failure;
import subak.core.Json;
import subak.core.Secrets;
import subak.core.project.Project;
import subak.core.project.Webhook;

/** Tells the project's webhooks what happened. A post that fails is logged, and fails nothing else. */
public record Notifier(Project project, Map<String, String> variables) {
    private static final Logger LOG = LoggerFactory.getLogger(Notifier.class);
    private static final int LONGEST_TEXT = 1000;

    public void failed(String task, String dataset, String dates, Failure failure) {
        failed(
                task + " " + dataset + (dates.isEmpty() ? "" : " for " + dates) + " failed",
                Map.of("task", task, "dataset", dataset, "dates", dates),
                failure);
    }

    /** For a failure that comes before any source or feature set is worked on. */
    public void couldNotStart(Failure failure) {
        failed("a task could not start", Map.of(), failure);
    }

    private void failed(String what, Map<String, Object> subject, Failure failure) {
        Map<String, Object> result = new TreeMap<>(subject);
        result.put("status", failure.exit().status());
        result.put("exit", failure.exit().code());
        result.put("errors", List.of(Map.of("message", failure.getMessage())));
        project.webhooks().stream()
                .filter(webhook -> webhook.on().contains(Webhook.Event.FAILED))
                .forEach(webhook -> post(webhook, Webhook.Event.FAILED, what + ": " + failure.getMessage(), result));
    }

    /** Gives whether the receiver took it. */
    public boolean post(Webhook webhook, Webhook.Event event, String text, Map<String, Object> result) {
        try {
            String url = webhook.url().fillSecret(variables);
            Map<String, Object> body = new LinkedHashMap<>();
            body.put("text", forChat(project.name() + ": " + text));
            body.put("event", event.name().toLowerCase(Locale.ROOT));
            body.put("project", project.name());
            body.putAll(result);
            Poster.post(url, Json.bytes(body));
            return true;
        } catch (Failure failure) {
            LOG.warn(
                    "could not notify the webhook on line {}: {}",
                    webhook.url().place().line(),
                    failure.getMessage());
            return false;
        }
    }

    /** One short line. A zero-width space keeps a value such as {@code <!channel>} or {@code @all} from calling anyone. */
    private static String forChat(String text) {
        String line = Secrets.hide(text).replaceAll("[\\s\\p{Cc}\\p{Zl}\\p{Zp}]+", " ");
        if (line.codePointCount(0, line.length()) > LONGEST_TEXT) {
            line = line.substring(0, line.offsetByCodePoints(0, LONGEST_TEXT)) + "...";
        }
        return line.replaceAll("[<@](?=\\S)|](?=\\()", "$0\u200B");
    }
}
