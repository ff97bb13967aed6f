package subak.core.lake;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import java.net.URLDecoder;
import java.net.URLEncoder;
import java.time.LocalDate;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import subak.core.project.FeatureSet;
import subak.core.project.Source;

/** Where things lie in a lake. */
public final class Layout {
    public static final String EVENTS = "events";
    public static final String FEATURES = "features";
    public static final String MANIFESTS = "_subak/manifests";
    public static final String CHECKPOINTS = "_subak/checkpoints";
    public static final String DATA = "_subak/data";
    public static final String WORK = "_subak/work";
    public static final String CACHE = "_subak/cache";
    public static final String RUNS = "_subak/runs";
    public static final String ANNOUNCED = "_subak/announced";
    public static final String VIEW = "_subak/view";

    /** The number of the manifest that the view last showed. */
    public static final String SHOWN = VIEW + "/shown.json";

    private static final String NULL_FOLDER = "__HIVE_DEFAULT_PARTITION__";

    private Layout() {}

    public static String manifest(long number) {
        return MANIFESTS + "/" + padded(number) + ".jsonl";
    }

    public static String checkpoint(long number) {
        return CHECKPOINTS + "/" + padded(number) + ".jsonl.gz";
    }

    /** The folder of a source's or lookup's raw copies. */
    public static String deliveries(String name) {
        return DATA + "/deliveries/" + name;
    }

    /** The folder of a source's or lookup's typed rows, and of those that were rejected. */
    public static String batches(String name) {
        return DATA + "/batches/" + name;
    }

    /** The folder of a day's event files, below the {@code partition_by} folders made by {@link #folder}. */
    public static String partition(String source, List<String> folders, LocalDate day) {
        return DATA + "/" + EVENTS + "/" + source + "/"
                + folders.stream().map(folder -> folder + "/").collect(joining()) + Source.DAY_COLUMN + "=" + day;
    }

    public static String snapshot(String featureSet, LocalDate day) {
        return DATA + "/" + FEATURES + "/" + featureSet + "/" + FeatureSet.DAY_COLUMN + "=" + day;
    }

    /** Where an event or snapshot file shows in the plain view. */
    public static String view(DataFile file) {
        String folder = file.path().substring(DATA.length() + 1, file.path().lastIndexOf('/'));
        return folder + "/part-" + (file.shard() == null ? 0 : file.shard()) + ".parquet";
    }

    /** One Hive folder's name. */
    public static String folder(String column, @Nullable String value) {
        if (NULL_FOLDER.equals(value)) {
            return encode(column) + "=%5F" + NULL_FOLDER.substring(1);
        }
        return encode(column) + "=" + (value == null ? NULL_FOLDER : encode(value));
    }

    /** The value of a folder column for all rows of a file. */
    public static @Nullable String folderValue(DataFile file, String column) {
        String start = encode(column) + "=";
        String value = Stream.of(file.folders().split("/", -1))
                .filter(folder -> folder.startsWith(start))
                .findFirst()
                .orElseThrow()
                .substring(start.length());
        return value.equals(NULL_FOLDER) ? null : URLDecoder.decode(value, UTF_8);
    }

    private static String encode(String text) {
        return URLEncoder.encode(text, UTF_8).replace("+", "%20").replace("*", "%2A");
    }

    private static String padded(long number) {
        String digits = Long.toString(number);
        return "0".repeat(Math.max(0, 12 - digits.length())) + digits;
    }
}
