package subak.s3;

import java.net.URI;
import java.net.URISyntaxException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import javax.xml.stream.XMLStreamException;
import software.amazon.awssdk.auth.credentials.AwsBasicCredentials;
import software.amazon.awssdk.auth.credentials.AwsCredentialsProvider;
import software.amazon.awssdk.auth.credentials.AwsSessionCredentials;
import software.amazon.awssdk.auth.credentials.DefaultCredentialsProvider;
import software.amazon.awssdk.auth.credentials.StaticCredentialsProvider;
import software.amazon.awssdk.awscore.retry.AwsRetryStrategy;
import software.amazon.awssdk.core.checksums.RequestChecksumCalculation;
import software.amazon.awssdk.core.checksums.ResponseChecksumValidation;
import software.amazon.awssdk.core.exception.SdkClientException;
import software.amazon.awssdk.http.urlconnection.UrlConnectionHttpClient;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.regions.providers.AwsProfileRegionProvider;
import software.amazon.awssdk.regions.providers.AwsRegionProvider;
import software.amazon.awssdk.regions.providers.DefaultAwsRegionProviderChain;
import software.amazon.awssdk.retries.api.RetryStrategy;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.S3ClientBuilder;
import subak.core.Failure;
import subak.core.Secrets;
import subak.core.task.Resources;

/** What the environment says about S3. Where it is silent, the SDK's own chains decide. */
record Settings(Map<String, String> variables) {
    private static final int ATTEMPTS = 6;

    S3Client client() {
        S3ClientBuilder client = S3Client.builder()
                .httpClientBuilder(UrlConnectionHttpClient.builder()
                        .connectionTimeout(Duration.ofSeconds(5))
                        .socketTimeout(Duration.ofSeconds(60)))
                .credentialsProvider(credentials())
                .region(region())
                // Many stores other than Amazon's understand neither trailing checksums nor chunked bodies.
                .requestChecksumCalculation(RequestChecksumCalculation.WHEN_REQUIRED)
                .responseChecksumValidation(ResponseChecksumValidation.WHEN_REQUIRED)
                .serviceConfiguration(service -> service.chunkedEncodingEnabled(false))
                .overrideConfiguration(override -> override.retryStrategy(retries()));
        return endpoint()
                .map(url -> client.endpointOverride(url).forcePathStyle(true))
                .orElseGet(() -> client.crossRegionAccessEnabled(true))
                .build();
    }

    /** How messages name the server. */
    String server() {
        return endpoint().map(URI::getAuthority).orElse("S3");
    }

    Path cacheFolder() {
        return first("SUBAK_CACHE_DIR")
                .map(Path::of)
                .or(() -> first("XDG_CACHE_HOME").map(caches -> Path.of(caches, "subak", "s3")))
                .orElseGet(() -> Path.of(first("HOME").orElse(System.getProperty("user.home")), ".cache/subak/s3"))
                .toAbsolutePath();
    }

    long cacheBytes() {
        return Resources.bytes("SUBAK_CACHE_SIZE", first("SUBAK_CACHE_SIZE").orElse("10g"));
    }

    private AwsCredentialsProvider credentials() {
        Optional<String> key = first("AWS_ACCESS_KEY_ID");
        Optional<String> secret = first("AWS_SECRET_ACCESS_KEY").map(Secrets::remember);
        Optional<String> token = first("AWS_SESSION_TOKEN").map(Secrets::remember);
        if (key.isEmpty() || secret.isEmpty()) {
            return DefaultCredentialsProvider.builder().build();
        }
        return StaticCredentialsProvider.create(
                token.isPresent()
                        ? AwsSessionCredentials.create(key.get(), secret.get(), token.get())
                        : AwsBasicCredentials.create(key.get(), secret.get()));
    }

    private Region region() {
        Optional<String> named = first("AWS_REGION", "AWS_DEFAULT_REGION");
        if (named.isPresent()) {
            return Region.of(named.get());
        }
        // Another maker's server is not in the region of the machine that calls it.
        AwsRegionProvider chain =
                endpoint().isPresent() ? new AwsProfileRegionProvider() : new DefaultAwsRegionProviderChain();
        try {
            return chain.getRegion();
        } catch (SdkClientException unstated) {
            return Region.US_EAST_1;
        }
    }

    private RetryStrategy retries() {
        String attempts = first("AWS_MAX_ATTEMPTS").orElse(Integer.toString(ATTEMPTS));
        if (!attempts.matches("[1-9]\\d{0,3}")) {
            throw Failure.usage("AWS_MAX_ATTEMPTS needs a number from 1 up; found '" + attempts + "'");
        }
        return AwsRetryStrategy.standardRetryStrategy().toBuilder()
                .maxAttempts(Integer.parseInt(attempts))
                .circuitBreakerEnabled(false)
                // Two conditional writes met, and neither has won yet.
                .retryOnException(error -> Bucket.status(error) == Bucket.CONFLICT)
                // A listing was cut short, which the JDK's client takes for its end.
                .retryOnExceptionOrCauseInstanceOf(XMLStreamException.class)
                .build();
    }

    private Optional<URI> endpoint() {
        return first("AWS_ENDPOINT_URL_S3", "AWS_ENDPOINT_URL").map(text -> {
            try {
                URI url = new URI(text);
                if (text.matches("https?://[^@]+") && url.getHost() != null) {
                    return url;
                }
            } catch (URISyntaxException e) {
                throw notAnEndpoint();
            }
            throw notAnEndpoint();
        });
    }

    private static Failure notAnEndpoint() {
        return Failure.usage("AWS_ENDPOINT_URL needs an address such as https://host:9000, with no user or password");
    }

    private Optional<String> first(String... names) {
        return Stream.of(names)
                .map(name -> variables.getOrDefault(name, "").strip())
                .filter(value -> !value.isEmpty())
                .findFirst();
    }
}
