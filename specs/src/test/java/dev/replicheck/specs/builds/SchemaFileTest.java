package dev.replicheck.specs.builds;

import static dev.replicheck.testkit.check.BuildAssert.assertThatBuild;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.replicheck.runtime.Game;
import dev.replicheck.runtime.NetworkBehaviour;
import dev.replicheck.runtime.NetworkVariable;
import dev.replicheck.runtime.Persist;
import dev.replicheck.runtime.reflect.InvalidDataException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("D9")
class SchemaFileTest {
    private static final Path LIVE = Path.of("src/test/resources/builds/live.schema");

    interface Careless {

        final class Hero extends NetworkBehaviour {
            @Persist
            final NetworkVariable<Integer> coins = new NetworkVariable<>(0);

            @Persist
            final NetworkVariable<String> favourite = new NetworkVariable<>("");
        }
    }

    interface Widened {

        final class Hero extends NetworkBehaviour {
            @Persist
            final NetworkVariable<Long> gold = new NetworkVariable<>(0L);
        }
    }

    interface Rounded {

        final class Hero extends NetworkBehaviour {
            @Persist
            final NetworkVariable<Float> gold = new NetworkVariable<>(0f);
        }
    }

    @TempDir
    Path folder;

    @Test
    void theNextBuildCanFollowTheLiveOne() {
        Game nextBuild = New.GAME;
        // docs:begin can-follow
        assertThatBuild(nextBuild).canFollow(Path.of("src/test/resources/builds/live.schema"));
        // docs:end can-follow
    }

    @Test
    void theFileIsWrittenAsItsSampleIs() throws IOException {
        Old.GAME.writeSchema(folder.resolve("live.schema"));

        assertThat(Files.readAllLines(folder.resolve("live.schema"))).isEqualTo(Files.readAllLines(LIVE));
    }

    @Test
    void aRollbackIsCheckedInTheSameWay() {
        New.GAME.writeSchema(folder.resolve("next.schema"));

        assertThatBuild(Old.GAME).canFollow(folder.resolve("next.schema"));
    }

    @Test
    void everyObstacleIsListed() {
        assertThatThrownBy(() -> assertThatBuild(Game.of(Careless.Hero.class)).canFollow(LIVE))
                .hasMessageContainingAll(
                        "Hero.favourite is String now and enum Kind(SWORD, SHIELD) before: the type differs",
                        "Hero.coins seems to be Hero.gold renamed");
    }

    @Test
    void aWiderNumberReadsEverySaveButCannotRunBesideTheNarrower() {
        assertThatBuild(Game.of(Widened.Hero.class)).canReadSavesOf(LIVE);
        assertThatThrownBy(() -> assertThatBuild(Game.of(Widened.Hero.class)).canFollow(LIVE))
                .hasMessageContaining("Hero.gold is Long now and Integer before");
        assertThatThrownBy(() -> assertThatBuild(Game.of(Rounded.Hero.class)).canReadSavesOf(LIVE))
                .hasMessageContaining("not every Integer is exactly one Float");
    }

    @Test
    void aFileAsAnEditorSavesItIsTheSame() throws IOException {
        String edited = "\uFEFF# Live since March\r\n"
                + Files.readString(LIVE).replace("\n", " \r\n\r\n").replace("  ", "\t");
        Path file = Files.writeString(folder.resolve("edited.schema"), edited);

        assertThatBuild(New.GAME).canFollow(file);
        assertThatThrownBy(() -> assertThatBuild(Game.of(Widened.Hero.class)).canFollow(file))
                .hasMessageContaining("Hero.gold");
    }

    @Test
    void aFileThatIsMissingCutShortOrNewerNeverPasses() throws IOException {
        String text = Files.readString(LIVE);
        Map<String, String> complaints = Map.of(
                text.substring(0, text.indexOf("  variable gold")), "cut short",
                text.replace("schema 1", "schema 2"), "line 1: it has format version 2",
                text.replace("component Hero", "<<<<<<< HEAD"), "expected a component");

        assertThatThrownBy(() -> assertThatBuild(New.GAME).canFollow(folder.resolve("none")))
                .hasMessageContaining("writeSchema");
        for (Map.Entry<String, String> bad : complaints.entrySet()) {
            Path file = Files.writeString(folder.resolve("bad.schema"), bad.getKey());
            assertThatThrownBy(() -> assertThatBuild(New.GAME).canFollow(file))
                    .isInstanceOf(InvalidDataException.class)
                    .hasMessageContainingAll("bad.schema", bad.getValue());
        }
    }
}
