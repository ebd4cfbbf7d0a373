package dev.replicheck.specs.builds;

import static org.assertj.core.api.Assertions.assertThat;

import dev.replicheck.runtime.NetworkBehaviour;
import dev.replicheck.runtime.NetworkMap;
import dev.replicheck.runtime.NetworkVariable;
import dev.replicheck.runtime.Persist;
import dev.replicheck.runtime.codec.ByteReader;
import dev.replicheck.runtime.codec.ByteWriter;
import dev.replicheck.runtime.codec.NetworkSerializable;
import dev.replicheck.testkit.SimTest;
import dev.replicheck.testkit.Simulation;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;

/** Changes deep inside a map's keys and values. */
@Tag("D1")
@SuppressWarnings("SameNameButDifferent") // Each build has its own classes under the same names.
class NestedShapesTest {
    static final class Dye implements NetworkSerializable {
        int colour;

        @Override
        public void write(ByteWriter out) {
            out.writeInt(colour);
        }

        @Override
        public void read(ByteReader in) {
            colour = in.readInt();
        }
    }

    interface First {
        enum Side {
            LEFT,
            RIGHT
        }

        record Slot(Side side, int row) {}

        record Gem(int cut, Dye dye, int carats) {}

        final class Hero extends NetworkBehaviour {
            @Persist
            final NetworkMap<Slot, List<Gem>> gems = new NetworkMap<>();
        }
    }

    interface Shuffled {
        enum Side {
            @Persist(formerly = "RIGHT")
            STARBOARD,
            LEFT
        }

        record Slot(long row, Side side) {}

        record Gem(double carats, short cut, Dye dye) {}

        final class Hero extends NetworkBehaviour {
            @Persist
            final NetworkMap<Slot, List<Gem>> gems = new NetworkMap<>();
        }
    }

    interface Narrowed {
        record Slot(First.Side side, byte row) {}

        final class Hero extends NetworkBehaviour {
            @Persist
            final NetworkMap<Slot, List<First.Gem>> gems = new NetworkMap<>();
        }
    }

    interface Undyed {
        record Gem(int cut, int dye, int carats) {}

        final class Hero extends NetworkBehaviour {
            @Persist
            final NetworkMap<First.Slot, List<Gem>> gems = new NetworkMap<>();
        }
    }

    interface Flattened {
        final class Hero extends NetworkBehaviour {
            @Persist
            final NetworkVariable<List<First.Gem>> gems = new NetworkVariable<>(List.of());
        }
    }

    interface Rowless {
        record Slot(First.Side side) {}

        final class Hero extends NetworkBehaviour {
            @Persist
            final NetworkMap<Slot, List<First.Gem>> gems = new NetworkMap<>();
        }
    }

    private static final First.Slot SLOT = new First.Slot(First.Side.RIGHT, 300);

    private Redeploys game;

    @BeforeEach
    void saveAGem(Simulation sim) {
        Dye red = new Dye();
        red.colour = 0xff0000;
        game = new Redeploys(sim, First.Hero.class, it -> it.gems.put(SLOT, List.of(new First.Gem(7, red, 12))));
    }

    @SimTest(seeds = 1)
    void reorderedRenamedAndRetypedPartsAreFollowedThereAndBack() {
        Shuffled.Gem gem = game.deploy(Shuffled.Hero.class)
                .gems
                .get(new Shuffled.Slot(300, Shuffled.Side.STARBOARD))
                .get(0);

        assertThat(List.of(gem.carats(), gem.cut(), gem.dye().colour)).isEqualTo(List.of(12.0, (short) 7, 0xff0000));
        assertTheGemIsWhole();
    }

    @SimTest(seeds = 1)
    void whatDoesNotFitIsRefusedWithBothShapes() {
        assertThat(game.refusalBy(Narrowed.Hero.class))
                .contains("'ann'", "Hero.gems", "row: Byte", "row: Integer", "no Byte is exactly 300");
        assertTheGemIsWhole();
        assertThat(game.refusalBy(Undyed.Hero.class))
                .contains("dye: Integer", "dye: custom(Dye)", "in dye, the type differs");
        assertTheGemIsWhole();
        assertThat(game.refusalBy(Flattened.Hero.class))
                .contains("Hero.gems is List<Gem(", "in this build and a map of Slot(");
        assertTheGemIsWhole();
    }

    @SimTest(seeds = 1)
    void anEntryWhoseKeyHasMoreThanABuildKnowsIsWarnedOfAndKept(Simulation sim) {
        assertThat(game.deploy(Rowless.Hero.class).gems).isEmpty();

        assertThat(sim.warnings())
                .anyMatch(it -> it.contains("Hero.gems of 'ann' keeps a value that this build is not shown"));
        assertTheGemIsWhole();
    }

    private void assertTheGemIsWhole() {
        First.Gem gem = game.deploy(First.Hero.class).gems.get(SLOT).get(0);
        assertThat(List.of(gem.cut(), gem.dye().colour, gem.carats())).containsExactly(7, 0xff0000, 12);
    }
}
