package subak.core.lake;

import java.time.Instant;
import java.util.List;

/**
 * A feature set's values at the end of one day.
 *
 * @param fingerprint of the inputs that the current version was last found right for
 * @param definition the meaning that it was last found right under
 * @param basis the manifest that those inputs were read from
 * @param versions oldest first
 */
public record Snapshot(String fingerprint, String definition, long basis, List<Version> versions) implements Row {

    /**
     * One published result.
     *
     * @param files one for each shard, each in entity order
     * @param basis the manifest that its inputs were read from
     * @param manifest the manifest that published it
     * @param changedEntities against the version before; for the first, every entity
     * @param deliveries those that made the version before it stale
     */
    public record Version(
            int number,
            List<DataFile> files,
            String definition,
            long basis,
            long manifest,
            Instant publishedAt,
            long changedEntities,
            List<Integer> deliveries) {}

    public Version current() {
        return versions.get(versions.size() - 1);
    }

    @Override
    public List<DataFile> holds() {
        return versions.stream().flatMap(version -> version.files().stream()).toList();
    }
}
