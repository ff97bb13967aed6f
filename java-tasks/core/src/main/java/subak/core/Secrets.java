package subak.core;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URLEncoder;
import java.util.Comparator;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** The credentials that this process has read. Messages and logs pass through here, whoever wrote them. */
public final class Secrets {
    /** Hiding anything shorter would garble messages, and the gaps would spell it out. */
    private static final int SHORTEST = 4;

    private static final Set<String> KNOWN = ConcurrentHashMap.newKeySet();

    private Secrets() {}

    public static String remember(String secret) {
        if (secret.length() >= SHORTEST) {
            KNOWN.add(secret);
            KNOWN.add(URLEncoder.encode(secret, UTF_8));
        }
        return secret;
    }

    public static String hide(String text) {
        String hidden = text;
        for (String secret : KNOWN.stream()
                .sorted(Comparator.comparingInt(String::length).reversed())
                .toList()) {
            hidden = hidden.replace(secret, "***");
        }
        return hidden;
    }
}
