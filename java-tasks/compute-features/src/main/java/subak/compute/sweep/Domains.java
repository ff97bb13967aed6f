package subak.compute.sweep;

import static java.util.Objects.requireNonNull;

import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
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

    /** The measures' places among {@link Blueprint#measures}. */
    List<Integer> indexes() {
        return IntStream.range(0, measures.size()).boxed().toList();
    }

    Cells newCells(int measure, int count) {
        return measures.get(measure).newCells(of(measures.get(measure)), count);
    }

    /** Empty cells for each measure. */
    List<Cells> newCells(int count) {
        return indexes().stream().map(measure -> newCells(measure, count)).toList();
    }
}
