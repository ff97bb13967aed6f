package subak.cli.gate;

import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import subak.core.Failure;
import subak.core.Words;
import subak.core.lake.Manifest;
import subak.core.lake.Pin;
import subak.core.lake.Table;
import subak.core.task.Context;
import subak.core.task.ProjectCommand;
import subak.core.task.Report;

/** Names a manifest, and keeps its files from vacuum. */
@Command(
        name = "pin",
        description = "Names a manifest and protects its files, so that --manifest NAME always reads the same.")
public final class PinCommand extends ProjectCommand {
    @Parameters(paramLabel = "NAME", arity = "0..1", description = "The pin's name. Without one, the pins are listed.")
    private @Nullable String name;

    @Option(
            names = "--manifest",
            paramLabel = "N",
            order = 1,
            description = "The manifest to pin. Default: the newest.")
    private @Nullable String manifest;

    @Option(names = "--remove", order = 2, description = "Remove the pin, and let vacuum have its files.")
    private boolean remove;

    private record Listed(String name, long manifest, Instant at) {}

    @Override
    protected void run(Context context) {
        if (name == null && (remove || manifest != null)) {
            throw Failure.usage("give the pin's NAME");
        } else if (name == null) {
            list(context.lake().head(), context.report());
        } else if (remove) {
            remove(context, name);
        } else {
            pin(context, name);
        }
    }

    private static void list(Manifest head, Report report) {
        report.add("pins", List.of());
        for (String name : head.names(Table.PINS)) {
            Pin pin = head.row(Table.PINS, name).orElseThrow();
            report.add("pins", List.of(new Listed(name, pin.manifest(), pin.at())));
            report.say(name + ": manifest " + pin.manifest() + ", pinned at " + pin.at());
        }
    }

    private static void remove(Context context, String name) {
        context.lake().commit("pin", (base, commit) -> {
            if (base.row(Table.PINS, name).isEmpty()) {
                throw Failure.usage(Words.unknown("pin", name, base.names(Table.PINS)));
            }
            commit.remove(Table.PINS, name, Table.ONLY);
        });
        context.report().say("Removed the pin " + name + ".");
    }

    private void pin(Context context, String name) {
        if (!name.matches("(?!\\d+$)[\\p{L}\\p{N}][\\p{L}\\p{N}_.-]{0,99}")) {
            throw Failure.usage("a pin's name has up to 100 letters, digits, _, . and -, and is not a number; found '"
                    + name + "'");
        }
        Manifest target = context.lake().named(manifest);
        if (target.number() == 0) {
            throw Failure.usage("there is nothing to pin yet; run the pipeline first");
        }
        Manifest after = context.lake().commit("pin", (base, commit) -> {
            Optional<Pin> existing = base.row(Table.PINS, name);
            if (existing.isEmpty()) {
                commit.put(Table.PINS, name, new Pin(target.number(), commit.time()));
            } else if (!holdsSameFiles(context.lake().manifest(existing.get().manifest()), target)) {
                throw Failure.usage(
                        name + " already names manifest " + existing.get().manifest()
                                + "; choose another name, or first run subak pin " + name + " --remove");
            }
        });
        long pinned = after.row(Table.PINS, name).orElseThrow().manifest();
        context.report().put("pin", name);
        context.report().put("manifest", pinned);
        context.report().say(name + " names manifest " + pinned + ".");
    }

    /** Pinning makes a manifest of its own, so a repeated command finds a newer one with the same files. */
    private static boolean holdsSameFiles(Manifest pinned, Manifest target) {
        return pinned.files().collect(Collectors.toSet()).equals(target.files().collect(Collectors.toSet()));
    }
}
