package subak.compute.aggregate;

import java.util.List;
import subak.compute.fold.Measure;
import subak.compute.fold.Moments;
import subak.compute.fold.Slice;
import subak.compute.values.Doubles;
import subak.core.project.DataType;

/** Finishes the sample statistics, as DuckDB defines them, and percentiles. */
final class Statistics {
    interface Formula {
        double of(Moments moments, int row, double count);
    }

    private Statistics() {}

    /** A statistic of moments up to this power. It needs that many values, and beyond the second, some spread. */
    static Recipe of(Measure measure, int power, Formula formula) {
        return new Recipe(List.of(measure), DataType.DOUBLE, (rows, out) -> {
            Moments moments = (Moments) rows.folded(0);
            for (int row = 0, end = rows.count(); row < end; row++) {
                if (moments.count(row) < power || (power > 2 && moments.sumOfPowers(2, row) == 0)) {
                    out.setNull(row);
                } else {
                    out.setDouble(row, formula.of(moments, row, (double) moments.count(row)));
                }
            }
        });
    }

    static double variance(Moments moments, int row, double n) {
        return moments.sumOfPowers(2, row) / (n - 1);
    }

    static double deviation(Moments moments, int row, double n) {
        return Math.sqrt(variance(moments, row, n));
    }

    static double skewness(Moments moments, int row, double n) {
        double squares = moments.sumOfPowers(2, row);
        return n * Math.sqrt(n - 1) / (n - 2) * (moments.sumOfPowers(3, row) / squares / Math.sqrt(squares));
    }

    static double kurtosis(Moments moments, int row, double n) {
        double squares = moments.sumOfPowers(2, row);
        return (n - 1)
                * ((n + 1) * n * (moments.sumOfPowers(4, row) / squares / squares) - 3 * (n - 1))
                / ((n - 2) * (n - 3));
    }

    static Recipe percentile(Measure measure, double share) {
        return new Recipe(List.of(measure), DataType.DOUBLE, (rows, out) -> {
            for (int row = 0, end = rows.count(); row < end; row++) {
                Slice values = rows.values(row);
                if (values.size() == 0) {
                    out.setNull(row);
                } else {
                    out.setDouble(row, interpolate(values, share * (values.size() - 1)));
                }
            }
        });
    }

    private static double interpolate(Slice values, double position) {
        int index = (int) position;
        double beyond = position - index;
        double below = Doubles.value(values.select(index));
        double above = beyond == 0 ? below : Doubles.value(values.leastFrom(index + 1));
        return above == below ? below : below * (1 - beyond) + above * beyond;
    }
}
