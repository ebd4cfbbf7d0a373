package dev.replicheck.specs.map;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.entry;

import dev.replicheck.runtime.Game;
import dev.replicheck.runtime.NetworkBehaviour;
import dev.replicheck.runtime.NetworkMap;
import dev.replicheck.runtime.NetworkVariable;
import dev.replicheck.runtime.Spawn;
import dev.replicheck.runtime.SyncHistory;
import dev.replicheck.runtime.entity.Component;
import dev.replicheck.testkit.SimTest;
import dev.replicheck.testkit.Simulation;
import dev.replicheck.testkit.cluster.Cluster;
import dev.replicheck.testkit.cluster.Replicas;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Which fields replicate, and which declarations are refused. */
class DeclaringTest {
    abstract static class Container<T> extends NetworkBehaviour {
        private final NetworkMap<Integer, T> contents = new NetworkMap<>();

        Map<Integer, T> contents() {
            return contents;
        }
    }

    static final class Barrel extends Container<String> {
        private final NetworkVariable<Boolean> sealed = new NetworkVariable<>(false);
    }

    @SimTest(seeds = 1)
    @Tag("M1")
    @Tag("V1")
    void privateAndInheritedFieldsReplicate(Simulation sim) {
        Cluster cluster = Cluster.of(Game.of(Barrel.class)).players("alice").start(sim);
        Replicas<Barrel> barrel = cluster.spawn("barrel", Barrel.class);

        barrel.onAuthority(it -> it.contents().put(1, "ale"));
        barrel.onAuthority(it -> it.sealed.set(true));
        cluster.settle();

        assertThat(barrel.on(cluster.client("alice")).contents()).containsOnly(entry(1, "ale"));
        assertThat(barrel.on(cluster.client("alice")).sealed.get()).isTrue();
    }

    static final class NotFinal extends NetworkBehaviour {
        NetworkMap<Integer, String> slots = new NetworkMap<>();
    }

    static final class Shared extends NetworkBehaviour {
        static final NetworkMap<Integer, String> SLOTS = new NetworkMap<>();
    }

    static final class NoCodec extends NetworkBehaviour {
        final NetworkMap<Integer, StringBuilder> notes = new NetworkMap<>();
    }

    static final class NotFinalVariable extends NetworkBehaviour {
        NetworkVariable<Integer> gold = new NetworkVariable<>(0);
    }

    @Test
    @Tag("M1")
    @Tag("V1")
    void aFieldThatIsDeclaredWronglyIsRefusedByClassAndName() {
        assertThatThrownBy(() -> Game.of(NotFinal.class)).hasMessageContainingAll("NotFinal.slots", "not final");
        assertThatThrownBy(() -> Game.of(Shared.class)).hasMessageContainingAll("Shared.SLOTS", "static");
        assertThatThrownBy(() -> Game.of(NoCodec.class))
                .hasMessageContainingAll("NoCodec.notes", "StringBuilder has no codec");
        assertThatThrownBy(() -> Game.of(NotFinalVariable.class))
                .hasMessageContainingAll("NotFinalVariable.gold", "not final");
    }

    static final class Unset extends NetworkBehaviour {
        final NetworkMap<Integer, String> slots = null;
    }

    @SimTest(seeds = 1)
    @Tag("M1")
    void aNullFieldIsRefusedByClassAndName(Simulation sim) {
        assertThatThrownBy(() -> Cluster.of(Game.of(Unset.class)).start(sim).spawn("unset", Unset.class))
                .hasMessageContainingAll("Unset.slots", "null");
    }

    static final class Disguised extends NetworkBehaviour {
        final Map<Integer, String> slots = new NetworkMap<>();
    }

    static final class NoBehaviour extends Component {
        final NetworkVariable<Integer> gold = new NetworkVariable<>(0);
    }

    @SimTest(seeds = 1)
    @Tag("M1")
    @Tag("V1")
    void aFieldThatWouldOnlyWorkLocallyIsRefused(Simulation sim) {
        assertThatThrownBy(() -> Game.of(NoBehaviour.class))
                .hasMessageContainingAll("NoBehaviour.gold", "must extend NetworkBehaviour");
        assertThatThrownBy(() -> Cluster.of(Game.of(Disguised.class)).start(sim).spawn("it", Disguised.class))
                .hasMessageContainingAll("Disguised.slots", "declare it as a NetworkMap");
    }

    @SimTest(seeds = 1)
    @Tag("M18")
    void everyClientThatHoldsAnEntityGetsItsMaps(Simulation sim) {
        Cluster cluster = Cluster.of(Chest.GAME).players("alice", "bob").start(sim);
        Replicas<Chest> chest = cluster.spawn(Spawn.of("chest", Chest.class).owner("alice"));

        chest.onAuthority(it -> it.slots.put(1, "ore"));
        cluster.settle();

        assertThat(chest.on(cluster.client("bob")).slots).containsOnly(entry(1, "ore"));
    }

    static final class Ledger extends NetworkBehaviour {
        @SyncHistory
        final NetworkMap<Integer, String> lines = new NetworkMap<>();
    }

    @SimTest(seeds = 1)
    @Tag("M18")
    void historyOnAMapIsIgnoredWithOneWarning(Simulation sim) {
        assertThat(sim.warnings()).isEmpty();
        Cluster cluster =
                Cluster.of(Game.of(Ledger.class)).workers(2).players("alice").start(sim);
        Replicas<Ledger> ledger = cluster.spawn("ledger", Ledger.class);
        cluster.spawn("another ledger", Ledger.class);

        ledger.onAuthority(it -> it.lines.put(1, "paid"));
        cluster.settle();

        assertThat(ledger.on(cluster.client("alice")).lines).containsOnly(entry(1, "paid"));
        assertThat(sim.warnings()).singleElement().asString().contains("@SyncHistory", "Ledger.lines", "ignored");
    }
}
