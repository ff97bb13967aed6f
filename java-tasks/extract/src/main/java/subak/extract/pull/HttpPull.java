package subak.extract.pull;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.net.URLEncoder;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import subak.core.Digest;
import subak.core.Failure;
import subak.core.Words;
import subak.core.plan.Dates;
import subak.core.project.DayCalendar;
import subak.core.project.Origin;
import subak.core.project.Source;
import subak.core.task.Context;
import subak.core.task.Progress;

/** Follows an API's pages to the last, and writes their records into one file for each pull. */
final class HttpPull {
    private static final int MOST_PAGES = 100_000;
    private static final int MOST_DAYS = 3660;
    private static final String DATE = "{date}";
    private static final String TOKEN = "{next}";
    private static final String LABEL = "http";

    private final Context context;
    private final Source source;
    private final Origin.Http http;
    private final Earlier earlier;
    private final Address address;
    private final Requests requests;

    HttpPull(Context context, Source source, Origin.Http http, Earlier earlier) {
        this.context = context;
        this.source = source;
        this.http = http;
        this.earlier = earlier;
        address = Address.of(http.url(), context.environment().variables());
        requests = new Requests(http, address, context.environment().variables());
    }

    List<Pull> pull(Dates dates) {
        if (!address.url().contains(DATE)) {
            return List.of(pull(LABEL, address.url()));
        }
        List<LocalDate> days = days(dates);
        List<Pull> pulls = new ArrayList<>();
        try (Progress progress = context.progress("pull " + source.name(), days.size())) {
            for (LocalDate day : days) {
                pulls.add(pull(LABEL + "/" + day, address.url().replace(DATE, day.toString())));
                progress.step();
            }
        }
        return List.copyOf(pulls);
    }

    /** With no dates, it goes on from the last day pulled, or else from the first that a feature set needs. */
    private List<LocalDate> days(Dates dates) {
        DayCalendar calendar = new DayCalendar(source.dayZone(), Duration.ZERO);
        List<LocalDate> days = dates.named(calendar, context.now());
        if (days.isEmpty()) {
            LocalDate last = calendar.lastClosed(context.now());
            LocalDate first = earlier.standing()
                    .filter(delivery -> delivery.path().matches(LABEL + "/\\d{4}-\\d\\d-\\d\\d"))
                    .map(delivery -> LocalDate.parse(delivery.path().substring(LABEL.length() + 1)))
                    .max(Comparator.naturalOrder())
                    .or(() -> context.project().featureSetsOf(source).stream()
                            .filter(set -> set.start() != null)
                            .map(set -> set.window().isAll()
                                    ? set.start()
                                    : set.window().firstDay(requireNonNull(set.start())))
                            .min(Comparator.naturalOrder()))
                    .filter(last::isAfter)
                    .orElse(last);
            days = first.datesUntil(last.plusDays(1)).toList();
        }
        if (days.size() > MOST_DAYS) {
            throw Failure.usage(source.name() + " would be pulled for " + Words.count(days.size(), "day")
                    + ", and the limit is " + Words.number(MOST_DAYS) + "; choose fewer with --from and --to");
        }
        return days;
    }

    private Pull pull(String label, String url) {
        Path file = context.scratchFile(Pull.EXTENSION);
        URI first = Links.parse(url.replace(TOKEN, ""))
                .orElseThrow(() -> http.url().place().error("url is no http or https address"));
        Set<String> seen = new HashSet<>();
        try (FileChannel out = FileChannel.open(file, StandardOpenOption.CREATE_NEW, StandardOpenOption.WRITE)) {
            for (URI page = first; page != null; ) {
                String name = "page " + (seen.size() + 1) + " of " + source.name()
                        + (label.equals(LABEL) ? "" : " for " + label.substring(LABEL.length() + 1));
                if (!seen.add(Digest.of(page)) || seen.size() > MOST_PAGES) {
                    throw Failure.refused(name + " is an earlier page again, or past the limit of "
                            + Words.count(MOST_PAGES, "page") + "; check next");
                }
                long start = out.position();
                page = requests.get(page, name, reply -> {
                            // A try that broke off has left some of the page's records.
                            out.truncate(start);
                            return reply.empty()
                                    ? Optional.<URI>empty()
                                    : next(
                                            url,
                                            reply,
                                            new Page(http, name, requests.secrets()).copy(reply.body(), out),
                                            name);
                        })
                        .orElse(null);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return new Pull(label, file, null);
    }

    private Optional<URI> next(String url, Requests.Reply reply, Page.Hints hints, String name) {
        Optional<String> link = Optional.ofNullable(hints.next())
                .map(next -> url.contains(TOKEN)
                        ? url.replace(TOKEN, URLEncoder.encode(next, UTF_8).replace("+", "%20"))
                        : next)
                .or(() -> Links.next(reply.links()));
        if (link.isEmpty() && hints.more() != null) {
            throw Failure.refused(name + " has '" + hints.more() + "', so more pages follow, but nothing says where;"
                    + " set next to the path of the next page's URL or token");
        }
        return link.map(next -> Links.follow(reply.address(), next, name));
    }
}
