package dev.replicheck.specs.builds;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.entry;

import dev.replicheck.runtime.NetworkBehaviour;
import dev.replicheck.runtime.NetworkMap;
import dev.replicheck.runtime.NetworkVariable;
import dev.replicheck.runtime.Persist;
import dev.replicheck.runtime.reflect.Converter;
import dev.replicheck.runtime.reflect.SavedAs;
import dev.replicheck.runtime.reflect.SavedFields;
import dev.replicheck.runtime.reflect.Setting;
import dev.replicheck.runtime.reflect.Version;
import dev.replicheck.testkit.SimTest;
import dev.replicheck.testkit.Simulation;
import java.util.List;
import java.util.stream.Collectors;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;

@Tag("D7")
class ConvertersTest {
    interface First {
        record Place(int x, int y) {}

        final class Hero extends NetworkBehaviour {
            @Setting
            int level = 1;

            @Persist
            final NetworkVariable<Integer> gold = new NetworkVariable<>(0);

            @Persist
            final NetworkVariable<Place> home = new NetworkVariable<>(new Place(0, 0));

            @Persist
            final NetworkMap<String, Integer> bag = new NetworkMap<>();

            @Persist
            final NetworkVariable<String> motto = new NetworkVariable<>("");
        }
    }

    interface Second {
        // docs:begin converter
        @Version(value = 2, converter = ToCents.class)
        final class Hero extends NetworkBehaviour {
            @Persist
            final NetworkVariable<Long> cents = new NetworkVariable<>(0L);
        }

        final class ToCents implements Converter {
            @Override
            public void upgrade(int from, SavedFields saved) {
                saved.get("gold", Integer.class).ifPresent(gold -> saved.set("cents", gold * 100L));
                saved.remove("gold");
            }
        }
        // docs:end converter
    }

    record Home(int x, int z, String realm) {}

    record Item(String key, int value) {}

    static final class InTwoSteps implements Converter {
        @Override
        public void upgrade(int from, SavedFields saved) {
            if (from == 1) {
                saved.rename("gold", "wealth");
                saved.rename("home.y", "home.z");
                saved.set("home.realm", "north");
                return;
            }
            saved.set("purse", saved.get("wealth", Integer.class).orElseThrow() + " gold");
            saved.remove("wealth");
            saved.set(
                    "bag",
                    saved.getList("bag", Item.class).orElseThrow().stream()
                            .collect(Collectors.toMap(Item::key, item -> List.of(item.value()))));
            saved.set("rank", saved.get("level", Integer.class).orElseThrow() + 10);
        }
    }

    interface Third {

        @Version(value = 3, converter = InTwoSteps.class)
        final class Hero extends NetworkBehaviour {
            @Persist
            final NetworkVariable<String> purse = new NetworkVariable<>("");

            @Persist
            final NetworkVariable<Home> home = new NetworkVariable<>(new Home(0, 0, ""));

            @Persist
            final NetworkMap<String, List<Integer>> bag = new NetworkMap<>();

            @Persist
            final NetworkVariable<Integer> rank = new NetworkVariable<>(0);

            @Persist
            final NetworkVariable<String> motto = new NetworkVariable<>("");
        }
    }

    interface Mistaken {
        record Bearing(int east, int north) {}

        @Version(value = 2, converter = ToEast.class)
        final class Hero extends NetworkBehaviour {
            @Persist
            final NetworkVariable<Integer> east = new NetworkVariable<>(0);
        }

        final class ToEast implements Converter {
            @Override
            public void upgrade(int from, SavedFields saved) {
                saved.get("home", Bearing.class).ifPresent(home -> saved.set("east", home.east()));
                saved.remove("home");
            }
        }
    }

    @SavedAs("Hero")
    @Version(value = 2, converter = WithTypos.class)
    static final class Misspelt extends NetworkBehaviour {
        @Setting
        int gold;

        @Persist
        final NetworkVariable<Long> cents = new NetworkVariable<>(0L);

