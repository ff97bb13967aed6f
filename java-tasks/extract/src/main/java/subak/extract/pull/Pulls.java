package subak.extract.pull;

import java.util.List;
import subak.core.lake.Manifest;
import subak.core.plan.Dates;
import subak.core.project.Origin;
import subak.core.project.Source;
import subak.core.task.Context;

/** Asks a source's database or API for what it has. Nothing here changes the lake, so a failure moves no cursor. */
public final class Pulls {
    private Pulls() {}

    /** The pulls that bring something that the deliveries of this manifest did not. */
    public static List<Pull> of(Context context, Source source, Manifest manifest, Dates dates) {
        Earlier earlier = new Earlier(context.lake(), source, manifest);
        List<Pull> pulls = List.of();
        if (source.origin() instanceof Origin.Jdbc jdbc) {
            pulls = List.of(new JdbcPull(context, source, jdbc, earlier).pull());
        } else if (source.origin() instanceof Origin.Http http) {
            pulls = new HttpPull(context, source, http, earlier).pull(dates);
        }
        return pulls.stream().filter(earlier::lacks).toList();
    }
}
