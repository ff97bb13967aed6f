package subak.core.project;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.ZoneId;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import subak.core.Digest;
import subak.core.Failure;
import subak.core.Zones;

/** Reads {@code subak.yml}. */
public final class ProjectFile {
    public static final String NAME = "subak.yml";
    private static final long LARGEST = 2 << 20;

    private ProjectFile() {}

    public static Project read(Path folder) {
        Path file = folder.resolve(NAME);
        if (!Files.isRegularFile(file)) {
            throw Failure.usage("there is no " + NAME + " in " + folder
                    + "; name the project's folder with -p, or start one with subak init");
        }
        try {
            if (Files.size(file) > LARGEST) {
                throw Failure.usage(NAME + " is larger than 2 MiB");
            }
            return parse(folder, Files.readAllBytes(file));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public static Project parse(Path folder, byte[] bytes) {
        Setting root = YamlDocument.parse(bytes);
        Section project = new Section(root, Keys.PROJECT);
        String name = project.require("name").matching("[A-Za-z0-9][\\w.-]{0,99}", "letters, digits, _, . and - only");
        ZoneId zone = project.or("timezone", ProjectFile::namedZone, Zones.UTC);
        project.find("schedule")
                .ifPresent(
                        schedule -> schedule.matching("@\\w+|\\S+(\\s+\\S+){4}", "a cron line such as \"0 6 * * *\""));
        Names tables = new Names("sources, lookups or feature sets");
        CheckReader checks = new CheckReader(
                project.entries("lookups").stream().map(Setting::key).toList());
        SourceReader sourceReader = new SourceReader(zone, checks);

        Map<String, Lookup> lookups = new LinkedHashMap<>();
        project.entries("lookups").forEach(entry -> lookups.put(tables.table(entry), sourceReader.lookup(entry)));
        Map<String, Source> sources = new LinkedHashMap<>();
        project.require("sources")
                .entries()
                .forEach(entry -> sources.put(tables.table(entry), sourceReader.source(entry)));
        Map<String, FeatureSet> sets = new LinkedHashMap<>();
        FeatureSetReader setReader = new FeatureSetReader(sources, lookups, checks);
        project.entries("feature_sets").forEach(entry -> sets.put(tables.table(entry), setReader.read(entry)));

        Template lake = project.or("lake", Setting::template, new Template("lake", root.place()));
        List<Webhook> webhooks =
                project.items("notify").stream().map(ProjectFile::webhook).toList();
        return new Project(folder, name, lake, zone, sources, lookups, sets, webhooks, Digest.ofBytes(bytes));
    }

    /** DuckDB cuts days by named zones only, and has one for each whole-hour offset. */
    private static ZoneId namedZone(Setting setting) {
        ZoneId zone = setting.zone();
        if (zone.equals(Zones.UTC) || ZoneId.getAvailableZoneIds().contains(zone.getId())) {
            return zone;
        }
        int seconds = zone.getRules().getOffset(Instant.EPOCH).getTotalSeconds();
        String name = "Etc/GMT" + (seconds > 0 ? "-" : "+") + Math.abs(seconds / 3600);
        if (seconds % 3600 != 0 || !ZoneId.getAvailableZoneIds().contains(name)) {
            throw setting.error("name the project's zone, such as Asia/Kolkata, instead of the offset " + zone);
        }
        return ZoneId.of(name);
    }

    private static Webhook webhook(Setting setting) {
        Section webhook = new Section(setting, Keys.WEBHOOK);
        Set<Webhook.Event> on = EnumSet.allOf(Webhook.Event.class);
        if (webhook.has("on")) {
            on.retainAll(webhook.items("on").stream()
                    .map(event -> event.choice(Webhook.Event.class))
                    .toList());
        }
        return new Webhook(webhook.require("url").template(), on);
    }
}
