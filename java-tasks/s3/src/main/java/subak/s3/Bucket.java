package subak.s3;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.NoSuchFileException;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import software.amazon.awssdk.core.exception.SdkException;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.model.HeadObjectResponse;
import software.amazon.awssdk.services.s3.model.S3Exception;
import subak.core.Failure;
import subak.core.Secrets;

/**
 * A prefix of a bucket, and the meaning of the errors that requests to it end in.
 *
 * @param prefix empty, or ending in a slash
 */
record Bucket(S3Client client, String name, String prefix, String server) {
    static final int FORBIDDEN = 403;
    static final int NOT_FOUND = 404;
    static final int CONFLICT = 409;
    static final int PRECONDITION_FAILED = 412;
    static final int RANGE_PAST_END = 416;
    static final int NOT_IMPLEMENTED = 501;

    /** The metadata by which a writer knows its own object when a reply was lost. */
    private static final String TAG = "subak-write";

    String key(String path) {
        return prefix + path;
    }

    String location(String path) {
        return "s3://" + name + "/" + key(path);
    }

    /** Makes a request. What the SDK's retries cannot mend is thrown as a folder's error would be. */
    <T> T request(String path, Function<S3Client, T> request) {
        try {
            return request.apply(client);
        } catch (SdkException e) {
            throw explain(path, e);
        }
    }

    /** Like {@link #request}, but empty if the server answers with the given status. */
    <T> Optional<T> unless(int status, String path, Function<S3Client, T> request) {
        try {
            return Optional.of(request.apply(client));
        } catch (SdkException e) {
            if (status(e) == status && !code(e).equals("NoSuchBucket")) {
                return Optional.empty();
            }
            throw explain(path, e);
        }
    }

    Optional<HeadObjectResponse> head(String path) {
        return unless(
                NOT_FOUND, path, s3 -> s3.headObject(head -> head.bucket(name).key(key(path))));
    }

    HeadObjectResponse existing(String path) {
        return head(path).orElseThrow(() -> missing(path));
    }

    static Map<String, String> tagged(String tag) {
        return Map.of(TAG, tag);
    }

    boolean hasTag(String path, String tag) {
        return head(path)
                .filter(object -> tag.equals(object.metadata().get(TAG)))
                .isPresent();
    }

    static int status(Throwable error) {
        return error instanceof S3Exception answer ? answer.statusCode() : 0;
    }

    Failure unconditional() {
        return Failure.usage(server + " does not honour If-None-Match on writes to " + location("")
                + ", so two runs could overwrite each other's commits. Keep the lake on a store that does");
    }

    private UncheckedIOException missing(String path) {
        return new UncheckedIOException(new NoSuchFileException(location(path)));
    }

    private RuntimeException explain(String path, SdkException error) {
        int status = status(error);
        String code = code(error);
        if (code.equals("NoSuchBucket")) {
            return Failure.usage("there is no bucket " + name + " at " + server + "; create it first");
        }
        if (code.equals("NoSuchKey")) {
            return missing(path);
        }
        String reason;
        if (status != 0) {
            reason = (server + " answered " + status + " " + code).strip()
                    + (status == FORBIDDEN ? "; check the credentials, and what they are allowed to do" : "");
        } else if (String.valueOf(error.getMessage()).contains("Unable to load credentials")) {
            reason = "there are no credentials; set AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY, or AWS_PROFILE";
        } else {
            reason = "the request to " + server + " failed: "
                    + Objects.requireNonNullElse(error.getCause(), error).getMessage();
        }
        return new UncheckedIOException(new IOException(Secrets.hide(location(path) + ": " + reason), error));
    }

    private static String code(SdkException error) {
        return error instanceof S3Exception answer && answer.awsErrorDetails() != null
                ? Objects.toString(answer.awsErrorDetails().errorCode(), "")
                : "";
    }
}
