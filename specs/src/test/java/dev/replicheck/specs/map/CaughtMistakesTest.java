package dev.replicheck.specs.map;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.replicheck.runtime.Game;
import dev.replicheck.runtime.NetworkBehaviour;
import dev.replicheck.runtime.NetworkMap;
import dev.replicheck.runtime.Spawn;
import dev.replicheck.runtime.codec.Codec;
import dev.replicheck.testkit.Scenario;
import dev.replicheck.testkit.cluster.Cluster;
import dev.replicheck.testkit.cluster.Replicas;
import java.util.Locale;
import java.util.function.Consumer;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Tag;

/** Mistakes with maps that fail a run although the test asserts nothing. A {@link Scenario} throws its failure. */
class CaughtMistakesTest {
    /** Two handles are equal whatever their case, but the codec keeps the case. */
    record Handle(String name) {
        @Override
        public boolean equals(Object other) {
            return other instanceof Handle handle && name.equalsIgnoreCase(handle.name);
        }

        @Override
        public int hashCode() {
            return name.toLowerCase(Locale.ROOT).hashCode();
        }
    }

    static final class Guild extends NetworkBehaviour {
        final NetworkMap<Handle, Integer> ranks = new NetworkMap<>();
        final NetworkMap<Integer, byte[]> banners = new NetworkMap<>();
    }

    static final Game GAME = Game.builder()
            .components(Guild.class)
            .codec(Handle.class, Codec.of((it, out) -> out.writeString(it.name()), in -> new Handle(in.readString())))
            .build();

    @Property(tries = 1, seed = "17")
    @Tag("M17")
    void aKeyCodecThatGivesEqualKeysDifferentBytesIsNamed(@ForAll Scenario scenario) {
        assertThatThrownBy(() -> play(scenario, it -> it.ranks.put(new Handle("ANN"), 2)))
                .hasMessageContainingAll("Guild.ranks", "Handle", "equal keys");
    }

    @Property(tries = 1, seed = "17")
    @Tag("M17")
    void keysThatEncodeAlikeWheneverTheyAreEqualPass(@ForAll Scenario scenario) {
        play(scenario, it -> {
            it.ranks.put(new Handle("ann"), 2);
            it.ranks.put(new Handle("bob"), 3);
            assertThat(it.ranks).hasSize(2);
        });
    }

    @Property(tries = 1, seed = "12")
    @Tag("M12")
    @Tag("I6")
    void aChangeInPlaceWithoutSetDirtyFailsTheRun(@ForAll Scenario scenario) {
        assertThatThrownBy(() -> play(scenario, it -> it.banners.get(1)[0]++))
                .hasMessageContainingAll("I6", "banners[1]", "setDirty");
    }

    @Property(tries = 1, seed = "12")
    @Tag("M12")
    @Tag("I6")
    void soDoesOneToAValueThatWasReachedByIterating(@ForAll Scenario scenario) {
        assertThatThrownBy(() -> play(scenario, it -> it.banners.values().forEach(banner -> banner[0]++)))
                .hasMessageContainingAll("I6", "banners[1]");
    }

    @Property(tries = 1, seed = "3")
    @Tag("M3")
    @Tag("I7")
    void aWriteOnAGhostFailsTheRun(@ForAll Scenario scenario) {
        assertThatThrownBy(() -> scenario.run(sim -> {
                    Cluster cluster = Chest.CLUSTER.start(sim);
                    Chest.holding(cluster).runOn(cluster.worker(2), it -> it.slots.put(1, "ore"));
                }))
                .hasMessageContainingAll("I7", "Chest.slots", "worker-2");
    }

    private static void play(Scenario scenario, Consumer<Guild> code) {
        scenario.run(sim -> {
            Cluster cluster = Cluster.of(GAME).start(sim);
            Replicas<Guild> guild = cluster.spawn(Spawn.of("guild", Guild.class).init(it -> {
                it.ranks.put(new Handle("ann"), 1);
                it.banners.put(1, new byte[] {0});
            }));
            cluster.settle();
            guild.onAuthority(code);
        });
    }
}
