package subak.extract.pull;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URLDecoder;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import subak.core.Secrets;
import subak.core.project.Template;

/** A URL, apart from the user and password that may stand before its host. Its credentials are hidden from now on. */
record Address(String url, @Nullable String user, @Nullable String password, List<String> secrets) {
    private static final Pattern SECRET_NAME = Pattern.compile("(?i)auth|key|token|secret|pass|pwd|sig|cookie");
    private static final Pattern USER = Pattern.compile("^([\\w:+]+://)([^\\[:/?@]*)(?::([^/?]*|(?!\\d+[/?])[^@]*))?@");
    private static final Pattern PARAMETER = Pattern.compile("[?&;]([^=&;?]+)=([^&;#{]+)");

    static Address of(Template template, Map<String, String> variables) {
        String url = template.fillSecret(variables).strip();
        List<String> secrets = new ArrayList<>();
        PARAMETER
                .matcher(url)
                .results()
                .filter(parameter -> namesSecret(parameter.group(1)))
                .forEach(parameter -> secrets.addAll(List.of(parameter.group(2), decoded(parameter.group(2)))));
        Matcher login = USER.matcher(url);
        if (!login.find()) {
            secrets.forEach(Secrets::remember);
            return new Address(url, null, null, secrets);
        }
        // Some services take a token in the user's place.
        String secret = login.group(3) == null || login.group(3).isEmpty() ? login.group(2) : login.group(3);
        secrets.addAll(List.of(secret, decoded(secret)));
        secrets.forEach(Secrets::remember);
        return new Address(
                Secrets.remember(login.group(1) + url.substring(login.end())),
                decoded(login.group(2)),
                login.group(3) == null ? null : decoded(login.group(3)),
                secrets);
    }

    /** Whether a header or parameter of this name holds a credential. */
    static boolean namesSecret(String name) {
        return SECRET_NAME.matcher(name).find();
    }

    private static String decoded(String text) {
        return URLDecoder.decode(text.replace("+", "%2B").replaceAll("%(?!\\p{XDigit}{2})", "%25"), UTF_8);
    }

    @Override
    public String toString() {
        return "an address";
    }
}
