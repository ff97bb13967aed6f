package subak.core.project;

import java.util.Set;
import subak.core.Digest;

/** Where to post, and about what. */
public record Webhook(Template url, Set<Event> on) {
    /** Enough to tell a project's webhooks apart, and far too little to find a URL by. */
    private static final int ID_DIGITS = 8;

    /** Its name in the lake's record of what it has been told. */
    public String id() {
        return Digest.of(url.text(), on).substring(0, ID_DIGITS);
    }

    public enum Event {
        PUBLISHED,
        RESTATED,
        FAILED,
        STALE
    }
}
