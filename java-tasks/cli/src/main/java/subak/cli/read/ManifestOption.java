package subak.cli.read;

import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;
import subak.core.lake.Manifest;
import subak.core.task.Context;

/** The option that reads the lake as it once was. */
public final class ManifestOption {
    @Option(
            names = "--manifest",
            paramLabel = "N",
            order = 30,
            description = "Read this manifest, given by its number or a pin. Default: the newest.")
    private @Nullable String name;

    /** The manifest, which the command's result then names. */
    public Manifest read(Context context) {
        Manifest manifest = context.lake().named(name);
        context.report().put("manifest", manifest.number());
        return manifest;
    }
}
