package dev.replicheck.testkit.cluster;

import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.entry;

import dev.replicheck.runtime.Game;
import dev.replicheck.runtime.NetworkBehaviour;
import dev.replicheck.runtime.NetworkMap;
import dev.replicheck.runtime.NetworkVariable;
import dev.replicheck.runtime.Spawn;
import dev.replicheck.runtime.WorkerNode;
import dev.replicheck.runtime.math.Vec3;
import dev.replicheck.runtime.rpc.Rpc;
import dev.replicheck.testkit.SimTest;
import dev.replicheck.testkit.Simulation;
import dev.replicheck.testkit.internal.explore.Trial;
import dev.replicheck.testkit.internal.invariant.Runs;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@SuppressWarnings("SameNameButDifferent") // Builds of one game share their names.
class DeploysTest {
    interface First {
        enum Kind {
            ORE
        }

        record Stack(Kind kind, int count) {}

        final class Bag extends NetworkBehaviour {
            final NetworkMap<Integer, Stack> slots = new NetworkMap<>();
            final NetworkVariable<Stack> hand = new NetworkVariable<>(new Stack(Kind.ORE, 0));
            final NetworkVariable<Integer> size = new NetworkVariable<>(0);
            final Rpc<Stack> take = Rpc.toAuthority().fromAnyClient().handle((stack, context) -> hand.set(stack));
            int plain;
        }
    }

    interface Second {
        enum Kind {
            ORE,
            GEM
        }

        record Stack(int count, Kind kind, int quality) {}

        final class Bag extends NetworkBehaviour {
            final NetworkMap<Integer, Stack> slots = new NetworkMap<>();
            final NetworkVariable<Stack> hand = new NetworkVariable<>(new Stack(0, Kind.ORE, 0));
            final NetworkVariable<Integer> size = new NetworkVariable<>(0);
            final NetworkVariable<Integer> weight = new NetworkVariable<>(0);
            final Rpc<Stack> take = Rpc.toAuthority().fromAnyClient().handle((stack, context) -> hand.set(stack));
            int plain;
        }
    }

    interface Bare {
        final class Bag extends NetworkBehaviour {}
    }

    interface Retyped {
        final class Bag extends NetworkBehaviour {
            final NetworkVariable<String> size = new NetworkVariable<>("");
        }
    }

    private static final Game FIRST = Game.of(First.Bag.class);
    private static final Game SECOND = Game.of(Second.Bag.class);

    @SimTest(seeds = 1)
    void aRollOutTakesOneServerAtATimeAndLeavesClientsAlone(Simulation sim) {
        Cluster cluster =
                Cluster.of(FIRST).workers(2).gateways(2).players("ann").start(sim);
        List<String> order = new ArrayList<>();
        sim.always("one at a time", () -> {
            assertThat(cluster.nodes()).filteredOn(it -> !it.isRunning()).hasSizeLessThan(2);
            cluster.nodes().stream()
                    .filter(it -> it.build() == SECOND && !order.contains(it.name()))
                    .forEach(it -> order.add(it.name()));
        });

        cluster.rollOut(SECOND);
        cluster.settle();

        assertThat(order).containsExactly("coordinator", "gateway-1", "gateway-2", "worker-1", "worker-2");
        assertThat(cluster.join("bob").build()).isSameAs(SECOND);
        assertThat(cluster.addWorker().build()).isSameAs(SECOND);
    }

    @SimTest(seeds = 1)
    void aRollbackInMidDeployLeavesTheRestUntouched(Simulation sim) {
        Cluster cluster = Cluster.of(FIRST).workers(2).start(sim);
        assertThatThrownBy(cluster::rollBack).hasMessageContaining("nothing to roll back to");
        WorkerNode last = cluster.worker(2).node();

        cluster.rollOut(SECOND);
        sim.runUntil("the first worker has it", () -> cluster.worker(1).build() == SECOND);
        cluster.rollBack();
        cluster.settle();

        assertThat(cluster.nodes()).allMatch(it -> it.build() == FIRST);
        assertThat(cluster.worker(2).node()).isSameAs(last);
    }

    @SimTest(seeds = 1)
    void aNodeThatIsDownGetsTheBuildAtItsNextStart(Simulation sim) {
        Cluster cluster = Cluster.of(FIRST).workers(2).players("ann").start(sim);
        cluster.worker(2).crash();

        cluster.worker(2).upgrade(SECOND);
        cluster.client("ann").upgrade(SECOND);
        cluster.settle();

        assertThat(cluster.worker(2).isRunning()).isFalse();
        cluster.worker(2).restart();
        assertThat(cluster.worker(2).build()).isSameAs(SECOND);
        assertThat(cluster.client("ann").build()).isSameAs(SECOND);
        assertThat(cluster.client("ann").isConnected()).isTrue();
    }

