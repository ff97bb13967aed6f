package subak.core.project;

import java.util.Set;

/** Where to post, and about what. */
public record Webhook(Template url, Set<Event> on) {
    public enum Event {
        PUBLISHED,
        RESTATED,
        FAILED,
        STALE
    }
}
