package subak.extract.inbox;

import static java.util.stream.Collectors.joining;

import java.nio.file.Path;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * A pattern of files, in a folder or a bucket.
 *
 * @param base the folder or URL above the first wildcard
 * @param prefix what the names of deliveries under the base start with
 * @param depth how many folders down a match can lie
 */
public record Glob(String base, String prefix, Pattern below, int depth) {
    private static final Pattern TOKEN =
            Pattern.compile("\\*\\*/|\\*\\*|[*?]|\\[!?[\\w.-]+]|\\{[^{}/]*,[^{}/]*}|.", Pattern.DOTALL);

    public static Glob of(String text, Path project) {
        int wildcard = IntStream.range(0, text.length())
                .filter(i -> "*?[{".indexOf(text.charAt(i)) >= 0)
                .findFirst()
                .orElse(text.length());
        int slash = text.lastIndexOf('/', wildcard) + 1;
        String rest = text.substring(slash);
        Pattern below = Pattern.compile(
                TOKEN.matcher(rest).results().map(token -> regex(token.group())).collect(joining()), Pattern.DOTALL);
        int depth = rest.contains("**") ? Integer.MAX_VALUE : rest.split("/", -1).length;
        return under(text.substring(0, slash), below, depth, project);
    }

    /** One file, whatever characters its name has. */
    static Glob exactly(String base, String name, Path project) {
        return under(base, Pattern.compile(Pattern.quote(name)), 1, project);
    }

    private static Glob under(String base, Pattern below, int depth, Path project) {
        if (base.contains("://")) {
            return new Glob(base.replaceFirst("/$", ""), base, below, depth);
        }
        Path home = project.toAbsolutePath().normalize();
        Path folder = home.resolve(base).normalize();
        String prefix = (folder.startsWith(home) ? home.relativize(folder) : folder).toString();
        return new Glob(
                folder.toString(), prefix.isEmpty() || prefix.endsWith("/") ? prefix : prefix + "/", below, depth);
    }

    public boolean isRemote() {
        return base.contains("://");
    }

    public boolean matches(String deliveryPath) {
        return deliveryPath.startsWith(prefix)
                && below.matcher(deliveryPath.substring(prefix.length())).matches();
    }

    private static String regex(String token) {
        if (token.length() > 2 && token.startsWith("[")) {
            String range = token.replaceFirst("^\\[!", "[^");
            try {
                return Pattern.compile(range).pattern();
            } catch (IllegalArgumentException noRange) {
                return Pattern.quote(token);
            }
        }
        if (token.length() > 2 && token.startsWith("{")) {
            return Stream.of(token.substring(1, token.length() - 1).split(",", -1))
                    .map(choice -> TOKEN.matcher(choice)
                            .results()
                            .map(part -> regex(part.group()))
                            .collect(joining()))
                    .collect(joining("|", "(?:", ")"));
        }
        return switch (token) {
            case "**/" -> "(?:.*/)?";
            case "**" -> ".*";
            case "*" -> "[^/]*";
            case "?" -> "[^/]";
            default -> Pattern.quote(token);
        };
    }
}
