package subak.compute.sweep;

import static java.util.Objects.requireNonNull;

import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import subak.compute.fold.Cells;
import subak.compute.fold.Measure;
import subak.compute.values.Domain;

/** The domain of each operand, for one load of tiles. */
final class Domains {
    private final List<Measure> measures;
    private final Map<Measure.Operand, Domain> domains = new LinkedHashMap<>();

    Domains(Blueprint blueprint) {
        measures = blueprint.measures();
        blueprint.operands().forEach(operand -> domains.put(operand, new Domain(operand.type())));
    }

    Domain of(Measure measure) {
        return requireNonNull(domains.get(measure.operand()));
    }

    Collection<Domain> all() {
        return domains.values();
    }

    long bytes() {
        return all().stream().mapToLong(Domain::bytes).sum();
    }

    /** Empty cells for each measure. */
    List<Cells> newCells(int count) {
        return measures.stream()
                .map(measure -> measure.newCells(of(measure), count))
                .toList();
    }
}
