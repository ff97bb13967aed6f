package subak.core.notify;

import java.net.URI;
import java.net.URISyntaxException;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.TimeUnit;
import subak.core.Failure;

/** Sends JSON over HTTP. A webhook's URL is its password, so no message here holds any part of one. */
final class Poster {
    private static final Duration TIMEOUT = Duration.ofSeconds(10);
    private static final HttpClient CLIENT = HttpClient.newBuilder()
            .version(HttpClient.Version.HTTP_1_1)
            .followRedirects(HttpClient.Redirect.NEVER)
            .build();

    private Poster() {}

    static void post(String url, byte[] json) {
        CompletableFuture<HttpResponse<Void>> reply =
                CLIENT.sendAsync(request(url, json), HttpResponse.BodyHandlers.discarding());
        int status;
        try {
            // A request's own timeout would not cover a body that never ends.
            status = reply.copy()
                    .orTimeout(TIMEOUT.toMillis(), TimeUnit.MILLISECONDS)
                    .join()
                    .statusCode();
        } catch (CompletionException e) {
            reply.cancel(true);
            throw Failure.retry("it did not answer ("
                    + Objects.requireNonNullElse(e.getCause(), e).getClass().getSimpleName() + ")");
        }
        if (status / 100 != 2) {
            throw Failure.retry("it answered with status " + status);
        }
    }

    private static HttpRequest request(String url, byte[] json) {
        try {
            return HttpRequest.newBuilder(new URI(url.strip()))
                    .header("Content-Type", "application/json")
                    .POST(HttpRequest.BodyPublishers.ofByteArray(json))
                    .build();
        } catch (URISyntaxException | IllegalArgumentException e) {
            throw Failure.usage("its url is no http or https address");
        }
    }
}
