package subak.extract.pull;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.failsafe.Failsafe;
import dev.failsafe.FailsafeException;
import dev.failsafe.RetryPolicy;
import java.io.IOException;
import java.io.InputStream;
import java.net.HttpURLConnection;
import java.net.URI;
import java.time.Duration;
import java.time.Instant;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeParseException;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.zip.GZIPInputStream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import subak.core.Failure;
import subak.core.Secrets;
import subak.core.project.Origin;
import subak.core.project.Place;

/** Gets pages, and tries again after what may pass. A URL can hold a credential, so no message here shows one. */
final class Requests {
    private static final Logger LOG = LoggerFactory.getLogger(Requests.class);
    private static final int TRIES = 5;
    private static final int MOST_REDIRECTS = 5;
    private static final int CONNECT_MILLIS = 30_000;
    private static final int SILENCE_MILLIS = 120_000;
    private static final Duration FIRST_WAIT = Duration.ofMillis(500);
    /** A longer wait is better spent outside the task. */
    private static final Duration LONGEST_WAIT = Duration.ofMinutes(2);

    record Reply(URI address, boolean empty, List<String> links, InputStream body) {}

    /** An IOException means that the reply broke off. */
    interface Reading<T> {
        T read(Reply reply) throws IOException;
    }

    private static final class Outage extends IOException {
        final @Nullable Duration retryAfter;

        Outage(int status, @Nullable Duration retryAfter) {
            super("it answered with status " + status
                    + (retryAfter == null ? "" : ", asking to wait " + retryAfter.toSeconds() + " s"));
            this.retryAfter = retryAfter;
        }
    }

    private final Place place;
    private final Map<String, String> headers = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    private final List<String> secrets;

    Requests(Origin.Http http, Address address, Map<String, String> variables) {
        place = http.url().place();
        secrets = new ArrayList<>(address.secrets());
        headers.putAll(Map.of("Accept", "application/json", "Accept-Encoding", "gzip", "User-Agent", "subak"));
        if (address.user() != null) {
            String login = address.user() + ":" + Objects.toString(address.password(), "");
            headers.put("Authorization", "Basic " + Base64.getEncoder().encodeToString(login.getBytes(UTF_8)));
        }
        http.headers().forEach((name, template) -> {
            String value = template.fillSecret(variables).strip();
            if (!name.matches("[\\w!#$%&'*+.^`|~-]+") || value.chars().anyMatch(Character::isISOControl)) {
                throw template.place().error("the header " + name + " has a character that no header may have");
            }
            headers.put(name, value);
        });
        headers.forEach((name, value) -> {
            if (Address.namesSecret(name)) {
                secrets.add(Secrets.remember(value.substring(value.lastIndexOf(' ') + 1)));
            }
        });
    }

    /** The credentials that requests carry. */
    List<String> secrets() {
        return secrets;
    }

    <T> T get(URI address, String page, Reading<T> reading) {
        RetryPolicy<T> policy = RetryPolicy.<T>builder()
                .handle(IOException.class)
                .abortOn((Throwable error) -> pause(error, 1).compareTo(LONGEST_WAIT) > 0)
                .withMaxAttempts(TRIES)
                .withDelayFn(tried -> pause(tried.getLastException(), tried.getAttemptCount()))
                .onRetryScheduled(event -> LOG.warn("{}: {}; trying again", page, reason(event.getLastException())))
                .build();
        try {
            return Failsafe.with(policy).get(() -> once(address, page, reading));
        } catch (FailsafeException e) {
            throw Failure.retry(page + " is not available: " + reason(requireNonNull(e.getCause())));
        }
    }

    private <T> T once(URI first, String page, Reading<T> reading) throws IOException {
        URI address = first;
        for (int redirect = 0; redirect <= MOST_REDIRECTS; redirect++) {
            HttpURLConnection request = (HttpURLConnection) address.toURL().openConnection();
            request.setInstanceFollowRedirects(false);
            request.setConnectTimeout(CONNECT_MILLIS);
            request.setReadTimeout(SILENCE_MILLIS);
            headers.forEach(request::setRequestProperty);
            int status = request.getResponseCode();
            if (status / 100 == 2) {
                try (InputStream body = body(request)) {
                    return reading.read(
                            new Reply(address, status == HttpURLConnection.HTTP_NO_CONTENT, links(request), body));
                }
            }
            String location = request.getHeaderField("Location");
            Duration retryAfter = retryAfter(request.getHeaderField("Retry-After"));
            request.disconnect();
            if (status == 408 || status == 429 || status >= 500 || (status >= 400 && retryAfter != null)) {
                throw new Outage(status, retryAfter);
            }
            if (status / 100 != 3 || location == null) {
                throw place.error(page + " was answered with status " + status + "; check "
                        + (status == 401 || status == 403 ? "the credentials in url and headers" : "url and next"));
            }
            address = Links.follow(address, location, page);
        }
        throw place.error(page + " is redirected more than " + MOST_REDIRECTS + " times; check url");
    }

    private static InputStream body(HttpURLConnection request) throws IOException {

        return "gzip".equalsIgnoreCase(request.getContentEncoding())
                ? new GZIPInputStream(request.getInputStream())
                : request.getInputStream();
    }

    private static List<String> links(HttpURLConnection request) {
        return request.getHeaderFields().entrySet().stream()
                .filter(header -> "Link".equalsIgnoreCase(header.getKey()))
                .flatMap(header -> header.getValue().stream())
                .toList();
    }

    private static @Nullable Duration retryAfter(@Nullable String header) {
        if (header == null) {
            return null;
        }
        try {
            Duration wait = header.matches("\\d{1,9}")
                    ? Duration.ofSeconds(Long.parseLong(header))
                    : Duration.between(
                            Instant.now(), ZonedDateTime.parse(header, DateTimeFormatter.RFC_1123_DATE_TIME));
            return wait.isNegative() ? Duration.ZERO : wait;
        } catch (DateTimeParseException unreadable) {
            return null;
        }
    }

    private static Duration pause(@Nullable Throwable error, int tries) {
        return error instanceof Outage outage && outage.retryAfter != null
                ? outage.retryAfter
                : FIRST_WAIT.multipliedBy(1L << (tries - 1));
    }

    private static String reason(Throwable error) {
        return error instanceof Outage
                ? String.valueOf(error.getMessage())
                : "it did not answer, or broke off (" + error.getClass().getSimpleName() + ")";
    }
}
