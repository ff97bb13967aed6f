package subak.core.project;

import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import subak.core.Secrets;

/**
 * A location or credential, which may read the environment. It is filled in only when it is used, so a task needs only
 * the variables of its own work.
 */
public record Template(String text, Place place) {
    private static final Pattern VARIABLE = Pattern.compile("\\$\\{(\\w+)(?::-([^}]*))?}");

    public String fill(Map<String, String> variables) {
        return fill(variables, UnaryOperator.identity());
    }

    /** Fills it in, and keeps the whole and each variable's value out of every later message and log. */
    public String fillSecret(Map<String, String> variables) {
        return Secrets.remember(fill(variables, Secrets::remember));
    }

    private String fill(Map<String, String> variables, UnaryOperator<String> onRead) {
        return VARIABLE.matcher(text).replaceAll(variable -> {
            String value = variables.get(variable.group(1));
            if ((value == null || value.isEmpty()) && variable.group(2) != null) {
                value = variable.group(2);
            }
            if (value == null) {
                throw place.error("the environment variable " + variable.group(1) + " is not set");
            }
            return Matcher.quoteReplacement(onRead.apply(value));
        });
    }

    @Override
    public String toString() {
        return "the setting on line " + place.line();
    }
}
