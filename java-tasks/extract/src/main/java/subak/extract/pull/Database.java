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
            "SET TIME ZONE 'UTC'",
            Map.of("connectTimeout", "30", "loginTimeout", "60", "socketTimeout", "3600", "ApplicationName", "subak")),
    MARIADB(
            "mariadb|mysql",
            "SET time_zone = '+00:00'; SET SESSION TRANSACTION READ ONLY",
            Map.of(
                    "connectTimeout",
                    "30000",
                    "socketTimeout",
                    "3600000",
                    "allowLocalInfile",
                    "false",
                    "tinyInt1isBit",
                    "false")),
    SQLITE("sqlite", "", Map.of("open_mode", "1", "busy_timeout", "30000"));

    /** This driver writes URLs to stderr. The JDK forgets the level of a logger that nobody holds. */
    private static final Logger POSTGRESQL_LOG = Logger.getLogger("org.postgresql");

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
        try (Statement statement = connection.createStatement()) {
            for (String sql : setUp.split(";", -1)) {
                statement.execute(sql);
            }
        }
        // PostgreSQL streams only inside a transaction.
        connection.setAutoCommit(false);
        connection.setReadOnly(true);
    }

    /** A condition that holds where the column is at or after a number, a local time or an instant. */
    String reaches(String column, Object bound) {
        if (bound instanceof BigDecimal number) {
            return column + " >= " + number.toPlainString();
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
        if (this == SQLITE) {
            return error.getErrorCode() == 1 ? Exit.USAGE : Exit.RETRY;
        }
        String state = String.valueOf(error.getSQLState());
        if (state.matches("(0A|25|28|3D|3F|42|99).*")) {
            return Exit.USAGE;
        }
        return state.matches("2[12].*") ? Exit.REFUSED : Exit.RETRY;
    }
}
