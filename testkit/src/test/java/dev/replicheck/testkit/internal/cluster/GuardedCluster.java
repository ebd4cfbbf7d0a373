package dev.replicheck.testkit.internal.cluster;

import static java.time.Duration.ofMillis;
import static org.assertj.core.api.Assertions.assertThat;

import dev.replicheck.runtime.Game;
import dev.replicheck.runtime.NetworkBehaviour;
import dev.replicheck.runtime.NetworkMap;
import dev.replicheck.runtime.NetworkVariable;
import dev.replicheck.runtime.PlayerEvent;
import dev.replicheck.runtime.Spawn;
import dev.replicheck.runtime.codec.ByteReader;
import dev.replicheck.runtime.internal.codec.Shape;
import dev.replicheck.runtime.internal.probe.CopyView;
import dev.replicheck.runtime.internal.state.RpcSignatures;
import dev.replicheck.runtime.internal.wire.Envelope;
import dev.replicheck.runtime.internal.wire.FieldData;
import dev.replicheck.runtime.internal.wire.FieldKind;
import dev.replicheck.runtime.internal.wire.Message;
import dev.replicheck.runtime.internal.wire.StateMessage.Delta;
import dev.replicheck.runtime.internal.wire.Viewers;
import dev.replicheck.runtime.internal.wire.Wire;
import dev.replicheck.runtime.rpc.Rpc;
import dev.replicheck.runtime.rpc.RpcContext;
import dev.replicheck.testkit.Simulation;
import dev.replicheck.testkit.cluster.Cluster;
import dev.replicheck.testkit.cluster.RawConnection;
import dev.replicheck.testkit.cluster.Replicas;
import java.util.ArrayList;
import java.util.List;

/** A cluster in which bob owns a vault and mallory runs a modified client, with a record of who lost a connection. */
final class GuardedCluster {
    static final int AUDIT = idOf("audit");
    static final int KNOCK = idOf("knock");
    static final int WAVE = idOf("wave");
    static final int WITHDRAW = idOf("withdraw");
    // Fields are numbered in the order of their names, maps last.
    private static final int GOLD = 0;
    private static final int ITEMS = 1;

    static final class Vault extends NetworkBehaviour {
        final NetworkVariable<Integer> gold = new NetworkVariable<>(100);
        final NetworkMap<Integer, Integer> items = new NetworkMap<>();
        final List<String> calls = new ArrayList<>();
        final Rpc<Integer> audit = Rpc.toAuthority().fromWorkersOnly().handle((n, call) -> note("audit", call));
        final Rpc<Integer> knock = Rpc.toAuthority().fromAnyClient().handle((n, call) -> note("knock", call));
        final Rpc<Integer> wave =
                Rpc.toAuthority().fromAnyClient().unreliable().handle((n, call) -> note("wave", call));
        final Rpc<Integer> withdraw = Rpc.toAuthority().handle((n, call) -> gold.set(gold.get() - n));

        private void note(String rpc, RpcContext call) {
            calls.add(rpc + " by " + call.player().orElse("a worker"));
        }
    }

    static final Game GAME = Game.of(Vault.class);

    final Cluster cluster;
    final ClientHandle mallory;
    final Replicas<Vault> vault;
    private final Simulation sim;
    private final List<String> reconnected = new ArrayList<>();
    private int warningsSeen;

    private static int idOf(String rpc) {
        return RpcSignatures.idOf("Vault." + rpc, List.of(Shape.parse("Integer")));
    }

    GuardedCluster(Simulation sim) {
        this.sim = sim;
        cluster = Cluster.of(GAME).players("bob", "mallory").start(sim);
        mallory = (ClientHandle) cluster.client("mallory");
        vault = cluster.spawn(Spawn.of("vault", Vault.class).owner("bob"));
        cluster.worker(1).node().onPlayer(event -> {
            if (event.kind() == PlayerEvent.Kind.RECONNECTED) {
                reconnected.add(event.player());
            }
        });
        cluster.settle();
    }

    /** The calls that have run on the authority. */
    List<String> calls() {
        return vault.on(cluster.worker(1)).calls;
    }

    /** The vault's next delta as its authority could send it: all its gold gone, and this change to its map. */
    Delta nextDelta(byte[] mapBody) {
        CopyView copy = mallory.copy(vault.ref().id());
        return new Delta(
                new Envelope(vault.ref().id(), copy.version().next(), 1, "bob", null),
                copy.version(),
                true,
                List.of(
                        new FieldData(GOLD, FieldKind.VARIABLE, Viewers.EVERYONE, new byte[4]),
                        new FieldData(ITEMS, FieldKind.MAP, Viewers.EVERYONE, mapBody)),
                List.of());
    }

    /** Checks that mallory, and nobody else, loses her connection with this logged, and that the vault is whole. */
    void expectMalloryCutOff(String... logged) {
        sim.runUntil("mallory has a new connection", () -> !reconnected.isEmpty());
        cluster.settle();
        assertThat(reconnected).containsExactly("mallory");
        reconnected.clear();
        expectLogged(logged);
        expectNoHarm();
    }

    /** Checks that a stranger is cut off with this logged, while the cluster goes on as it was. */
    void expectCutOff(RawConnection stranger, String... logged) {
        sim.runUntil("the stranger is cut off", stranger::isClosed);
        expectLogged(logged);
        expectNoHarm();
    }

    void expectNoHarm() {
        sim.runFor(ofMillis(100));
        assertThat(reconnected).isEmpty();
        assertThat(cluster.worker(1).node().workers()).containsExactly("worker-1");
        assertThat(vault.latest().gold.get()).isEqualTo(100);
        assertThat(vault).hasConverged();
    }

    /** The messages that have arrived whole. */
    static List<Message> messagesTo(RawConnection stranger) {
        List<Message> messages = new ArrayList<>();
        ByteReader in = new ByteReader(stranger.received());
        while (in.remaining() >= Wire.LENGTH_BYTES) {
            int length = in.readInt();
            if (length > in.remaining()) {
                break;
            }
            messages.add(Wire.read(new ByteReader(in.readRaw(length))));
        }
        return messages;
    }

    private void expectLogged(String... parts) {
        List<String> warnings = sim.warnings();
        assertThat(warnings.subList(warningsSeen, warnings.size()))
                .singleElement()
                .asString()
                .contains(parts);
        warningsSeen = warnings.size();
    }
}
