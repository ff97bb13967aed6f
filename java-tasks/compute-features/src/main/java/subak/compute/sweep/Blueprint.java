package subak.compute.sweep;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import subak.compute.aggregate.Recipe;
import subak.compute.aggregate.Recipes;
import subak.compute.fold.Measure;
import subak.core.lake.DataFile;
import subak.core.project.DataType;
import subak.core.project.Feature;
import subak.core.project.FeatureSet;
import subak.core.project.Field;
import subak.core.project.Source;
import subak.core.project.Window;
import subak.engine.LakeTables;
import subak.engine.Sql;
import subak.engine.bind.BoundSet;
import subak.engine.bind.SetSql;

/**
 * What the sweep must read and fold for a feature set.
 *
 * @param recipes one for each feature
 * @param measures all that the recipes need, each once
 * @param indexes each measure's place among them
 * @param operands all that the measures need, each once
 */
public record Blueprint(
        FeatureSet set,
        List<Field> entity,
        List<Recipe> recipes,
        List<Measure> measures,
        Map<Measure, Integer> indexes,
        List<Measure.Operand> operands,
        boolean hasSubquery) {

    public static Blueprint of(BoundSet bound) {
        FeatureSet set = bound.set();
        List<Field> inputs = set.inputs();
        List<Field> entity = set.entity().stream()
                .flatMap(name -> inputs.stream().filter(field -> field.name().equals(name)))
                .toList();
        List<Recipe> recipes = set.features().stream()
                .map(feature ->
                        Recipes.of(feature, requireNonNull(bound.operands().get(feature.name()))))
                .toList();
        List<Measure> measures = recipes.stream()
                .flatMap(recipe -> recipe.measures().stream())
                .distinct()
                .toList();
        return new Blueprint(
                set,
                entity,
                recipes,
                measures,
                IntStream.range(0, measures.size()).boxed().collect(Collectors.toMap(measures::get, index -> index)),
                measures.stream().map(Measure::operand).distinct().toList(),
                bound.hasSubquery());
    }

    int indexOf(Measure measure) {
        return requireNonNull(indexes.get(measure));
    }

    List<DataType> entityTypes() {
        return entity.stream().map(Field::type).toList();
    }

    /** The days of the longest window that has a start. */
    int longestWithStart() {
        return set.features().stream()
                .map(Feature::window)
                .filter(window -> !window.isAll())
                .mapToInt(Window::days)
                .max()
                .orElse(1);
    }

    /** The query for the entity, the day and the operands of some event files, in order of day. */
    String query(LakeTables tables, List<DataFile> files) {
        Source source = set.source();
        String events = SetSql.events(set, tables.events(source.name(), files), lookup -> tables.lookup(lookup.name()));
        return "SELECT " + Sql.names(set.entity()) + ", " + Source.DAY_COLUMN
                + operands.stream().map(operand -> ", " + operand.sql()).collect(joining()) + " FROM " + events
                + (readsInOrder()
                        ? ""
                        : " ORDER BY "
                                + String.join(", ", tables.eventOrder(source.name(), source.time(), source.key())));
    }

    /** Each file is sorted, so the order is lost only to a join, or where one entity's day lies in several files. */
    private boolean readsInOrder() {
        Source source = set.source();
        boolean joins = !set.joins().isEmpty() || hasSubquery;
        boolean oneFile = set.entity().containsAll(source.partitionBy())
                && (source.shards() == null
                        || set.entity().contains(source.shards().by()));
        return !joins && (oneFile || measures.stream().noneMatch(Measure::needsOrder));
    }
}
