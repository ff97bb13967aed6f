package subak.core.plan;

import static java.util.Objects.requireNonNull;

import java.time.Instant;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import subak.core.Json;
import subak.core.Parallel;
import subak.core.lake.Layout;
import subak.core.store.Store;

/**
 * What {@code vacuum} may clear from every {@link Workbench}. Verdicts and the failing rows that they name stay, as the
 * record of the checks.
 *
 * @param awaited the paths of the data files that the remaining records lead to
 */
public record Tidying(List<Store.Entry> records, Set<String> awaited) {
    private static final Pattern RECORD = Pattern.compile(Layout.WORK
            + "/([^/]+)/(?:(listings|sheets|used)/[-_0-9a-z]+\\.json"
            + "|(candidates)/([-0-9]{10})-(\\p{XDigit}{64})-\\d+\\.json"
            + "|(failures)/([-0-9]{10})-[-0-9a-f]{36}\\.parquet)");

    /** A candidate stays, however old, while a recent listing or sheet calls for it. */
    public static Tidying before(Instant cutoff, Store store) {
        Map<Store.Entry, Matcher> found = new LinkedHashMap<>();
        for (Store.Entry entry : store.list(Layout.WORK)) {
            Matcher name = RECORD.matcher(entry.path());
            if (name.matches()) {
                found.put(entry, name);
            }
        }
        List<Store.Entry> records = new ArrayList<>();
        Set<String> awaited = new HashSet<>();
        Set<Planner.Due> listed = new HashSet<>();
        found.forEach((entry, name) -> {
            if (name.group(2) != null && entry.modified().isBefore(cutoff)) {
                records.add(entry);
            } else if ("listings".equals(name.group(2))) {
                read(store, entry, Workbench.Listing.class).ifPresent(listing -> listed.addAll(listing.due()));
            } else if ("sheets".equals(name.group(2))) {
                read(store, entry, Sheet.class).stream()
                        .flatMap(sheet -> sheet.verdicts().stream())
                        .flatMap(verdict -> verdict.files().stream())
                        .forEach(file -> awaited.add(file.path()));
            }
        });
        found.forEach((entry, name) -> {
            boolean old = entry.modified().isBefore(cutoff);
            if (name.group(3) != null) {
                if (old && !listed.contains(new Planner.Due(LocalDate.parse(name.group(4)), name.group(5)))) {
                    records.add(entry);
                } else {
                    read(store, entry, Workbench.Candidate.class)
                            .ifPresent(candidate -> awaited.add(candidate.file().path()));
                }
            } else if (name.group(6) != null
                    && old
                    && new Workbench(store, name.group(1))
                            .verdict(LocalDate.parse(name.group(7)))
                            .filter(verdict -> entry.path().equals(verdict.failingRows()))
                            .isEmpty()) {
                records.add(entry);
            }
        });
        return new Tidying(records, awaited);
    }

    /** Spares a record that a task has written anew since it was found. A sheet goes before its mark of use. */
    public void carryOut(Store store) {
        Map<Boolean, List<Store.Entry>> isMark = records.stream()
                .collect(Collectors.partitioningBy(entry -> entry.path().matches(".*/used/[^/]*")));
        for (boolean marks : List.of(false, true)) {
            Parallel.forEach(Store.REQUESTS_AT_ONCE, requireNonNull(isMark.get(marks)), entry -> {
                if (store.stat(entry.path()).equals(Optional.of(entry))) {
                    store.delete(entry.path());
                }
            });
        }
    }

    private static <T> Optional<T> read(Store store, Store.Entry entry, Class<T> type) {
        return store.read(entry.path()).flatMap(bytes -> Json.parse(bytes, type));
    }
}
