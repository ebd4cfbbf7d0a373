package dev.replicheck.specs.builds;

import static dev.replicheck.testkit.check.BuildAssert.assertThatBuild;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.replicheck.runtime.Game;
import dev.replicheck.runtime.NetworkBehaviour;
import dev.replicheck.runtime.NetworkVariable;
import dev.replicheck.runtime.Persist;
import dev.replicheck.runtime.Spawn;
import dev.replicheck.runtime.entity.Component;
import dev.replicheck.runtime.entity.EntityRef;
import dev.replicheck.runtime.reflect.Converter;
import dev.replicheck.runtime.reflect.Length;
import dev.replicheck.runtime.reflect.Range;
import dev.replicheck.runtime.reflect.SavedAs;
import dev.replicheck.runtime.reflect.SavedFields;
import dev.replicheck.runtime.reflect.Setting;
import dev.replicheck.runtime.reflect.Validate;
import dev.replicheck.runtime.reflect.Validator;
import dev.replicheck.runtime.reflect.Version;
import dev.replicheck.runtime.slice.SliceLibrary;
import dev.replicheck.testkit.SimTest;
import dev.replicheck.testkit.Simulation;
import dev.replicheck.testkit.cluster.Cluster;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Changes that keep every shape, and would still lose what is saved or leave it unrestorable. */
@Tag("D9")
class LostSavesTest {
    record Slot(@Range(min = 0, max = 99) int count) {}

    static final class Box extends NetworkBehaviour {
        @Setting
        @Range(min = 1, max = 9)
        int size = 1;

        @Setting
        String label = "";

        @Setting
        List<Slot> slots = List.of();

        @Persist
        final NetworkVariable<Integer> gold = new NetworkVariable<>(0);
    }

    @SavedAs("Box")
    static final class Unsaved extends NetworkBehaviour {
        final NetworkVariable<Integer> gold = new NetworkVariable<>(0);
    }

    @SavedAs("Box")
    static final class Swapped extends NetworkBehaviour {
        @Setting
        int gold;

        @Persist
        final NetworkVariable<String> label = new NetworkVariable<>("");
    }

    @SavedAs("Box")
    static final class Renamed extends NetworkBehaviour {
        @Setting
        int capacity = 1;
    }

    record SmallSlot(@Range(min = 0, max = 9.5) int count) {}

    static final class Even implements Validator<Integer> {
        @Override
        public Optional<String> problemWith(Integer value) {
            return value % 2 == 0 ? Optional.empty() : Optional.of("must be even");
        }
    }

    @SavedAs("Box")
    static final class Tight extends NetworkBehaviour {
        @Setting
        @Range(min = 1, max = 3)
        @Validate(Even.class)
        int size = 2;

        @Setting
        @Length(max = 8)
        String label = "";

        @Setting
        List<SmallSlot> slots = List.of();
    }

    @SavedAs("Box")
    static final class Required extends NetworkBehaviour {
        @Setting
        @Nullable
        Boolean locked;
    }

    @SavedAs("Box")
    static final class Retyped extends NetworkBehaviour {
        @Setting
        long size = 1;

        @Setting
        boolean label;
    }

    @SavedAs("Box")
    static final class Careful extends NetworkBehaviour {
        @Setting(name = "size")
        @Range(min = 0)
        int capacity = 1;

        @Setting
        boolean locked;

        final NetworkVariable<Integer> shownGold = new NetworkVariable<>(0);
    }

    @SavedAs("Box")
    @Version(value = 2, converter = Shrink.class)
    static final class Converted extends NetworkBehaviour {
        @Setting
        @Range(min = 1, max = 3)
        int size = 1;

        final NetworkVariable<Integer> gold = new NetworkVariable<>(0);
    }

    static final class Shrink implements Converter {
        @Override
        public void upgrade(int from, SavedFields saved) {
            saved.get("size", Integer.class).ifPresent(size -> saved.set("size", Math.min(size, 3)));
            saved.remove("gold");
        }
    }

    static final class Lock extends Component {
        @Setting
        @Nullable
        String code;
    }

    static final class Padlock extends Component {
        @Setting
        String code = "";
    }

    enum Metal {
        IRON,
        GOLD
    }

    record Part(Metal metal, Duration wear) {}

    static final class Rack extends Component {
        @Setting
        Metal frame = Metal.GOLD;

        @Setting
        Map<UUID, Part> parts = Map.of();

        @Setting
        EntityRef<Box> box = EntityRef.none();
    }

    enum NewMetal {
        @Persist(formerly = "IRON")
        STEEL
    }

    record NewPart(NewMetal metal, Duration wear, int weight) {}

    @SavedAs("Rack")
    static final class NewRack extends Component {
        @Setting
        NewMetal frame = NewMetal.STEEL;

        @Setting
        Map<UUID, NewPart> parts = Map.of();
    }

    private static final String SAVED_BOX = "{\"Box\": {}, \"PersistentEntity\": {}}";

    private Path live;

    @BeforeEach
    void goLive(@TempDir Path folder) {
        live = folder.resolve("live.schema");
        Game.of(Box.class).writeSchema(live);
    }

