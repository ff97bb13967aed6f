package subak.cli.read;

import static java.util.Objects.requireNonNull;

import java.time.LocalDate;
import java.util.List;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;
import subak.cli.table.TableOutput;
import subak.core.Exit;
import subak.core.Failure;
import subak.core.Words;
import subak.core.lake.DataFile;
import subak.core.lake.Layout;
import subak.core.lake.Manifest;
import subak.core.lake.MergedSource;
import subak.core.lake.Partition;
import subak.core.lake.Table;
import subak.core.project.FeatureSet;
import subak.core.project.Source;
import subak.core.task.Context;
import subak.core.task.ProjectCommand;
import subak.engine.Duck;
import subak.engine.LakeTables;
import subak.engine.Sql;
import subak.engine.SqlFailure;

@Command(name = "query", description = "Runs SQL over each source, lookup and feature set as a table of all its days.")
public final class QueryCommand extends ProjectCommand {
    @Parameters(paramLabel = "SQL", description = "One DuckDB query. SHOW TABLES lists the tables.")
    private String sql = "";

    @Mixin
    private ManifestOption manifest = new ManifestOption();

    @Mixin
    private TableOutput output = new TableOutput();

    @Override
    public void prepare() {
        Duck.preload();
    }

    @Override
    protected void run(Context context) {
        Datasets datasets = new Datasets(context.project(), manifest.read(context));
        Duck duck = Duck.of(context);
        UserQuery query = UserQuery.parse(duck, sql);
        LakeTables tables = new LakeTables(context.lake(), datasets.manifest());
        Set<String> bound = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
        datasets.all().forEach((name, kind) -> {
            if (query.needs(name) && datasets.held(kind).contains(name) && bound.add(name)) {
                duck.execute("CREATE VIEW " + Sql.name(name) + " AS " + view(tables, query, name, kind));
            }
        });
        try {
            // This function takes nothing but one query, and lets it end in a semicolon or a comment.
            output.print(context, "FROM query(" + Sql.text(sql) + ")");
        } catch (SqlFailure failure) {
            throw explained(failure, datasets);
        }
    }

    private static String view(LakeTables tables, UserQuery query, String name, Datasets.Kind kind) {
        Manifest read = tables.manifest();
        return switch (kind) {
            case LOOKUP -> "FROM " + tables.lookup(name);
            case FEATURE_SET ->
                "FROM "
                        + tables.snapshots(
                                name,
                                query.days(
                                        name,
                                        FeatureSet.DAY_COLUMN,
                                        read.rows(Table.SNAPSHOTS, name).keySet()));
            case SOURCE -> {
                NavigableMap<LocalDate, Partition> partitions = read.rows(Table.PARTITIONS, name);
                List<DataFile> files = query.days(name, Source.DAY_COLUMN, partitions.keySet()).stream()
                        .flatMap(day -> requireNonNull(partitions.get(day)).files().stream())
                        .toList();
                MergedSource merged = read.row(Table.SOURCES, name).orElseThrow();
                List<String> columns = LakeTables.eventColumns(merged.columns(), merged.key()).keySet().stream()
                        .filter(column -> !column.startsWith("_") || query.mentionsColumn(column))
                        .toList();
                yield "SELECT " + Sql.names(columns) + " FROM " + tables.events(name, files);
            }
        };
    }

    /** Whatever goes wrong is the query's fault, unless the machine or a file of the lake has failed. */
    private static Failure explained(SqlFailure failure, Datasets datasets) {
        String reason = failure.reason();
        if (failure.exit() == Exit.RETRY || reason.contains(Layout.DATA)) {
            return failure;
        }
        Matcher table =
                Pattern.compile("Table with name \"?(.*?)\"? does not exist").matcher(reason);
        if (!table.find()) {
            return Failure.usage("the query failed: " + reason);
        }
        String name = table.group(1);
        return Failure.usage(
                datasets.all().containsKey(name)
                        ? "manifest " + datasets.manifest().number() + " holds nothing of " + name
                                + " yet; subak run fills it"
                        : Words.unknown("table", name, datasets.all().keySet()));
    }
}
