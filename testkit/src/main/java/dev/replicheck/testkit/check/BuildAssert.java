package dev.replicheck.testkit.check;

import dev.replicheck.runtime.Game;
import dev.replicheck.runtime.internal.game.GameDefinition;
import dev.replicheck.runtime.internal.game.SchemaFile;
import java.nio.file.Path;
import java.util.List;
import org.assertj.core.api.AbstractAssert;

/** Assertions on a build of a game, against the file that {@link Game#writeSchema} wrote for an earlier one. */
public final class BuildAssert extends AbstractAssert<BuildAssert, Game> {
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
     * @throws dev.replicheck.runtime.reflect.InvalidDataException if the file is missing or is no schema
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
        List<String> obstacles =
                GameDefinition.of(actual).schema().obstaclesToFollowing(SchemaFile.read(file), sideBySide);
        if (!obstacles.isEmpty()) {
            failWithMessage(
                    "This build cannot %s the one in %s:%n  %s",
                    sideBySide ? "follow" : "read all saves of",
                    file,
                    String.join(System.lineSeparator() + "  ", obstacles));
        }
        return this;
    }
}
