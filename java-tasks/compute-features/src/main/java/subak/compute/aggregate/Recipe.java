package subak.compute.aggregate;

import java.util.List;
import java.util.function.BiConsumer;
import subak.compute.fold.Measure;
import subak.core.project.DataType;
import subak.engine.OutVector;

/**
 * How one feature is computed.
 *
 * @param type what {@code finish} writes; a list or a map is written as text, which DuckDB casts
 */
public record Recipe(List<Measure> measures, DataType type, BiConsumer<WindowRows, OutVector> finish) {}