    @Test
    void aFieldThatIsNoLongerSaved() {
        assertBothFail(Game.of(Unsaved.class), "Box.gold has @Persist before and not now", "another name");
    }

    @Test
    void aFieldThatBecomesASettingOrTheReverse() {
        assertBothFail(
                Game.of(Swapped.class),
                "Box.gold is a setting now and a variable before",
                "Box.label is a variable now and a setting before",
                "converter");
    }

    @Test
    void aRenamedSetting() {
        assertBothFail(
                Game.of(Renamed.class), "Box.capacity seems to be Box.size renamed", "@Setting(name = \"size\")");
    }

    @Test
    void aRenamedComponentThatHasOnlySettings() {
        Game.of(Lock.class).writeSchema(live);

        assertBothFail(Game.of(Padlock.class), "Padlock seems to be Lock renamed", "formerly = \"Lock\"");
    }

    @Test
    void aTighterLimitAtAnyDepth() {
        assertBothFail(
                Game.of(Tight.class),
                "The range of Box.size is from 1 to 3 now and from 1 to 9 before",
                "Box.size has @Validate now and not before",
                "The length of Box.label is from 0 to 8 now and unlimited before",
                "The range of Box.slots[].count is from 0 to 9.5 now and from 0 to 99 before",
                "converter");
    }

    @Test
    void aNewSettingWithoutADefault() {
        assertBothFail(Game.of(Required.class), "Box.locked is new and has no valid default");
        assertBothFail(
                Game.builder()
                        .components(Box.class, Lock.class)
                        .addTo(Box.class, Lock.class)
                        .build(),
                "Lock.code is new and has no valid default");
    }

    @Test
    void aSettingOfAnotherTypeUnlessThatIsAWiderNumber() {
        assertThatThrownBy(() -> assertThatBuild(Game.of(Retyped.class)).canReadSavesOf(live))
                .hasMessageContaining("Box.label is Boolean now and String before")
                .hasMessageNotContaining("Box.size");
    }

    @Test
    void aConstantOrAnItemThatSettingsCanNoLongerRead() {
        Game.of(Rack.class).writeSchema(live);

        assertThatBuild(Game.of(Rack.class)).canFollow(live);
        assertBothFail(
                Game.of(NewRack.class),
                "Rack.frame is enum NewMetal(STEEL/IRON) now",
                "Rack.parts[].metal is enum",
                "Rack.parts[].weight is new");
    }

    @SavedAs("Box")
    static final class Narrower extends NetworkBehaviour {
        @Setting
        @Range(min = 1, max = 3)
        int size = 1;
    }

    @SimTest(seeds = 1)
    void nodesDoNotRefuseEachOtherOverALimit(Simulation sim) {
        Cluster cluster = Cluster.of(Game.of(Box.class)).workers(2).start(sim);
        cluster.spawn(Spawn.of("box", Box.class).persistent().init(it -> it.size = 2));

        cluster.rollOut(Game.of(Narrower.class));
        cluster.settle();

        assertThat(cluster.find("box", Narrower.class).latest().size).isEqualTo(2);
    }

    @Test
    void aRenamedLevelOrSavedEntity() {
        level("town", "bank", SAVED_BOX).writeSchema(live);

        assertBothFail(
                level("city", "bank", SAVED_BOX), "'bank' in the level 'city' seems to be 'bank' in the level 'town'");
        assertBothFail(level("town", "vault", SAVED_BOX), "'vault' in the level 'town' seems to be 'bank'", "old name");
    }

    @Test
    void aLevelsEntityThatIsNoLongerSaved() {
        level("town", "cart", "{\"Transform\": {}, \"PersistentEntity\": {}}").writeSchema(live);

        assertBothFail(
                level("town", "cart", "{\"Transform\": {}}"),
                "'cart' in the level 'town' has a PersistentEntity before and not now");
    }

    @Test
    void removalsWiderLimitsAndConvertedChangesPass() {
        assertThatBuild(Game.of(Box.class, Lock.class)).canFollow(live);
        assertThatBuild(Game.of(Careful.class)).canFollow(live).canReadSavesOf(live);
        assertThatBuild(Game.of(Converted.class)).canReadSavesOf(live);

        level("town", "bank", SAVED_BOX).writeSchema(live);
        assertThatBuild(level("town", "bank", SAVED_BOX)).canFollow(live);
        assertThatBuild(Game.of(Box.class)).canReadSavesOf(live);
        assertThatBuild(level("town", "cart", "{\"Transform\": {}, \"PersistentEntity\": {}}"))
                .canReadSavesOf(live);
    }

    private void assertBothFail(Game build, String... words) {
        assertThatThrownBy(() -> assertThatBuild(build).canFollow(live)).hasMessageContainingAll(words);
        assertThatThrownBy(() -> assertThatBuild(build).canReadSavesOf(live)).hasMessageContainingAll(words);
    }

    private static Game level(String name, String entity, String components) {
        Game game = Game.of(Box.class);
        String text = "{\"entities\": {\"" + entity + "\": " + components + "}}";
        return game.toBuilder()
                .level(SliceLibrary.ofTexts(game.componentTypes(), Map.of(name + ".json", text))
                        .load(name))
                .build();
    }
}
