package subak.cli.merge;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeSet;
import subak.cli.TestProject;

/** Writes a random history of files, and says in naive SQL what the source should then hold. */
final class RandomFeed {
    private static final String HEADER = "note,id,buyer,ts,rev,state,total\n";
    private static final List<String> BUYERS = List.of("Ani", "B/di", "Ce ce", "", "é=%");

    private final TestProject project;
    private final Random random;
    private final List<String> key;
    private final boolean sequenced;
    private final String overlap;
    private final String layout;
    private final List<String> files = new ArrayList<>();
    /** By file, the row that it ends in the middle of. */
    private final Map<Integer, Row> unfinished = new HashMap<>();

    private final List<String> deliveries = new ArrayList<>();
    private final List<Row> rows = new ArrayList<>();
    private final Set<Integer> retracted = new TreeSet<>();

    /** A row that is finished shares its note with the half that came first. */
    private record Row(int delivery, int note, String id, String buyer, String time, int rev, String state, int total) {
        String csv() {
            return note + "," + id + "," + buyer + "," + time + "," + rev + "," + state + "," + total;
        }

        String sql() {
            return "(%s, %s, '%s', nullif('%s', ''), nullif('%s', '')::TIMESTAMPTZ, %s, '%s', %s)"
                    .formatted(delivery, note, id, buyer, time, rev, state, total);
        }
    }

    /** Every twelve seeds cover each kind of key with each overlap. */
    RandomFeed(TestProject project, int seed) {
        this.project = project;
        random = new Random(seed * 0x9E3779B97F4A7C15L);
        key = List.of(List.<String>of(), List.of("id"), List.of("id"), List.of("id", "ts"))
                .get(seed % 4);
        sequenced = seed % 4 == 2 || (seed % 4 == 3 && random.nextBoolean());
        overlap = List.of("append", "replace_file", "replace_days").get(seed % 3);
        layout = (random.nextInt(3) == 0 ? "    partition_by: buyer\n" : "")
                + (random.nextInt(3) == 0 ? "    shards: {by: id, count: 2}\n" : "");
        writeProject(project);
    }

    Random random() {
        return random;
    }

    boolean hasKey() {
        return !key.isEmpty();
    }

    void writeProject(TestProject into) {
        into.write(
                "subak.yml",
                """
                name: shop
                sources:
                  orders:
                    files: inbox/*.csv
                    columns: {id: string, buyer: string, ts: timestamp, rev: int, state: string, total: int}
                    time: ts
                    where: state <> 'void'
                    overlap: %s
                """.formatted(overlap)
                        + (key.isEmpty() ? "" : "    key: " + key + "\n    deleted: state = 'gone'\n")
                        + (sequenced ? "    sequence_by: rev\n" : "")
                        + layout);
    }

    /** Lets some files grow or be rewritten, and adds some. */
    void deliver() {
        for (int file = 0; file < files.size(); file++) {
            if (random.nextInt(files.size() + 1) == 0) {
                deliver(file, random.nextInt(3) > 0);
            }
        }
        for (int added = random.nextInt(2) + (files.isEmpty() ? 1 : 0); added > 0; added--) {
            files.add("");
            deliver(files.size() - 1, false);
        }
    }

    /** The arguments that retract a delivery, or undo that. */
    String[] retraction() {
        int number = !retracted.isEmpty() && random.nextBoolean()
                ? retracted.iterator().next()
                : 1 + random.nextInt(deliveries.size());
        boolean undo = retracted.remove(number);
        if (!undo) {
            retracted.add(number);
        }
        return ("retract orders --delivery " + number + (undo ? " --undo" : "")).split(" ");
    }

    String oracle() {
        return """
                WITH deliveries(delivery, file, grew) AS (VALUES %s),
                written(delivery, note, id, buyer, ts, rev, state, total) AS (VALUES %s),
                taken AS (
                    SELECT *, state <> 'ok' AS removes FROM written JOIN deliveries USING (delivery)
                    WHERE NOT list_contains(%s::INT[], delivery)),
                whole AS (FROM taken t WHERE NOT EXISTS (FROM taken l WHERE l.note = t.note AND l.delivery > t.delivery)),
                kept AS (FROM whole t WHERE NOT EXISTS (
                    FROM %s l WHERE l.delivery > t.delivery AND NOT l.grew AND %s))
                SELECT id, buyer, ts, rev, state, total, ts::DATE FROM (FROM kept %s) WHERE NOT removes ORDER BY ALL""".formatted(
                        String.join(", ", deliveries),
                        rows.stream().map(Row::sql).collect(joining(", ")),
                        retracted,
                        overlap.equals("replace_file") ? "taken" : "whole",
                        switch (overlap) {
                            case "replace_file" -> "l.file = t.file";
                            case "replace_days" -> "NOT l.removes AND l.ts::DATE = t.ts::DATE";
                            default -> "false";
                        },
                        key.isEmpty()
                                ? ""
                                : "QUALIFY row_number() OVER (PARTITION BY %s ORDER BY %s delivery DESC, note DESC) = 1"
                                        .formatted(String.join(", ", key), sequenced ? "rev DESC," : ""));
    }

    private void deliver(int file, boolean grows) {
        int delivery = deliveries.size() + 1;
        deliveries.add("(" + delivery + ", " + file + ", " + grows + ")");
        StringBuilder text = new StringBuilder(grows ? files.get(file) : HEADER);
        Row half = unfinished.remove(file);
        if (grows && half != null) {
            rows.add(new Row(
                    delivery, half.note, half.id, half.buyer, half.time, half.rev, half.state, half.total * 10));
            text.append("0\n");
        }
        int firstDay = 1 + random.nextInt(5);
        for (int left = 1 + random.nextInt(7); left > 0; left--) {
            Row row = row(delivery, firstDay);
            rows.add(row);
            text.append(row.csv());
            if (left == 1 && random.nextBoolean()) {
                unfinished.put(file, row);
            } else {
                text.append('\n');
            }
        }
        files.set(file, text.toString());
        project.write("inbox/" + file + ".csv", text.toString());
    }

    private Row row(int delivery, int firstDay) {
        if (!rows.isEmpty() && random.nextInt(5) == 0) {
            Row old = rows.get(random.nextInt(rows.size()));
            return new Row(delivery, rows.size(), old.id, old.buyer, old.time, old.rev, old.state, old.total);
        }
        String state = List.of("void", key.isEmpty() ? "ok" : "gone", "ok", "ok", "ok", "ok")
                .get(random.nextInt(6));
        boolean timeless = state.equals("gone") && !key.contains("ts") && random.nextBoolean();
        return new Row(
                delivery,
                rows.size(),
                "k" + random.nextInt(key.contains("ts") ? 3 : 10),
                BUYERS.get(random.nextInt(BUYERS.size())),
                timeless ? "" : "2026-03-0" + (firstDay + random.nextInt(2)) + " 10:00:00",
                random.nextInt(4),
                state,
                1 + random.nextInt(9));
    }
}
