package io.ashlar.jdbc.remote;

import com.google.common.base.Enums;
import com.google.protobuf.CodedInputStream;
import io.ashlar.jdbc.session.Description;
import io.ashlar.jdbc.session.Outline;
import io.ashlar.planner.QueryPlan;
import io.ashlar.schema.AshlarException;
import io.ashlar.schema.Json;
import io.ashlar.schema.expr.SqlType;
import io.ashlar.schema.star.TableName;
import io.ashlar.storage.vector.Batch;
import io.ashlar.storage.vector.Vector;
import java.io.DataInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads a reply's {@link Frame}s as they arrive. An error among them is thrown. */
final class ReplyReader {
    private static final List<Frame> FRAMES = List.of(Frame.values());
    private static final List<SqlType.Kind> KINDS = List.of(SqlType.Kind.values());

    private final DataInputStream frames;
    private CodedInputStream in = CodedInputStream.newInstance(new byte[0]);

    ReplyReader(InputStream stream) {
        frames = new DataInputStream(stream);
    }

    long pin() throws IOException {
        expect(Frame.PIN, advance());
        return in.readUInt64();
    }

    Outline outline() throws IOException {
        expect(Frame.OUTLINE, advance());
        return Json.read(in.readByteArray(), Outline.class);
    }

    Description description() throws IOException {
        expect(Frame.DESCRIPTION, advance());
        List<QueryPlan.ResultColumn> columns = new ArrayList<>();
        for (int left = in.readUInt32(); left > 0; left--) {
            String label = in.readString();
            String name = in.readString();
            SqlType type = type();
            boolean nullable = in.readBool();
            TableName table = in.readBool() ? new TableName(in.readString(), in.readString()) : null;
            columns.add(new QueryPlan.ResultColumn(label, type, nullable, table, name));
        }
        List<SqlType> parameters = new ArrayList<>();
        for (int left = in.readUInt32(); left > 0; left--) {
            parameters.add(type());
        }
        return new Description(columns, parameters);
    }

    /** Null at the end. */
    @Nullable
    Batch rows() throws IOException {
        Frame frame = advance();
        if (frame == Frame.END) {
            return null;
        }
        expect(Frame.ROWS, frame);
        int rows = in.readUInt32();
        List<Vector> columns = new ArrayList<>();
        for (int left = in.readUInt32(); left > 0; left--) {
            SqlType type = type();
            columns.add(in.readBool() ? longs(type, rows) : texts(type, rows));
        }
        return new Batch(rows, columns);
    }

    void end() throws IOException {
        expect(Frame.END, advance());
    }

    private Frame advance() throws IOException {
        int kind = frames.readUnsignedByte();
        int length = frames.readInt();
        if (kind >= FRAMES.size() || length < 0) {
            throw new IOException("its reply is garbled");
        }
        byte[] body = new byte[length];
        frames.readFully(body);
        in = CodedInputStream.newInstance(body);
        if (FRAMES.get(kind) == Frame.ERROR) {
            throw new AshlarException(code(in.readString()), in.readString());
        }
        return FRAMES.get(kind);
    }

    private static AshlarException.Code code(String name) {
        return Enums.getIfPresent(AshlarException.Code.class, name).or(AshlarException.Code.INTERNAL);
    }

    private static void expect(Frame expected, Frame found) throws IOException {
        if (found != expected) {
            throw new IOException("its reply has %s in place of %s".formatted(found, expected));
        }
    }

    private SqlType type() throws IOException {
        return new SqlType(KINDS.get(in.readUInt32()), in.readUInt32(), in.readUInt32());
    }

    private Vector longs(SqlType type, int rows) throws IOException {
        long[] longs = new long[rows];
        boolean[] nulls = in.readBool() ? new boolean[rows] : null;
        for (int row = 0; row < rows; row++) {
            if (nulls != null && in.readBool()) {
                nulls[row] = true;
            } else {
                longs[row] = in.readSInt64();
            }
        }
        return Vector.ofLongs(type, longs, nulls, rows);
    }

    private Vector texts(SqlType type, int rows) throws IOException {
        @Nullable Object[] values = new Object[rows];
        List<Object> seen = new ArrayList<>();
        for (int row = 0; row < rows; row++) {
            int mark = in.readUInt32();
            if (mark == Frame.NEW_TEXT) {
                String text = in.readString();
                Object value = type.kind() == SqlType.Kind.DECIMAL ? new BigDecimal(text) : text;
                seen.add(value);
                values[row] = value;
            } else if (mark != Frame.NULL_TEXT) {
                values[row] = seen.get(mark - Frame.FIRST_REPEAT);
            }
        }
        return Vector.ofObjects(type, values, rows);
    }
}
