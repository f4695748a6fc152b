package io.ashlar.builder.source;

import com.google.common.base.Utf8;
import io.ashlar.schema.AshlarException;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.Reader;
import java.nio.charset.Charset;
import java.nio.charset.CodingErrorAction;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Locale;
import org.apache.commons.io.ByteOrderMark;
import org.apache.commons.io.IOUtils;
import org.apache.commons.io.input.BOMInputStream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.compress.CompressionCodec;
import org.apache.hadoop.io.compress.CompressionCodecFactory;

/** Opens a file as text. */
final class TextFile {
    static final String ENCODING = "encoding";

    /** Stands for bytes that are not in the encoding, so that the parser can tell their line. No text has it alone. */
    private static final char UNDECODABLE = (char) 0xDFFF;

    private static final int TYPICAL_ROW_BYTES = 60;

    private TextFile() {}

    static List<FileFormat.Piece> pieces(DataFile file) {
        return List.of(new FileFormat.Piece(file, 0, file.length() / TYPICAL_ROW_BYTES + 1));
    }

    static Reader open(DataFile file, SourceOptions options, Configuration hadoop) throws IOException {
        Charset declared = encoding(options);
        CompressionCodec codec = new CompressionCodecFactory(hadoop)
                .getCodec(new Path(null, null, file.path().getName().toLowerCase(Locale.ROOT)));
        InputStream stored = file.path().getFileSystem(hadoop).open(file.path());
        try {
            BOMInputStream bytes = BOMInputStream.builder()
                    .setInputStream(codec == null ? stored : codec.createInputStream(stored))
                    .setByteOrderMarks(ByteOrderMark.UTF_8, ByteOrderMark.UTF_16LE, ByteOrderMark.UTF_16BE)
                    .get();
            Charset charset = bytes.hasBOM() ? Charset.forName(bytes.getBOMCharsetName()) : declared;
            return new InputStreamReader(
                    bytes,
                    charset.newDecoder()
                            .onMalformedInput(CodingErrorAction.REPLACE)
                            .onUnmappableCharacter(CodingErrorAction.REPLACE)
                            .replaceWith(String.valueOf(UNDECODABLE)));
        } catch (IOException e) {
            IOUtils.closeQuietly(stored);
            throw e;
        }
    }

    /** Whether text from {@link #open} came wholly from bytes of the encoding. */
    static boolean isDecoded(String text) {
        for (int at = text.indexOf(UNDECODABLE); at >= 0; at = text.indexOf(UNDECODABLE, at + 1)) {
            if (at == 0 || !Character.isHighSurrogate(text.charAt(at - 1))) {
                return false;
            }
        }
        return true;
    }

    static AshlarException notInEncoding(String text, String place, String column, SourceOptions options) {
        return new BadValue(
                        0,
                        text.replace(UNDECODABLE, '?'),
                        "has bytes that are not %s text. Set the source's \"encoding\" to the file's, such as \"windows-1252\" or \"UTF-16LE\"."
                                .formatted(encoding(options)))
                .in(row -> place, column);
    }

    /** Text as the binary formats hold it. */
    static String utf8(byte[] bytes, int offset, int length, int row) {
        String text = length == 0 ? "" : new String(bytes, offset, length, StandardCharsets.UTF_8);
        if (text.indexOf(0xFFFD) >= 0 && !Utf8.isWellFormed(bytes, offset, length)) {
            throw new BadValue(row, text, "is not UTF-8 text. List the column in the table's \"exclude\".");
        }
        return text;
    }

    private static Charset encoding(SourceOptions options) {
        return options.read(ENCODING, "the name of a character set, such as UTF-8 or windows-1252", Charset::forName)
                .orElse(StandardCharsets.UTF_8);
    }
}
