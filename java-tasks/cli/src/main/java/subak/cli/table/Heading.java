package subak.cli.table;

/** A column of a printed table. Every cell is text, and its kind says how JSON holds it and how it is aligned. */
record Heading(String name, Kind kind) {
    enum Kind {
        TEXT,
        NUMBER,
        TIME,
        /** A boolean, list, map or struct. */
        JSON
    }
}
