package subak.extract.pull;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URI;
import java.net.URISyntaxException;
import java.net.URLEncoder;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import subak.core.Failure;

/** Where one reply leads. */
final class Links {
    private static final Pattern LINK = Pattern.compile("<([^>]*+)>([^<]*+)");
    private static final Pattern RELATION = Pattern.compile("(?i);\\s*rel\\s*=\\s*(?:\"([^\"]*)\"|([^\\s;,]+))");
    /** Servers send these unescaped, and browsers let them pass. */
    private static final Pattern LOOSE = Pattern.compile("[ \"<>\\\\^`{|}]|[^\\x00-\\x7F]+");

    private Links() {}

    static Optional<URI> parse(String url) {
        return reference(url).filter(Links::isWeb);
    }

    /** The target of {@code rel=next} among the values of a {@code Link} header. */
    static Optional<String> next(List<String> headers) {
        return LINK.matcher(String.join(",", headers))
                .results()
                .filter(link -> RELATION.matcher(link.group(2))
                        .results()
                        .map(relation -> relation.group(relation.group(1) == null ? 2 : 1))
                        .anyMatch(names -> names.matches("(?i)(.*\\s)?next(\\s.*)?")))
                .map(link -> link.group(1))
                .findFirst();
    }

    /** Credentials go with every request, so a link must stay on the origin that they were meant for. */
    static URI follow(URI from, String link, String page) {
        // URI.resolve would drop the last segment of the path before a bare query.
        return reference(link.startsWith("?") ? from.getRawPath() + link : link)
                .map(from::resolve)
                .filter(target -> isWeb(target) && origin(target).equalsIgnoreCase(origin(from)))
                .orElseThrow(() -> Failure.refused(page + " leads to another scheme, host or port than that of url,"
                        + " or to no address at all, and is not followed; check url and next"));
    }

    private static Optional<URI> reference(String text) {
        try {
            return Optional.of(new URI(LOOSE.matcher(text.strip())
                    .replaceAll(loose -> URLEncoder.encode(loose.group(), UTF_8).replace("+", "%20"))));
        } catch (URISyntaxException e) {
            return Optional.empty();
        }
    }

    private static boolean isWeb(URI address) {
        return String.valueOf(address.getScheme()).matches("(?i)https?")
                && address.getRawAuthority() != null
                && address.getPort() <= 0xFFFF;
    }

    private static String origin(URI address) {
        String usualPort = address.getScheme().equalsIgnoreCase("https") ? ":443$" : ":80$";
        return address.getScheme() + "://" + address.getRawAuthority().replaceFirst(usualPort, "");
    }
}
