package subak.cli.report;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.samskivert.mustache.Mustache;
import java.io.InputStreamReader;
import java.io.Reader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import subak.cli.monitor.Health;
import subak.cli.monitor.Level;
import subak.cli.monitor.Problem;
import subak.core.Failure;
import subak.core.Io;
import subak.core.Words;
import subak.core.lake.Manifest;
import subak.core.task.Context;
import subak.core.task.ProjectCommand;

@Command(name = "report", description = "Writes one HTML page on the lake's health and data, which works offline.")
public final class ReportCommand extends ProjectCommand {
    @Option(names = "--out", paramLabel = "FILE", required = true, order = 1, description = "The page to write.")
    private String out = "";

    private record Page(
            String project,
            String made,
            long manifest,
            Level level,
            String verdict,
            List<Problem> problems,
            List<Section> sections) {}

    @Override
    protected void run(Context context) {
        Path file = context.environment().folder().resolve(out).normalize();
        if (Files.isDirectory(file) || !Files.isDirectory(requireNonNull(file.getParent()))) {
            throw Failure.usage("--out needs a file in a folder that exists; found " + file);
        }
        String html = Mustache.compiler()
                .withLoader(ReportCommand::template)
                .compile("{{>page.html}}")
                .execute(page(context));
        Io.run(() -> Files.write(file, html.getBytes(UTF_8)));
        context.report().put("out", file.toString());
        context.report().say("Wrote " + file);
    }

    private static Page page(Context context) {
        Health health = Health.of(context);
        Manifest manifest = health.manifest();
        ZoneId zone = context.project().zone();
        List<Section> sections = new ArrayList<>();
        health.featureSets().forEach(set -> sections.add(new SetSection(context, manifest, set).make()));
        health.sources().forEach(source -> sections.add(new SourceSection(context, manifest, source).make()));
        sections.add(new RunsSection(health.runs(), zone).make());
        return new Page(
                context.project().name(),
                Figures.time(context.now(), zone) + " " + zone,
                manifest.number(),
                health.level(),
                health.verdict(),
                health.problems().stream()
                        .map(one -> new Problem(
                                one.level(), one.dataset(), one.kind(), Words.visibleLines(one.message()), one.fix()))
                        .toList(),
                sections);
    }

    private static Reader template(String name) {
        return new InputStreamReader(requireNonNull(ReportCommand.class.getResourceAsStream(name), name), UTF_8);
    }
}
