package subak.compute.aggregate;

import java.util.List;
import subak.compute.fold.Measure;
import subak.compute.fold.Picks;
import subak.compute.fold.Slice;
import subak.compute.values.Domain;
import subak.core.project.DataType;

/** Finishes the aggregations that choose among the values. */
final class Selections {
    private Selections() {}

    static Recipe picked(Measure measure) {
        return new Recipe(List.of(measure), measure.operand().type(), (rows, out) -> {
            Picks picks = (Picks) rows.folded(0);
            rows.domain().write(picks.codes(), picks.present(), rows.count(), out);
        });
    }

    static Recipe daysSince(Measure measure) {
        return new Recipe(List.of(measure), DataType.BIGINT, (rows, out) -> {
            Picks days = (Picks) rows.folded(0);
            long today = rows.day().toEpochDay();
            for (int row = 0, end = rows.count(); row < end; row++) {
                out.setBits(row, today - days.codes()[row]);
            }
            out.setPresent(days.present());
        });
    }

    static Recipe list(Measure measure, boolean reversed) {
        return new Recipe(List.of(measure), DataType.STRING, (rows, out) -> {
            Domain domain = rows.domain();
            StringBuilder text = new StringBuilder();
            for (int row = 0, end = rows.count(); row < end; row++) {
                Slice values = rows.values(row);
                text.setLength(0);
                for (int i = 0; i < values.size(); i++) {
                    domain.spell(values.code(reversed ? values.size() - 1 - i : i), text.append(i == 0 ? '[' : ','));
                }
                if (text.isEmpty()) {
                    out.setNull(row);
                } else {
                    out.setString(row, text.append(']').toString());
                }
            }
        });
    }
}