    @SimTest(seeds = 1)
    void aHandleOfOneBuildReadsWritesCallsAndRecordsInAnother(Simulation sim) {
        Cluster cluster = Cluster.of(FIRST).start(sim);
        cluster.redeploy(SECOND);
        Client ann = cluster.join("ann");
        cluster.settle();
        Replicas<First.Bag> bag = cluster.spawn(Spawn.of("bag", First.Bag.class).init(it -> it.slots.put(1, ore(1))));
        Replicas<Second.Bag> own = bag.as(Second.Bag.class);
        own.onAuthority(it -> {
            it.slots.put(2, new Second.Stack(2, Second.Kind.ORE, 9));
            it.slots.put(3, new Second.Stack(3, Second.Kind.GEM, 9));
        });
        cluster.settle();
        var changes = bag.changesOf(it -> it.slots);

        bag.onAuthority(it -> {
            it.slots.put(2, ore(20));
            it.size.set(5);
            it.plain = 6;
        });
        bag.runOn(ann, it -> it.take.call(ore(7)));
        cluster.settle();

        assertThat(bag.on(ann).slots).containsOnly(entry(1, ore(1)), entry(2, ore(20)));
        assertThat(bag.latest().hand.get()).isEqualTo(ore(7));
        assertThat(changes).on(ann).containsExactly(Recording.updated(2, ore(2), ore(20)));
        assertThat(own.latest().slots).hasSize(3).containsEntry(2, new Second.Stack(20, Second.Kind.ORE, 9));
        assertThat(own.latest().size.get()).isEqualTo(5);
        assertThat(own.on(own.authority()).plain).isEqualTo(6);
        assertThat(cluster.all(First.Bag.class)).containsExactly(bag);
    }

    @SimTest(seeds = 2)
    void theCheckersFollowADeployThatChangesTheInterestRange(Simulation sim) {
        Cluster cluster = Cluster.of(FIRST).gateways(2).players("ann", "bob").start(sim);
        cluster.spawn(Spawn.of("own", First.Bag.class).owner("ann").at(new Vec3(0, 0, 0)));
        Replicas<First.Bag> far = cluster.spawn(Spawn.of("far", First.Bag.class).at(new Vec3(50, 0, 0)));
        cluster.settle();

        cluster.rollOut(FIRST.toBuilder().interest(10, 20).build());
        cluster.settle();
        assertThat(far).isNotOn(cluster.client("ann"));

        cluster.rollOut(FIRST.toBuilder().interest(60, 70).build());
        cluster.settle();
        assertThat(far).isOn(cluster.client("ann"));
    }

    @Test
    void aWriteToAFieldThatTheBuildLacksFailsByName() {
        assertThat(failureOf(sim -> {
                    Cluster cluster = Cluster.of(FIRST).start(sim);
                    cluster.join(Player.named("ann").game(SECOND));
                    cluster.spawn("bag", First.Bag.class).as(Second.Bag.class).onAuthority(it -> it.weight.set(1));
                }))
                .contains("uses weight of bag on worker-1, whose build has no such thing in its Bag");
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aClientThatADeployShutsOutFailsSettling(boolean namesItsBuild) {
        assertThat(failureOf(sim -> {
                    Cluster cluster = Cluster.of(FIRST).start(sim);
                    cluster.join(namesItsBuild ? Player.named("ann").game(FIRST) : Player.named("ann"));
                    cluster.rollOut(Game.of(Bare.Bag.class));
                    cluster.settle();
                    cluster.rollOut(Game.of(Retyped.Bag.class));
                }))
                .contains("ann, on build 1, is shut out for good", "size");
    }

    @Test
    void aWorkerThatADeployShutsOutFailsTheRun() {
        assertThat(failureOf(sim -> {
                    Cluster cluster = Cluster.of(Game.of(Bare.Bag.class)).start(sim);
                    cluster.addWorker(FIRST);
                    cluster.settle();
                    cluster.coordinator().upgrade(Game.of(Retyped.Bag.class));
                }))
                .contains("worker-2", "size");
    }

    @SimTest(seeds = 1)
    void aRedeployWithWorkPendingIsAPowerCut(Simulation sim) {
        Cluster cluster = Cluster.of(Game.of(Vault.class)).start(sim);
        Replicas<Vault> vault = cluster.spawn(Vault.SAVED);
        cluster.settle();
        vault.onAuthority(it -> it.gold.set(7));

        cluster.redeploy(Game.of(Vault.class));
        sim.runFor(ofSeconds(10));
        assertThat(vault.exists()).isFalse();

        cluster.settle();
        assertThat(vault.latest().gold.get()).isZero();
    }

    private static First.Stack ore(int count) {
        return new First.Stack(First.Kind.ORE, count);
    }

    private static String failureOf(Trial.Body body) {
        return Runs.run(body).failure().message();
    }
}
