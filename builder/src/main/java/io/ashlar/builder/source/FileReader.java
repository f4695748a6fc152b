package io.ashlar.builder.source;

import io.ashlar.schema.star.Table;
import io.ashlar.storage.vector.Batch;
import io.ashlar.storage.vector.Cursor;
import io.ashlar.storage.vector.Vector;
import java.util.ArrayList;
import java.util.List;

/** Reads a table's fields from files, finding each by name in each file. */
record FileReader(FileFormat format, SourceOptions options, List<Table.Field> fields) {
    Cursor<Batch> open(Split.Run run) {
        FileLayout layout = new FileLayout(run.file(), format);
        List<String> names = fields.stream().map(Table.Field::name).toList();
        names.forEach(name -> layout.content(name, options));
        List<Conversion> conversions =
                fields.stream().map(field -> new Conversion(field.type(), options)).toList();
        return layout.open(format, run.first(), run.last(), names).map(rows -> {
            List<Vector> columns = new ArrayList<>(names.size());
            for (int i = 0; i < names.size(); i++) {
                try {
                    columns.add(conversions.get(i).apply(rows.batch().column(i)));
                } catch (BadValue e) {
                    throw e.in(rows.places(), names.get(i));
                }
            }
            return new Batch(rows.batch().size(), columns);
        });
    }
}
