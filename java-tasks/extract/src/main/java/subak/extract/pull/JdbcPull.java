package subak.extract.pull;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.BufferedWriter;
import java.io.IOException;
import java.io.OutputStreamWriter;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.sql.Types;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiPredicate;
import java.util.regex.Pattern;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import subak.core.Digest;
import subak.core.Failure;
import subak.core.Io;
import subak.core.Words;
import subak.core.lake.Delivery;
import subak.core.project.Column;
import subak.core.project.Expression;
import subak.core.project.Origin;
import subak.core.project.Place;
import subak.core.project.Source;
import subak.core.task.Context;
import subak.extract.read.FieldNames;

/** Streams a query's rows, from the cursor on, into a file. */
record JdbcPull(Context context, Source source, Origin.Jdbc jdbc, Earlier earlier) {
    private static final Logger LOG = LoggerFactory.getLogger(JdbcPull.class);
    private static final int ROWS_PER_FETCH = 2000;
    private static final Set<Integer> TEXT_TYPES = Set.of(Types.CHAR, Types.VARCHAR, Types.LONGVARCHAR);

    Pull pull() {
        Map<String, String> variables = context.environment().variables();
        Address address = Address.of(jdbc.url(), variables);
        Database database = Database.of(address)
                .orElseThrow(() -> jdbc.url()
                        .place()
                        .error("url must start with jdbc:postgresql:, jdbc:mariadb:, jdbc:mysql: or jdbc:sqlite:"));
        String user = jdbc.user() == null ? address.user() : jdbc.user().fill(variables);
        String password =
                jdbc.password() == null ? address.password() : jdbc.password().fillSecret(variables);
        String query = jdbc.query().fill(variables).replaceFirst("[;\\s]+$", "");
        Place blamed = jdbc.url().place();
        try (Connection connection =
                database.connect(address.url(), context.project().folder(), user, password)) {
            database.prepare(connection);
            blamed = jdbc.query().place();
            return jdbc.cursor() == null ? whole(connection, database, query) : since(connection, database, query);
        } catch (SQLException e) {
            String said = String.valueOf(e.getMessage()).strip().replaceAll("\\s+", " ");
            String reason = user == null || user.isEmpty()
                    ? said
                    : said.replaceAll("(['\"])" + Pattern.quote(user) + "\\1", "***");
            throw switch (database.blame(e)) {
                case USAGE -> blamed.error("the database of " + source.name() + " says: " + reason);
                case REFUSED -> Failure.refused("the query of " + source.name() + " failed: " + reason);
                default -> Failure.retry("the database of " + source.name() + " is not available: " + reason);
            };
        }
    }

    private Pull whole(Connection connection, Database database, String query) throws SQLException {
        return new Pull("jdbc", write(connection, database, query, (line, rows) -> true), null);
    }

    /**
     * A cursor says how far one query has been read, so another query starts from the beginning. A retracted pull does
     * not count either: its stretch is asked for again, and its own rows are dropped from the answer.
     */
    private Pull since(Connection connection, Database database, String query) throws SQLException {
        Column column = source.schema().column(requireNonNull(jdbc.cursor()));
        String label = "jdbc/"
                + Digest.of(
                                new Expression(jdbc.query().text(), jdbc.query().place()).tokens(),
                                column.from(),
                                column.type().kind())
                        .substring(0, 8);
        Cursor cursor = new Cursor(
                column,
                jdbc.reread(),
                source.zone(),
                context.now(),
                earlier.last(label).map(Delivery::cursor).orElse(null));
        LineSet retracted = new LineSet(
                context.lake().local(earlier.retracted(label).map(Delivery::raw).toList()));
        String all = "SELECT * FROM (" + query + "\n) pulled";
        Map.Entry<Integer, String> field = field(connection, database, all, column);
        Object bound = cursor.bound();
        String wanted = bound == null
                ? all
                : all + " WHERE " + database.reaches(field.getValue(), bound) + " OR " + field.getValue() + " IS NULL";
        Path file = write(connection, database, wanted, (line, rows) -> {
            if (retracted.contains(line)) {
                return false;
            }
            Optional.ofNullable(rows.text(field.getKey())).ifPresent(cursor::see);
            return true;
        });
        if (cursor.ahead() > 0) {
            LOG.warn(
                    "{} has {} in the future, which the cursor does not move to; is timezone right?",
                    column.name(),
                    Words.count(cursor.ahead(), "value"));
        } else if (cursor.text() == null && Io.get(() -> Files.size(file)) > 0) {
            LOG.warn(
                    "{} holds no number, ISO time or epoch time to go on from, so each pull asks for all rows",
                    column.name());
        }
        return new Pull(label, file, cursor.text());
    }

    /** The position, from 0, and the quoted name of the query's field that a column is read from. */
    private Map.Entry<Integer, String> field(Connection connection, Database database, String query, Column column)
            throws SQLException {
        try (Statement statement = connection.createStatement();
                ResultSet none = statement.executeQuery(query + " WHERE 1 = 0")) {
            List<String> names = new ArrayList<>();
            for (int position = 1; position <= none.getMetaData().getColumnCount(); position++) {
                names.add(none.getMetaData().getColumnLabel(position));
            }
            FieldNames wanted = new FieldNames(List.of(column));
            List<String> others = wanted.undeclared(names);
            List<String> fitting =
                    names.stream().filter(name -> !others.contains(name)).toList();
            if (fitting.size() != 1) {
                throw jdbc.query()
                        .place()
                        .error("the query must give exactly one field for the cursor " + column.name() + "; it gives "
                                + FieldNames.shown(names));
            }
            int position = names.indexOf(fitting.get(0));
            if (database != Database.SQLITE
                    && TEXT_TYPES.contains(none.getMetaData().getColumnType(position + 1))) {
                throw jdbc.query()
                        .place()
                        .error("the query gives the cursor " + column.name()
                                + " as text, whose order could hide rows; cast it to a number or a time");
            }
            String quote = connection.getMetaData().getIdentifierQuoteString();
            return Map.entry(position, quote + fitting.get(0).replace(quote, quote + quote) + quote);
        }
    }

    private Path write(Connection connection, Database database, String query, BiPredicate<String, JsonRows> keeps)
            throws SQLException {
        Path file = context.scratchFile(Pull.EXTENSION);
        try (Statement statement = connection.createStatement();
                Writer out = new BufferedWriter(new OutputStreamWriter(Files.newOutputStream(file), UTF_8))) {
            statement.setFetchSize(ROWS_PER_FETCH);
            try (ResultSet result = statement.executeQuery(query)) {
                JsonRows rows = new JsonRows(result, database);
                for (String line = rows.next(); line != null; line = rows.next()) {
                    if (keeps.test(line, rows)) {
                        out.append(line).append('\n');
                    }
                }
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return file;
    }
}
