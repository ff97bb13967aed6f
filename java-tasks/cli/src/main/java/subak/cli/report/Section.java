package subak.cli.report;

import java.util.List;
import subak.cli.monitor.Level;
import subak.core.Words;

/** The part of the page about one source, one feature set, or the runs. */
record Section(String kind, String name, List<Figure> figures, List<Panel> panels) {
    record Figure(String label, String value, Level level) {
        static Figure count(String label, long count) {
            return new Figure(label, Words.number(count), Level.OK);
        }

        /** A count that should be zero. */
        static Figure faults(String label, long count, Level level) {
            return new Figure(label, Words.number(count), count == 0 ? Level.OK : level);
        }
    }
}
