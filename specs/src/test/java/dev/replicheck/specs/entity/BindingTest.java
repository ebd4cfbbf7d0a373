package dev.replicheck.specs.entity;

import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.replicheck.runtime.Game;
import dev.replicheck.runtime.TransformComponent;
import dev.replicheck.runtime.WorkerNode;
import dev.replicheck.runtime.binding.DataSet;
import dev.replicheck.runtime.binding.NetBindingComponent;
import dev.replicheck.runtime.binding.NetQuery;
import dev.replicheck.runtime.binding.ReplicaChunk;
import dev.replicheck.runtime.entity.Entity;
import dev.replicheck.runtime.entity.EntityContext;
import dev.replicheck.runtime.entity.EntityId;
import dev.replicheck.runtime.math.Vec3;
import dev.replicheck.runtime.rpc.RpcCall;
import dev.replicheck.runtime.rpc.RpcOutcome;
import dev.replicheck.simnet.Links;
import dev.replicheck.testkit.SimTest;
import dev.replicheck.testkit.Simulation;
import dev.replicheck.testkit.check.Invariant;
import dev.replicheck.testkit.cluster.Client;
import dev.replicheck.testkit.cluster.Cluster;
import dev.replicheck.testkit.cluster.Player;
import dev.replicheck.testkit.cluster.Replicas;
import dev.replicheck.testkit.cluster.Worker;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

class BindingTest {
    private static final Cluster.Builder ROOM = Cluster.of(Lamp.GAME).workers(2).players("alice");

    @SimTest(seeds = 3)
    @Tag("B1")
    void anEntityReplicatesOnlyIfItHasABinding(Simulation sim) {
        Cluster cluster = ROOM.start(sim);
        WorkerNode worker = cluster.worker(1).node();

        cluster.worker(1).run(() -> {
            worker.newEntity("local").add(new Lamp()).activate(worker.context());
            worker.newEntity("bound")
                    .add(new Lamp())
                    .add(new NetBindingComponent())
                    .activate(worker.context());
            worker.spawn(worker.newEntity("behaviour").add(new TransformComponent()));
        });
        cluster.settle();

        assertThat(cluster.client("alice").node().context().entities())
                .extracting(Entity::name)
                .containsExactlyInAnyOrder("bound", "behaviour");
    }

    @SimTest(seeds = 1)
    @Tag("B1")
    void noChunkAttachesToAnActiveReplicaOrToTwo(Simulation sim) {
        Cluster cluster = ROOM.start(sim);
        Lamp lamp = cluster.spawn(Lamp.SPAWN).on(cluster.worker(1));

        assertThatThrownBy(() -> lamp.entity().add(new Lamp()))
                .hasMessage("Cannot add Lamp while entity 'lamp' is active");
        assertThatThrownBy(() -> cluster.spawn(Lamp.SPAWN.init(second -> second.chunk = lamp.chunk)))
                .hasMessage("The chunk LampChunk is already attached to 'lamp'");
    }

    @SimTest(seeds = 5)
    @Tag("B2")
    void eachCopyIsBoundOnceThroughHandoversAndUnboundOnceAtTheEnd(Simulation sim) {
        Cluster cluster = ROOM.start(sim);
        Replicas<Lamp> lamp = cluster.spawn(Lamp.SPAWN.init(it -> it.chunk.colour.set("red")));
        cluster.settle();
        Lamp first = lamp.on(cluster.worker(1));
        Lamp second = lamp.on(cluster.worker(2));
        Lamp alices = lamp.on(cluster.client("alice"));

        cluster.handOver(lamp, cluster.worker(2));
        cluster.settle();
        lamp.onAuthority(it -> it.chunk.colour.set("blue"));
        lamp.despawn();
        cluster.settle();

        assertThat(first.calls).containsExactly("get", "activate", "update blue", "deactivate", "unbind");
        assertThat(second.calls).containsExactly("set red", "activate", "deactivate", "unbind");
        assertThat(alices.calls).containsExactly("set red", "activate", "update blue", "deactivate", "unbind");
    }

    @SimTest(seeds = 10)
    @Tag("B2")
    void deactivatingThePrimaryRemovesTheReplicaAndActivatingItBindsAnew(Simulation sim) {
        Cluster cluster = ROOM.links(Links.mobile()).start(sim);
        Client alice = cluster.client("alice");
        Worker worker = cluster.worker(1);
        Replicas<Lamp> lamp = cluster.spawn(Lamp.SPAWN);
        cluster.settle();
        Lamp primary = lamp.on(worker);
        Lamp oldProxy = lamp.on(alice);
        boolean atOnce = sim.choose("at once", 0, 1) == 1;

        worker.run(primary.entity()::deactivate);
        if (!atOnce) {
            cluster.settle();
            assertThat(lamp).isGone();
        }
        worker.run(() -> {
            primary.chunk.colour.set("green");
            primary.entity().activate(worker.node().context());
        });
        cluster.settle();

        assertThat(primary.calls).containsExactly("get", "activate", "deactivate", "unbind", "get", "activate");
        assertThat(oldProxy.calls).endsWith("deactivate", "unbind");
        assertThat(lamp.on(alice).calls).containsExactly("set green", "activate");
    }

