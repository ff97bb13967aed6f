package subak.extract.type;

import java.text.Normalizer;
import java.time.DateTimeException;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The names of months, weekdays and zones that have one meaning. They are listed here so that no locale plays a part. */
final class TimeWords {
    /** English, then Indonesian, German, Dutch, French, Spanish, Portuguese and Italian, without accents. */
    private static final List<String> MONTH_NAMES = List.of(
            "jan january januari januar janner janv janvier ene enero janeiro gen gennaio",
            "feb february februari februar fevr fevrier febrero fev fevereiro febbraio",
            "mar march maret marz mrz mrt maart mars marzo marco",
            "apr april avr avril abr abril aprile",
            "may mei mai mayo maio mag maggio",
            "jun june juni juin junio junho giu giugno",
            "jul july juli juil juillet julio julho lug luglio",
            "aug august agu agt agustus augustus aout ago agosto",
            "sep sept september septembre septiembre set setembro settembre",
            "oct october okt oktober octobre octubre out outubro ott ottobre",
            "nov november novembre noviembre novembro",
            "dec december des desember dez dezember decembre dic diciembre dezembro dicembre");

    private static final Set<String> WEEKDAYS = Set.of(
            "mon monday tue tues tuesday wed wednesday thu thur thurs thursday fri friday sat saturday sun sunday"
                    .split(" "));

    /** CST, IST and BST each name several zones, so they are not here. */
    private static final Map<String, Integer> ZONE_HOURS = Map.ofEntries(
            Map.entry("WIB", 7),
            Map.entry("WITA", 8),
            Map.entry("WIT", 9),
            Map.entry("SGT", 8),
            Map.entry("JST", 9),
            Map.entry("KST", 9),
            Map.entry("CET", 1),
            Map.entry("CEST", 2),
            Map.entry("EET", 2),
            Map.entry("EEST", 3),
            Map.entry("EST", -5),
            Map.entry("EDT", -4),
            Map.entry("PST", -8),
            Map.entry("PDT", -7));

    private static final Map<String, Integer> MONTHS = new HashMap<>();

    static {
        for (int month = 1; month <= MONTH_NAMES.size(); month++) {
            for (String name : MONTH_NAMES.get(month - 1).split(" ", -1)) {
                MONTHS.put(name, month);
            }
        }
    }

    private TimeWords() {}

    /** From 1; -1 if the word, in lower case, names no month. */
    static int month(String word) {
        Integer month = MONTHS.get(word);
        return month != null
                ? month
                : MONTHS.getOrDefault(
                        Normalizer.normalize(word, Normalizer.Form.NFD).replaceAll("\\p{M}", ""), -1);
    }

    static boolean isWeekday(String word) {
        return WEEKDAYS.contains(word);
    }

    static @Nullable ZoneId zone(String name) {
        Integer hours = ZONE_HOURS.get(name);
        try {
            return hours != null ? ZoneOffset.ofHours(hours) : name.contains("/") ? ZoneId.of(name) : null;
        } catch (DateTimeException unknown) {
            return null;
        }
    }
}
