package subak.extract.pull;

import java.math.BigDecimal;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.Set;
import java.util.TimeZone;
import java.util.logging.Level;
import java.util.logging.Logger;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import subak.core.Exit;

/** What differs between the kinds of database. Each session only reads, streams its rows, and runs in UTC. */
enum Database {
    POSTGRESQL(
            "postgres(?:ql)?",
            // Behind a pooler, only a transaction is one's own.
            "SET LOCAL TIME ZONE 'UTC'",
            Map.of("connectTimeout", "30", "loginTimeout", "60", "socketTimeout", "3600", "ApplicationName", "subak")),
    MARIADB(
            "mariadb|mysql",
            "SET time_zone = '+00:00'; SET SESSION TRANSACTION READ ONLY",
            Map.ofEntries(
                    Map.entry("connectTimeout", "30000"),
                    Map.entry("socketTimeout", "3600000"),
                    Map.entry("allowLocalInfile", "false"),
                    Map.entry("tinyInt1isBit", "false"),
                    Map.entry("yearIsDateType", "false"),
                    // Otherwise the driver spells the fraction .050 of a DATETIME(3) as .50000.
                    Map.entry("oldModeNoPrecisionTimestamp", "true"))),
    SQLITE("sqlite", "", Map.of("open_mode", "1", "busy_timeout", "30000"));

    /** This driver writes URLs to stderr. The JDK forgets the level of a logger that nobody holds. */
    private static final Logger POSTGRESQL_LOG = Logger.getLogger("org.postgresql");

    /** The SQL states of a wrong login, database or query, and of a query that writes. */
    private static final String MISTAKES = "25006|(0A|28|3D|3F|42|99).*";

    /** A wrong query, and a file that is no database. */
    private static final Set<Integer> SQLITE_MISTAKES = Set.of(1, 26);

    /** A user's limit on connections or queries, which has the state of a wrong query. */
    private static final Set<Integer> MARIADB_BUSY = Set.of(1203, 1226);

    private final String scheme;
    private final String setUp;

    @SuppressWarnings("ImmutableEnumChecker")
    private final Map<String, String> settings;

    Database(String scheme, String setUp, Map<String, String> settings) {
        this.scheme = "(?:jdbc:)?(?:" + scheme + "):";
        this.setUp = setUp;
        this.settings = settings;
    }

    static Optional<Database> of(Address address) {
        return Stream.of(values())
                .filter(kind ->
                        Pattern.compile(kind.scheme).matcher(address.url()).lookingAt())
                .findFirst();
    }

    Connection connect(String url, Path folder, @Nullable String user, @Nullable String password) throws SQLException {
        POSTGRESQL_LOG.setLevel(Level.OFF);
        // The drivers take the JVM's zone: MariaDB's moves a time that the zone skips, and PostgreSQL's sends its name.
        TimeZone.setDefault(TimeZone.getTimeZone("UTC"));
        Properties properties = new Properties();
        properties.putAll(settings);
        Optional.ofNullable(user).ifPresent(name -> properties.setProperty("user", name));
        Optional.ofNullable(password).ifPresent(secret -> properties.setProperty("password", secret));
        String rest = url.replaceFirst(scheme, "");
        if (this == SQLITE && !rest.startsWith("file:")) {
            rest = folder.resolve(rest).toString();
        }
        return DriverManager.getConnection("jdbc:" + name().toLowerCase(Locale.ROOT) + ":" + rest, properties);
    }

    void prepare(Connection connection) throws SQLException {
        if (this == SQLITE) {
            return;
        }
        // PostgreSQL streams only inside a transaction.
        connection.setAutoCommit(false);
        connection.setReadOnly(true);
        try (Statement statement = connection.createStatement()) {
            for (String sql : setUp.split(";", -1)) {
                statement.execute(sql);
            }
        }
    }

    /** A condition that holds where the column is at or after a number, a local time or an instant. */
    String reaches(String column, Object bound) {
        if (bound instanceof BigDecimal number) {
            // Without the cast, SQLite would compare a TEXT column as text, and put 10 before 9.
            return column + " >= " + (this == SQLITE ? "CAST(%s AS NUMERIC)" : "%s").formatted(number.toPlainString());
        }
        String time = bound instanceof OffsetDateTime instant
                ? instant.withOffsetSameInstant(ZoneOffset.UTC).toLocalDateTime() + (this == POSTGRESQL ? "Z" : "")
                : bound.toString();
        // SQLite keeps times as text, in spellings that do not sort together. One that it cannot read must still come.
        return this == SQLITE
                ? "coalesce(julianday(" + column + ") >= julianday('" + time + "'), 1)"
                : column + " >= '" + time.replace('T', ' ') + "'";
    }

    /** Whose fault an error is: the project file's, the data's, or nobody's, so that it is worth trying again. */
    Exit blame(SQLException error) {
        String state = String.valueOf(error.getSQLState());
        int code = error.getErrorCode();
        boolean mistake = switch (this) {
            case SQLITE -> SQLITE_MISTAKES.contains(code);
            // 08004 is a missing password, or TLS that the server lacks.
            case POSTGRESQL -> state.equals("08004") || state.matches(MISTAKES);
            // 23000 is an ambiguous column, and S1009 a login that needs TLS. TLS that the server lacks, or a
            // certificate that is not trusted, has the state of an outage, and only its advice tells it apart.
            case MARIADB ->
                String.valueOf(error.getMessage()).contains("set sslMode=")
                        || (!MARIADB_BUSY.contains(code) && state.matches("23000|S1009|" + MISTAKES));
        };
        if (mistake) {
            return Exit.USAGE;
        }
        return state.matches("2[12].*") ? Exit.REFUSED : Exit.RETRY;
    }
}
