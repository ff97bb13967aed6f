package subak.core.project;

/** A name and its type: all that a reader needs to know of a column. */
public record Field(String name, DataType type) {}
