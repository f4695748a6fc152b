package io.ashlar.builder.source;

import io.ashlar.schema.star.Table;
import io.ashlar.storage.vector.Batch;
import io.ashlar.storage.vector.Cursor;
import java.util.List;

/** Reads a table's fields from files, finding each by name in each file. */
record FileReader(FileFormat format, SourceOptions options, List<Table.Field> fields) {
    Cursor<Batch> open(Split.Run run) {
        FileLayout layout = new FileLayout(run.file(), format, options);
        List<String> names = fields.stream().map(Table.Field::name).toList();
        names.forEach(name -> layout.content(name));
        List<Conversion> conversions = fields.stream()
                .map(field -> new Conversion(field.type(), options))
                .toList();
        return layout.open(run.first(), run.last(), names)
                .map(rows -> FileFormat.Rows.of(
                                rows.size(),
                                rows.places(),
                                names,
                                i -> conversions
                                        .get(i)
                                        .apply(rows.columns()
                                                .get(i, fields.get(i).type())))
                        .batch());
    }
}