    @SimTest(seeds = 3)
    @Tag("B2")
    @Tag("B7")
    void relinquishingLeavesAWorkingLocalEntity(Simulation sim) {
        Cluster cluster = ROOM.start(sim);
        Replicas<Lamp> lamp = cluster.spawn(Lamp.SPAWN);
        cluster.settle();
        Lamp local = lamp.on(cluster.worker(1));

        lamp.as(NetBindingComponent.class).onAuthority(NetBindingComponent::relinquish);
        cluster.settle();
        local.chunk.colour.set("amber");

        assertThat(lamp).isGone();
        assertThat(local.calls).containsExactly("get", "activate", "unbind");
        assertThat(local.entity().isActive()).isTrue();
        assertThat(local.chunk.colour.get()).isEqualTo("amber");
        assertThat(NetQuery.isEntityAuthoritative(local.entity())).isTrue();
    }

    @SimTest(seeds = 3)
    @Tag("B6")
    void aHandoverNeedsEveryChunksConsentAndARefusalSaysWhose(Simulation sim) {
        Cluster cluster = ROOM.start(sim);
        Worker first = cluster.worker(1);
        Replicas<Lamp> lamp = cluster.spawn(Lamp.SPAWN.at(Vec3.ZERO).init(it -> it.chunk.bolted = true));
        Entity entity = lamp.on(first).entity();

        assertThatThrownBy(() -> first.run(() -> first.node().handOver(entity, "worker-2")))
                .isInstanceOf(IllegalStateException.class)
                .hasMessageContaining("LampChunk");
        cluster.settle();
        assertThat(lamp).hasAuthority(first).hasEpoch(1);

        lamp.onAuthority(it -> it.chunk.bolted = false);
        cluster.handOver(lamp, cluster.worker(2));
        cluster.settle();
        assertThat(lamp).hasAuthority(cluster.worker(2));
    }

    @SimTest(seeds = 3)
    @Tag("B7")
    void onlyThePrimaryIsAuthoritative(Simulation sim) {
        Cluster cluster = ROOM.start(sim);
        Replicas<Lamp> lamp = cluster.spawn(Lamp.SPAWN);

        for (Worker primary : cluster.workers()) {
            cluster.handOver(lamp, primary);
            cluster.settle();

            assertThat(lamp.holders())
                    .hasSize(3)
                    .filteredOn(
                            node -> NetQuery.isEntityAuthoritative(lamp.on(node).entity()))
                    .containsExactly(primary);
        }
    }

    @Test
    @Tag("B7")
    void anEntityThatIsNotNetworkedIsAuthoritativeAndItsChunkWorksLocally() {
        Lamp lamp = new Lamp();
        new Entity(new EntityId(1), "lamp").add(lamp).activate(new EntityContext());

        lamp.chunk.colour.set("red");
        RpcCall call = lamp.chunk.flash.call(true);

        assertThat(NetQuery.isEntityAuthoritative(lamp.entity())).isTrue();
        assertThat(lamp.chunk.colour.get()).isEqualTo("red");
        assertThat(call.outcome()).contains(RpcOutcome.RAN);
        assertThat(lamp.chunk.handled).hasSize(1);
    }

    @SimTest(seeds = 1)
    @Tag("B8")
    void aNodeWhoseChunkDiffersIsRefusedWithItsName(Simulation sim) {
        sim.ignore(Invariant.NO_ESCAPED_EXCEPTIONS); // A refused worker would otherwise fail the run.
        class LampChunk extends ReplicaChunk {
            @SuppressWarnings("UnusedVariable") // Only its type matters.
            final DataSet<Integer> colour = new DataSet<>(0);
        }
        Game older = Game.builder()
                .components(Lamp.class)
                .network(context -> context.register(LampChunk.class, () -> new LampChunk()))
                .build();
        Cluster cluster = ROOM.start(sim);

        Client outdated = cluster.join(Player.named("outdated").game(older));
        Client lacking = cluster.join(Player.named("lacking").game(Game.of(Lamp.class)));
        Worker stranger = cluster.addWorker(older);
        sim.runFor(ofSeconds(1));

        assertThat(outdated.refusal().orElseThrow())
                .contains("LampChunk.colour is Integer in its build and String in the cluster");
        assertThat(lacking.refusal().orElseThrow())
                .contains("the chunk LampChunk is registered in the cluster and not in its build");
        assertThat(stranger.isReady()).isFalse();
        assertThat(sim.warnings()).anyMatch(line -> line.contains("worker-3") && line.contains("LampChunk.colour"));
    }
}
