package subak.compute.aggregate;

import com.carrotsearch.hppc.sorting.IndirectSort;
import java.util.List;
import subak.compute.fold.Measure;
import subak.compute.fold.Slice;
import subak.compute.values.Domain;
import subak.core.project.DataType;
import subak.engine.OutVector;

/** Finishes the aggregations that count each value. */
final class Frequencies {
    private Frequencies() {}

    static Recipe distinct(Measure measure) {
        return new Recipe(List.of(measure), DataType.BIGINT, (rows, out) -> {
            for (int row = 0, end = rows.count(); row < end; row++) {
                Slice values = rows.values(row);
                values.tally();
                out.setBits(row, values.size());
            }
        });
    }

    static Recipe mode(Measure measure) {
        return ofTallies(measure, measure.operand().type(), (values, domain, out, row) -> {
            int best = 0;
            for (int i = 1; i < values.size(); i++) {
                int lead = values.tallyOf(i) - values.tallyOf(best);
                if (lead > 0 || (lead == 0 && domain.compare(values.code(i), values.code(best)) < 0)) {
                    best = i;
                }
            }
            domain.write(values.code(best), out, row);
        });
    }

    static Recipe histogram(Measure measure) {
        return ofTallies(measure, DataType.STRING, (values, domain, out, row) -> {
            StringBuilder text = new StringBuilder();
            for (int i : IndirectSort.mergesort(
                    0, values.size(), (left, right) -> domain.compare(values.code(left), values.code(right)))) {
                domain.spell(values.code(i), text.append(text.isEmpty() ? '{' : ','));
                text.append('=').append(values.tallyOf(i));
            }
            out.setString(row, text.append('}').toString());
        });
    }

    private interface Finish {
        void write(Slice tallied, Domain domain, OutVector out, int row);
    }

    private static Recipe ofTallies(Measure measure, DataType type, Finish finish) {
        return new Recipe(List.of(measure), type, (rows, out) -> {
            Domain domain = rows.domain();
            for (int row = 0, end = rows.count(); row < end; row++) {
                Slice values = rows.values(row);
                if (values.size() == 0) {
                    out.setNull(row);
                } else {
                    values.tally();
                    finish.write(values, domain, out, row);
                }
            }
        });
    }
}
