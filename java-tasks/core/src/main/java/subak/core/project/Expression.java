package subak.core.project;

import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** SQL that the user wrote. */
public record Expression(String sql, Place place) {
    private static final Pattern TOKEN = Pattern.compile(
            "(--[^\\n]*+|/\\*.*?\\*/)|'[^']*+'(?:'[^']*+')*+|\"[^\"]*+\"|\\$\\$.*?\\$\\$|[\\p{L}\\p{N}_.]++|[<>=!:|/*~^-]++|\\S",
            Pattern.DOTALL);

    /** Safe to put anywhere in a query, even if it ends in a comment. */
    public String enclosed() {
        return "(" + sql + "\n)";
    }

    /** Its words and symbols, so that new spacing or comments do not count as a new meaning. */
    public List<String> tokens() {
        return TOKEN.matcher(sql)
                .results()
                .filter(token -> token.group(1) == null)
                .map(MatchResult::group)
                .toList();
    }

    /** Whether the name appears as a whole word, in any letter case. */
    public boolean mentions(String name) {
        int flags = Pattern.CASE_INSENSITIVE | Pattern.UNICODE_CHARACTER_CLASS;
        return Pattern.compile("(?<!\\w)" + Pattern.quote(name) + "(?!\\w)", flags)
                .matcher(sql)
                .find();
    }

    static @Nullable List<String> meaning(@Nullable Expression expression) {
        return expression == null ? null : expression.tokens();
    }
}
