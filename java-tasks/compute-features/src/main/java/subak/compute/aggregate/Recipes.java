package subak.compute.aggregate;

import static java.util.Objects.requireNonNull;

import subak.compute.fold.Fold;
import subak.compute.fold.Measure;
import subak.core.project.Aggregation;
import subak.core.project.DataType;
import subak.core.project.Expression;
import subak.core.project.Feature;
import subak.core.project.Source;
import subak.engine.bind.SetSql;

/** Each aggregation, defined once: what it folds, and how it finishes. */
public final class Recipes {
    private final Feature feature;
    private final DataType type;

    private Recipes(Feature feature, DataType type) {
        this.feature = feature;
        this.type = type;
    }

    public static Recipe of(Feature feature, DataType operandType) {
        return new Recipes(feature, operandType).recipe();
    }

    private Recipe recipe() {
        boolean exact = !type.equals(DataType.DOUBLE);
        return switch (feature.aggregation()) {
            case COUNT -> Totals.count(values(Fold.COUNT));
            case ACTIVE_DAYS -> Totals.count(values(Fold.DAYS));
            case SUM -> exact ? Totals.exactSum(values(Fold.EXACT_SUM)) : Totals.doubleSum(values(Fold.DOUBLE_SUM));
            case AVG -> Totals.mean(values(exact ? Fold.EXACT_SUM : Fold.DOUBLE_SUM), values(Fold.COUNT));
            case VARIANCE -> Statistics.of(doubles(Fold.SPREAD), 2, Statistics::variance);
            case STDDEV -> Statistics.of(doubles(Fold.SPREAD), 2, Statistics::deviation);
            case SKEWNESS -> Statistics.of(doubles(Fold.SHAPE), 3, Statistics::skewness);
            case KURTOSIS -> Statistics.of(doubles(Fold.SHAPE), 4, Statistics::kurtosis);
            case MEDIAN -> Statistics.percentile(doubles(Fold.ALL), 0.5);
            case PERCENTILE -> Statistics.percentile(doubles(Fold.ALL), feature.p());
            case MIN -> Selections.picked(values(Fold.LEAST));
            case MAX -> Selections.picked(values(Fold.GREATEST));
            case FIRST -> Selections.picked(values(Fold.FIRST));
            case LAST -> Selections.picked(values(Fold.LAST));
            case DAYS_SINCE_FIRST -> Selections.daysSince(days(Fold.FIRST));
            case DAYS_SINCE_LAST -> Selections.daysSince(days(Fold.LAST));
            case FIRST_K -> Selections.list(values(Fold.FIRST_K), false);
            case LAST_K -> Selections.list(values(Fold.LAST_K), true);
            case TOP_K -> Selections.list(values(Fold.TOP_K), false);
            case BOTTOM_K -> Selections.list(values(Fold.BOTTOM_K), false);
            case COUNT_DISTINCT -> Frequencies.distinct(values(Fold.DISTINCT));
            case MODE -> Frequencies.mode(values(Fold.ALL));
            case HISTOGRAM -> Frequencies.histogram(values(Fold.ALL));
        };
    }

    private Measure values(Fold fold) {
        Expression of = feature.of();
        boolean onlyPresence = of == null || feature.aggregation().operand() == Aggregation.Operand.OPTIONAL;
        return onlyPresence
                ? wherePresent(fold, "true", DataType.BOOLEAN)
                : measure(fold, requireNonNull(of).enclosed(), type);
    }

    private Measure doubles(Fold fold) {
        return measure(fold, requireNonNull(feature.of()).enclosed(), DataType.DOUBLE);
    }

    private Measure days(Fold fold) {
        Measure.Operand day =
                wherePresent(fold, Source.DAY_COLUMN, DataType.DATE).operand();
        return new Measure(fold, new Measure.Operand(day.sql(), day.type(), Source.DAY_COLUMN), 0);
    }

    private Measure wherePresent(Fold fold, String sql, DataType as) {
        Expression of = feature.of();
        return measure(fold, of == null ? sql : "CASE WHEN " + of.enclosed() + " IS NOT NULL THEN " + sql + " END", as);
    }

    private Measure measure(Fold fold, String sql, DataType as) {
        String filter = SetSql.filter(feature);
        String cast = "CAST(" + sql + " AS " + as.sql() + ")";
        String written = feature.of() == null ? "" : feature.of().sql();
        return new Measure(
                fold,
                new Measure.Operand(
                        filter == null ? cast : "CASE WHEN " + filter + " THEN " + cast + " END", as, written),
                feature.k());
    }
}
