package io.ashlar.schema.star;

/** A table's name in SQL, spelled as in the model. */
public record TableName(String schema, String name) {
    public static final String DEFAULT_SCHEMA = "default";

    @Override
    public String toString() {
        return schema.equals(DEFAULT_SCHEMA) ? name : schema + "." + name;
    }
}
