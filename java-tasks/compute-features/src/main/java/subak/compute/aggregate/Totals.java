package subak.compute.aggregate;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.List;
import subak.compute.fold.Cells;
import subak.compute.fold.Counts;
import subak.compute.fold.DoubleSums;
import subak.compute.fold.ExactSums;
import subak.compute.fold.Measure;
import subak.core.project.Aggregation;
import subak.core.project.DataType;
import subak.engine.InVector;

/** Finishes counts, sums and means. */
final class Totals {
    private static final BigInteger BEYOND_DECIMALS = BigInteger.TEN.pow(DataType.WIDEST_DECIMAL);

    private Totals() {}

    static Recipe count(Measure measure) {
        return new Recipe(
                List.of(measure),
                DataType.BIGINT,
                (rows, out) -> out.setBits(((Counts) rows.folded(0)).counts(), 0, rows.count()));
    }

    static Recipe exactSum(Measure measure) {
        DataType type = Aggregation.totalType(measure.operand().type());
        return new Recipe(List.of(measure), type, (rows, out) -> {
            ExactSums sums = (ExactSums) rows.folded(0);
            for (int row = 0, end = rows.count(); row < end; row++) {
                if (sums.fitsLong(row)) {
                    out.setBits(row, sums.low(row));
                } else if (type.equals(DataType.BIGINT) || wide(sums, row).abs().compareTo(BEYOND_DECIMALS) >= 0) {
                    throw sums.overflow(type + " on " + rows.day());
                } else {
                    out.setBits(row, sums.low(row), sums.high(row));
                }
            }
        });
    }

    static Recipe doubleSum(Measure measure) {
        return new Recipe(List.of(measure), DataType.DOUBLE, (rows, out) -> {
            DoubleSums sums = (DoubleSums) rows.folded(0);
            for (int row = 0, end = rows.count(); row < end; row++) {
                out.setDouble(row, sums.sum(row));
            }
        });
    }

    static Recipe mean(Measure sum, Measure count) {
        double unit =
                BigDecimal.ONE.scaleByPowerOfTen(sum.operand().type().scale()).doubleValue();
        return new Recipe(List.of(sum, count), DataType.DOUBLE, (rows, out) -> {
            Cells sums = rows.folded(0);
            Counts counts = (Counts) rows.folded(1);
            for (int row = 0, end = rows.count(); row < end; row++) {
                out.setDouble(row, asDouble(sums, row) / ((double) counts.count(row) * unit));
                out.setNullIfZero(row, counts.count(row));
            }
        });
    }

    private static double asDouble(Cells sums, int row) {
        if (sums instanceof ExactSums exact) {
            return exact.fitsLong(row)
                    ? (double) exact.low(row)
                    : wide(exact, row).doubleValue();
        }
        return ((DoubleSums) sums).sum(row);
    }

    private static BigInteger wide(ExactSums sums, int row) {
        return InVector.wholeNumber(sums.low(row), sums.high(row));
    }
}
