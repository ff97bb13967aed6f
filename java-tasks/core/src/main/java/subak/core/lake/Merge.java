package subak.core.lake;

import java.time.LocalDate;
import java.util.List;
import java.util.SortedMap;

/**
 * What one merge changed, so that a restatement can be explained.
 *
 * @param days each day that changed, with the deliveries whose arrival or retraction changed it
 * @param rebuilt whether the source's definition had changed
 */
public record Merge(SortedMap<LocalDate, List<Integer>> days, boolean rebuilt) implements Row {}