        @Persist
        final NetworkVariable<Home> home = new NetworkVariable<>(new Home(0, 0, ""));
    }

    static final class WithTypos implements Converter {
        @Override
        public void upgrade(int from, SavedFields saved) {
            saved.set("cent", 100L);
            saved.rename("motto", "slogan");
            saved.rename("home.y", "home.zz");
            saved.set("gold", 1);
        }
    }

    @SavedAs("Hero")
    @Version(value = 2, converter = Second.ToCents.class)
    static final class RenamedSince extends NetworkBehaviour {
        @Persist(formerly = "cents")
        final NetworkVariable<Long> pennies = new NetworkVariable<>(0L);
    }

    @SavedAs("Hero")
    @Version(value = 2, converter = ToPurse.class)
    static final class Renaming extends NetworkBehaviour {
        @Persist(formerly = "wealth")
        final NetworkVariable<Integer> purse = new NetworkVariable<>(0);
    }

    static final class ToPurse implements Converter {
        @Override
        public void upgrade(int from, SavedFields saved) {
            saved.rename("gold", "wealth");
        }
    }

    private Redeploys game;

    @BeforeEach
    void saveAHero(Simulation sim) {
        game = new Redeploys(sim, First.Hero.class, it -> {
            it.level = 4;
            it.gold.set(100);
            it.home.set(new First.Place(1, 2));
            it.bag.put("rope", 3);
            it.motto.set("onward");
        });
    }

    @SimTest(seeds = 1)
    void aConverterRunsOnceOnTheSavedFields() {
        assertThat(game.deploy(Second.Hero.class).cents.get()).isEqualTo(10_000);
        assertThat(game.deploy(Second.Hero.class).cents.get()).isEqualTo(10_000);
    }

    @SimTest(seeds = 1)
    void itSeesMapsPartsOfRecordsAndPlainSettingsThroughEveryVersion() {
        Third.Hero hero = game.deploy(Third.Hero.class);

        assertThat(hero.purse.get()).isEqualTo("100 gold");
        assertThat(hero.home.get()).isEqualTo(new Home(1, 2, "north"));
        assertThat(hero.bag).containsOnly(entry("rope", List.of(3)));
        assertThat(hero.rank.get()).isEqualTo(14);
        assertThat(hero.motto.get()).isEqualTo("onward");
    }

    @SimTest(seeds = 1)
    void anEarlierVersionRefusesWhatWasConverted() {
        game.deploy(Second.Hero.class);

        assertThat(game.refusalBy(First.Hero.class)).contains("'ann'", "saved at version 2");
        assertThat(game.deploy(Second.Hero.class).cents.get()).isEqualTo(10_000);
    }

    @SimTest(seeds = 1)
    void readingARecordByOtherNamesIsRefusedRatherThanAllZero() {
        assertThat(game.refusalBy(Mistaken.Hero.class))
                .contains("'ann'", "home is Bearing(east: Integer, north: Integer)", "Place(x: Integer, y: Integer)");
        assertThat(game.deploy(First.Hero.class).home.get()).isEqualTo(new First.Place(1, 2));
    }

    @SimTest(seeds = 1)
    void writingANameThatTheComponentLacksIsRefused() {
        assertThat(game.refusalBy(Misspelt.class))
                .contains(
                        "'ann'",
                        "The converter of Hero",
                        "'cent', which is none of [cents, gold, home]",
                        "'slogan', which is none of",
                        "'home.zz', which is none of [home.realm, home.x, home.z]",
                        "'gold' as a saved field");
        assertThat(game.deploy(Second.Hero.class).cents.get()).isEqualTo(10_000);
    }

    @SimTest(seeds = 1)
    void aFieldMayBeRenamedAfterItsConverterWasWritten() {
        assertThat(game.deploy(Renaming.class).purse.get()).isEqualTo(100);
    }

    @SimTest(seeds = 1)
    void alsoOneThatTheConverterSets() {
        assertThat(game.deploy(RenamedSince.class).pennies.get()).isEqualTo(10_000);
    }
}
