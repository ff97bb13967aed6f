package subak.core.project;

import java.util.Map;
import org.jspecify.annotations.Nullable;
import subak.core.Digest;

/**
 * One column of a feature set: one aggregation over one window.
 *
 * @param by the value that each of these columns must have
 * @param k the length of a list
 * @param p the share of values below a percentile
 */
public record Feature(
        String name,
        Aggregation aggregation,
        @Nullable Expression of,
        @Nullable Expression where,
        Map<String, String> by,
        Window window,
        int k,
        double p,
        Place place) {

    String meaning() {
        return Digest.of(
                name,
                aggregation,
                Expression.meaning(of),
                Expression.meaning(where),
                by.keySet(),
                by.values(),
                window,
                k,
                Double.doubleToLongBits(p));
    }
}
