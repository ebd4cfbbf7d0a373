package dev.replicheck.runtime.internal.game;

import dev.replicheck.runtime.codec.MalformedDataException;
import dev.replicheck.runtime.internal.document.Origin;
import dev.replicheck.runtime.internal.document.TextFiles;
import dev.replicheck.runtime.internal.schema.Schema;
import dev.replicheck.runtime.internal.schema.SchemaText;
import dev.replicheck.runtime.reflect.InvalidDataException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;

/** Reads the schema that a user has checked in. */
public final class SchemaFile {
    private static final int MAX_BYTES = 16 << 20;

    private SchemaFile() {}

    /** Returns the schema, or throws {@link InvalidDataException} with the file and the line. */
    public static Schema read(Path file) {
        Origin origin = new Origin(file.toString(), 0);
        try {
            if (Files.size(file) > MAX_BYTES) {
                throw origin.refuse("", "a schema takes " + MAX_BYTES + " bytes at most");
            }
            return new Schema(SchemaText.parse(TextFiles.decode(file.toString(), Files.readAllBytes(file))));
        } catch (NoSuchFileException e) {
            throw origin.refuse("", "no such file; write it with game.writeSchema(path) in the build that is live", e);
        } catch (IOException e) {
            throw origin.refuse("", "cannot be read: " + e, e);
        } catch (MalformedDataException e) {
            throw origin.refuse("", String.valueOf(e.getMessage()), e);
        }
    }
}
