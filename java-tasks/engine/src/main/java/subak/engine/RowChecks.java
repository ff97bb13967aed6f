package subak.engine;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import subak.core.project.Check;
import subak.core.project.Expression;
import subak.core.project.Lookup;
import subak.core.project.Project;

/** The checks of rows as SQL, the same for deliveries and snapshots. */
public final class RowChecks {
    private static final Pattern NUMBER = Pattern.compile("[-+]?(\\d+\\.?\\d*|\\.\\d+)([eE][-+]?\\d+)?");
    private static final Pattern NUMBER_TYPE =
            Pattern.compile("U?(TINY|SMALL|BIG|HUGE)INT|U?INTEGER|FLOAT|DOUBLE|DECIMAL\\(\\d+,\\d+\\)");

    private final Project project;
    private final Map<String, String> types;
    private final Function<Lookup, String> lookupTable;

    /**
     * @param types the DuckDB type of each column of the rows
     * @param lookupTable gives the SQL of a lookup's rows
     */
    public RowChecks(Project project, Map<String, String> types, Function<Lookup, String> lookupTable) {
        this.project = project;
        this.types = types;
        this.lookupTable = lookupTable;
    }

    public static boolean isNumber(String type) {
        return NUMBER_TYPE.matcher(type).matches();
    }

    /** The columns that a check is about; none if it is about the whole row. */
    public List<String> columns(Check check) {
        if (check.kind() == Check.Kind.UNIQUE) {
            return check.arguments();
        }
        if (check.column() != null) {
            return List.of(check.column());
        }
        return check.kind() == Check.Kind.REFERENCES
                ? project.lookup(check.arguments().get(0)).key()
                : List.of();
    }

    /**
     * A condition that is true for a row that fails, and false for any other. That of {@code unique} is a window function
     * over all the rows, and fails every row of a repeated group.
     */
    public String fails(Check check) {
        return fails(check, "true");
    }

    /** Like {@link #fails(Check)}, where {@code unique} counts only the rows for which {@code among} is true. */
    public String fails(Check check, String among) {
        List<String> columns = columns(check);
        String column = Sql.names(columns);
        List<String> arguments = check.arguments();
        String present = Sql.all(
                columns.stream().map(name -> Sql.name(name) + " IS NOT NULL").toList());
        String passes = switch (check.kind()) {
            case NOT_NULL -> present;
            case MIN -> column + " >= " + value(check, 0);
            case MAX -> column + " <= " + value(check, 0);
            case BETWEEN -> column + " BETWEEN " + value(check, 0) + " AND " + value(check, 1);
            case IN ->
                column
                        + IntStream.range(0, arguments.size())
                                .mapToObj(i -> value(check, i))
                                .collect(joining(", ", " IN (", ")"));
            case MATCHES -> "regexp_full_match(" + column + "::VARCHAR, " + Sql.text(arguments.get(0)) + ")";
            case LENGTH -> "length(" + column + ") BETWEEN " + arguments.get(0) + " AND " + arguments.get(1);
            case UNIQUE -> "NOT " + present + " OR count(*) OVER (PARTITION BY " + among + ", " + column + ") = 1";
            case REFERENCES -> "NOT " + present + " OR " + isListed(column, project.lookup(arguments.get(0)));
            case SQL -> new Expression(arguments.get(0), check.place()).enclosed();
            default -> throw new IllegalArgumentException(check.name() + " is no check of rows");
        };
        return "((" + passes + ") IS FALSE)";
    }

    private String isListed(String columns, Lookup lookup) {
        return "(" + columns + ") IN (SELECT " + Sql.names(lookup.key()) + " FROM " + lookupTable.apply(lookup) + ")";
    }

    /** A number stays a number, so that {@code min: 0.5} is not rounded to an integer column's type. */
    private String value(Check check, int index) {
        String text = check.arguments().get(index);
        String type = requireNonNull(types.get(check.column()));
        if (isNumber(type) && NUMBER.matcher(text).matches()) {
            return type.equals("DOUBLE") ? Sql.text(text) + "::DOUBLE" : "(" + text + ")";
        }
        return "CAST(" + Sql.text(text) + " AS " + type + ")";
    }
}
