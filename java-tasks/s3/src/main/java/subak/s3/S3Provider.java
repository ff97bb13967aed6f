package subak.s3;

import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import subak.core.Failure;
import subak.core.store.Store;

/** Opens {@code s3://bucket/prefix}. */
public final class S3Provider implements Store.Provider {
    private static final Pattern LOCATION = Pattern.compile("(?s)s3://([A-Za-z0-9][\\w.-]{1,254})(?:/+(.*?)/*)?");

    @Override
    public String scheme() {
        return "s3";
    }

    @Override
    public Store open(String location, Map<String, String> variables) {
        Matcher parts = LOCATION.matcher(location);
        if (!parts.matches()) {
            // It is not quoted, since it may hold a password.
            throw Failure.usage("a location on S3 is s3://bucket/prefix; credentials go in AWS_ACCESS_KEY_ID and"
                    + " AWS_SECRET_ACCESS_KEY, and another server's address in AWS_ENDPOINT_URL");
        }
        Settings settings = new Settings(variables);
        LocalCache cache = new LocalCache(settings.cacheFolder(), settings.cacheBytes());
        String prefix = parts.group(2) == null || parts.group(2).isEmpty() ? "" : parts.group(2) + "/";
        return new S3Store(new Bucket(settings.client(), parts.group(1), prefix, settings.server()), cache);
    }
}
