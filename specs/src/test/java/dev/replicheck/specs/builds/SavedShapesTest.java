package dev.replicheck.specs.builds;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.entry;

import dev.replicheck.runtime.NetworkBehaviour;
import dev.replicheck.runtime.NetworkMap;
import dev.replicheck.runtime.NetworkVariable;
import dev.replicheck.runtime.Persist;
import dev.replicheck.testkit.SimTest;
import dev.replicheck.testkit.Simulation;
import java.util.List;
import org.junit.jupiter.api.Tag;

/** A record meets a build that gives a field another shape. */
@Tag("D1")
@SuppressWarnings("SameNameButDifferent") // Each build has its own classes under the same names.
class SavedShapesTest {
    interface Whole {

        final class Hero extends NetworkBehaviour {
            @Persist
            final NetworkVariable<Integer> gold = new NetworkVariable<>(0);

            @Persist
            final NetworkMap<Integer, List<Integer>> prices = new NetworkMap<>();
        }
    }

    interface Fractional {

        final class Hero extends NetworkBehaviour {
            @Persist
            final NetworkVariable<Float> gold = new NetworkVariable<>(0f);

            @Persist
            final NetworkMap<Long, List<Double>> prices = new NetworkMap<>();
        }
    }

    interface Worded {

        final class Hero extends NetworkBehaviour {
            @Persist
            final NetworkVariable<String> gold = new NetworkVariable<>("");
        }
    }

    interface ItemFirst {
        record Stack(int item, int count) {}

        final class Hero extends NetworkBehaviour {
            @Persist
            final NetworkMap<Stack, Stack> bag = new NetworkMap<>();
        }
    }

    interface CountFirst {
        record Stack(int count, int item) {}

        final class Hero extends NetworkBehaviour {
            @Persist
            final NetworkMap<Stack, Stack> bag = new NetworkMap<>();
        }
    }

    interface Checked {
        record Stack(int item, int count, int level) {
            public Stack {
                if (level < 1) {
                    throw new IllegalArgumentException("levels begin at 1");
                }
            }
        }

        final class Hero extends NetworkBehaviour {
            @Persist
            final NetworkMap<Stack, Stack> bag = new NetworkMap<>();
        }
    }

    @SimTest(seeds = 1)
    @Tag("sockets")
    void aNumberIsConvertedWhereItFitsExactly(Simulation sim) {
        Redeploys game = new Redeploys(sim, Whole.Hero.class, it -> {
            it.gold.set(100);
            it.prices.put(1, List.of(2, 3));
        });

        Fractional.Hero hero = game.deploy(Fractional.Hero.class);

        assertThat(hero.gold.get()).isEqualTo(100f);
        assertThat(hero.prices).containsOnly(entry(1L, List.of(2.0, 3.0)));
        assertThat(game.deploy(Whole.Hero.class).gold.get()).isEqualTo(100);
    }

    @SimTest(seeds = 1)
    void aNumberThatWouldChangeIsRefused(Simulation sim) {
        Redeploys game = new Redeploys(sim, Whole.Hero.class, it -> it.gold.set(16_777_217));

        assertThat(game.refusalBy(Fractional.Hero.class))
                .contains(
                        "'ann' is not restored",
                        "Hero.gold is Float in this build and Integer in the record: no Float is exactly 16777217");
        assertThat(game.deploy(Whole.Hero.class).gold.get()).isEqualTo(16_777_217);
    }

    @SimTest(seeds = 1)
    void anotherTypeIsRefusedWithTheEntityTheFieldAndBothShapes(Simulation sim) {
        Redeploys game = new Redeploys(sim, Whole.Hero.class, it -> it.gold.set(100));

        assertThat(game.refusalBy(Worded.Hero.class))
                .contains("'ann'", "Hero.gold is String in this build and Integer in the record");
        assertThat(game.deploy(Whole.Hero.class).gold.get()).isEqualTo(100);
    }

    @SimTest(seeds = 1)
    void aRecordsComponentsAreMatchedByName(Simulation sim) {
        Redeploys game = new Redeploys(
                sim, ItemFirst.Hero.class, it -> it.bag.put(new ItemFirst.Stack(1, 2), new ItemFirst.Stack(7001, 3)));

        assertThat(game.deploy(CountFirst.Hero.class).bag)
                .containsOnly(entry(new CountFirst.Stack(2, 1), new CountFirst.Stack(3, 7001)));
    }

    @SimTest(seeds = 1)
    void aConstructorThatRefusesTheZeroOfANewComponentRefusesTheRecord(Simulation sim) {
        Redeploys game = new Redeploys(
                sim, ItemFirst.Hero.class, it -> it.bag.put(new ItemFirst.Stack(1, 2), new ItemFirst.Stack(7001, 3)));

        assertThat(game.refusalBy(Checked.Hero.class)).contains("'ann'", "Hero.bag", "levels begin at 1");
        assertThat(game.deploy(ItemFirst.Hero.class).bag).hasSize(1);
    }
}
