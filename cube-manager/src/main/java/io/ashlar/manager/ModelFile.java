package io.ashlar.manager;

import io.ashlar.schema.AshlarException;
import io.ashlar.schema.model.Model;
import io.ashlar.schema.model.ModelReader;
import java.io.IOException;
import java.nio.charset.CharacterCodingException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Objects;

/** A model file, read and checked as far as it can be without its sources. */
record ModelFile(String text, Path folder, Model model) {
    static ModelFile read(Path file) {
        String text = text(file, "model file", ModelReader.MOST_BYTES);
        Path folder = Objects.requireNonNull(file.toAbsolutePath().normalize().getParent());
        return new ModelFile(text, folder, ModelReader.read(file.toString(), text));
    }

    Path resolve(String path) {
        try {
            return folder.resolve(path).normalize();
        } catch (InvalidPathException e) {
            throw new AshlarException(AshlarException.Code.BAD_MODEL, "This is not a path: " + e.getReason() + ".", e);
        }
    }

    /** The whole of a UTF-8 file, without its byte-order mark. */
    static String text(Path file, String what, int mostBytes) {
        String problem;
        try {
            if (Files.size(file) <= mostBytes) {
                String text = Files.readString(file);
                return text.startsWith("\uFEFF") ? text.substring(1) : text;
            }
            problem = "is larger than " + (mostBytes >> 20) + " MiB, which is the limit. Is it the right file?";
        } catch (NoSuchFileException e) {
            problem = "does not exist. Check the path.";
        } catch (AccessDeniedException e) {
            problem = "may not be read. Check its permissions.";
        } catch (CharacterCodingException e) {
            problem = "is not UTF-8 text. Save it as UTF-8.";
        } catch (IOException e) {
            problem = "cannot be read: " + e.getMessage() + ".";
        }
        throw new AshlarException(
                AshlarException.Code.BAD_MODEL,
                "The " + what + " " + file.toAbsolutePath().normalize() + " " + problem);
    }
}
