package subak.extract.read;

import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;
import subak.core.project.Column;
import subak.core.project.DataType;
import subak.core.project.Place;

/** The first rows of a file, held in memory so that each field can be tried as several types. */
public record Sample(List<Values> fields, int rows, int faultyRows, boolean usesSemicolons) {
    /** One field's values; a missing one is empty. */
    public record Values(String field, List<String> texts, List<Cells.Kind> kinds) {}

    /** Fields with no name, or with the name of another, are left out: no column could be read from them. */
    public static Sample of(Workspace workspace, InputFile file, int mostRows) {
        List<String> names;
        try (Input input = file.open(workspace, List.of())) {
            AtomicInteger left = new AtomicInteger(mostRows);
            input.scan(row -> left.decrementAndGet() > 0);
            List<String> all = input.fields();
            names = all.stream()
                    .filter(name -> !name.isEmpty() && all.indexOf(name) == all.lastIndexOf(name))
                    .toList();
        }
        List<Values> fields = names.stream()
                .map(name -> new Values(name, new ArrayList<>(), new ArrayList<>()))
                .toList();
        List<Column> columns = names.stream()
                .map(name ->
                        new Column(name, DataType.STRING, List.of(name), List.of(), false, null, true, new Place(0)))
                .toList();
        AtomicInteger rows = new AtomicInteger();
        AtomicInteger faulty = new AtomicInteger();
        try (Input input = file.open(workspace, columns)) {
            input.scan(row -> {
                if (row.fault() != null) {
                    faulty.incrementAndGet();
                }
                for (int column = 0; row.fault() == null && column < fields.size(); column++) {
                    int position = input.position(column);
                    fields.get(column).texts().add(row.text(position));
                    fields.get(column).kinds().add(row.isEmpty(position) ? Cells.Kind.TEXT : row.kind(position));
                }
                return rows.incrementAndGet() < mostRows;
            });
            return new Sample(fields, rows.get(), faulty.get(), input.usesSemicolons());
        }
    }

    /** A file that has only this field. */
    public Input open(Values values) {
        AtomicInteger next = new AtomicInteger();
        Deque<Input.Part> parts = new ConcurrentLinkedDeque<>();
        parts.add(cells -> {
            int row = next.getAndIncrement();
            if (row < values.texts().size()) {
                cells.begin(row + 1L);
                cells.add(values.texts().get(row), values.kinds().get(row));
            }
            return row < values.texts().size();
        });
        return new Input() {
            @Override
            public @Nullable Part nextPart() {
                return parts.poll();
            }

            @Override
            public List<String> fields() {
                return List.of(values.field());
            }

            @Override
            public int position(int column) {
                return 0;
            }

            @Override
            public boolean usesSemicolons() {
                return usesSemicolons;
            }

            @Override
            public void close() {}
        };
    }
}
