package dev.replicheck.testkit.check;

import dev.replicheck.runtime.Game;
import dev.replicheck.runtime.codec.MalformedDataException;
import dev.replicheck.runtime.internal.document.Origin;
import dev.replicheck.runtime.internal.document.TextFiles;
import dev.replicheck.runtime.internal.game.GameDefinition;
import dev.replicheck.runtime.internal.game.SchemaFile;
import dev.replicheck.runtime.reflect.InvalidDataException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.List;
import org.assertj.core.api.AbstractAssert;

/** Assertions on a build of a game, against the file that {@link Game#writeSchema} wrote for an earlier one. */
public final class BuildAssert extends AbstractAssert<BuildAssert, Game> {
    private static final int MAX_SCHEMA_BYTES = 16 << 20;

    private BuildAssert(Game actual) {
        super(actual, BuildAssert.class);
    }

    /** Starts an assertion on a build. It needs no simulation. */
    public static BuildAssert assertThatBuild(Game build) {
        return new BuildAssert(build);
    }

    /**
     * Verifies that the build can be rolled out: it runs beside the earlier one's servers and clients, and reads all that
     * they save.
     *
     * @throws InvalidDataException if the file is missing or is no schema
     */
    public BuildAssert canFollow(Path earlierSchema) {
        return verify(earlierSchema, true);
    }

    /** Verifies only that the build reads all that the earlier one saves, as it must after every node has stopped. */
    public BuildAssert canReadSavesOf(Path earlierSchema) {
        return verify(earlierSchema, false);
    }

    private BuildAssert verify(Path file, boolean sideBySide) {
        isNotNull();
        List<String> obstacles = obstacles(file, sideBySide);
        if (!obstacles.isEmpty()) {
            failWithMessage(
                    "This build cannot %s the one in %s:%n  %s",
                    sideBySide ? "follow" : "read all saves of",
                    file,
                    String.join(System.lineSeparator() + "  ", obstacles));
        }
        return this;
    }

    /** Throws {@link InvalidDataException}, with the file and the line, if that is no schema. */
    private List<String> obstacles(Path file, boolean sideBySide) {
        Origin origin = new Origin(file.toString(), 0);
        try {
            if (Files.size(file) > MAX_SCHEMA_BYTES) {
                throw origin.refuse("", "a schema takes " + MAX_SCHEMA_BYTES + " bytes at most");
            }
            String text = TextFiles.decode(file.toString(), Files.readAllBytes(file));
            return SchemaFile.obstacles(GameDefinition.of(actual), text, sideBySide);
        } catch (NoSuchFileException e) {
            throw origin.refuse("", "no such file; write it with game.writeSchema(path) in the build that is live", e);
        } catch (IOException e) {
            throw origin.refuse("", "cannot be read: " + e, e);
        } catch (MalformedDataException e) {
            throw origin.refuse("", String.valueOf(e.getMessage()), e);
        }
    }
}
