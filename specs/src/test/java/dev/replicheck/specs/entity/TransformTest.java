package dev.replicheck.specs.entity;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.replicheck.runtime.Containers;
import dev.replicheck.runtime.Game;
import dev.replicheck.runtime.Spawn;
import dev.replicheck.runtime.TransformComponent;
import dev.replicheck.runtime.TransformListener;
import dev.replicheck.runtime.bus.BusConnection;
import dev.replicheck.runtime.edit.Clones;
import dev.replicheck.runtime.entity.Entity;
import dev.replicheck.runtime.entity.EntityContext;
import dev.replicheck.runtime.entity.EntityId;
import dev.replicheck.runtime.math.Vec3;
import dev.replicheck.runtime.slice.Slice;
import dev.replicheck.testkit.Faults;
import dev.replicheck.testkit.SimTest;
import dev.replicheck.testkit.Simulation;
import dev.replicheck.testkit.cluster.Client;
import dev.replicheck.testkit.cluster.Cluster;
import dev.replicheck.testkit.cluster.Replicas;
import java.util.ArrayList;
import java.util.List;
import net.jqwik.api.Arbitraries;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("E10")
class TransformTest {
    private static final Vec3 OFFSET = new Vec3(0, 1, 2);
    private static final Game GAME = Game.builder().build();

    @Test
    void descendantsFollowAndEachMoveIsAnnouncedOnceAtItsEntitysAddress() {
        EntityContext context = new EntityContext();
        TransformComponent cart = local(1, context);
        TransformComponent rider = local(2, context);
        TransformComponent hat = local(3, context);
        List<Vec3> heard = new ArrayList<>();
        context.buses().at(TransformListener.BUS, hat.entity().id()).connect((id, position) -> heard.add(position));

        hat.setParent(rider.ref(), OFFSET);
        rider.setParent(cart.ref(), OFFSET);
        cart.setPosition(new Vec3(10, 0, 0));
        rider.clearParent();
        cart.setPosition(Vec3.ZERO);
        hat.setPosition(Vec3.ZERO);

        assertThat(heard).containsExactly(OFFSET, new Vec3(0, 2, 4), new Vec3(10, 2, 4), Vec3.ZERO);
        assertThat(hat.localPosition()).isEqualTo(new Vec3(-10, -1, -2));
    }

    @Test
    void theCloneOfAChildWhoseParentIsGoneStandsWhereItDoes() {
        EntityContext context = new EntityContext();
        TransformComponent cart = local(1, context);
        TransformComponent rider = local(2, context);
        cart.setPosition(new Vec3(500, 0, 0));
        rider.setParent(cart.ref(), OFFSET);
        cart.entity().deactivate();

        Entity clone = Clones.of(GAME.componentTypes(), List.of(rider.entity()), () -> new EntityId(3))
                .get(0);
        clone.activate(context);

        assertThat(clone.get(TransformComponent.class).position()).isEqualTo(new Vec3(500, 1, 2));
    }

    @Test
    void andSoDoesItsCaptureInASlice() {
        EntityContext context = new EntityContext();
        TransformComponent cart = local(1, context);
        TransformComponent rider = local(2, context);
        cart.setPosition(new Vec3(500, 0, 0));
        rider.setParent(cart.ref(), OFFSET);
        cart.entity().deactivate();

        Slice slice = Slice.of(GAME.componentTypes(), "riders", List.of(rider.entity()));
        TransformComponent copy =
                slice.instantiate(() -> new EntityId(3)).get(rider.entity().name(), TransformComponent.class);

        assertThat(copy.position()).isEqualTo(new Vec3(500, 1, 2));
    }

    @Test
    void anEntityCannotBeItsOwnAncestor() {
        EntityContext context = new EntityContext();
        TransformComponent cart = local(1, context);
        TransformComponent rider = local(2, context);
        rider.setParent(cart.ref(), OFFSET);

        assertThatThrownBy(() -> cart.setParent(rider.ref(), OFFSET))
                .hasMessageContaining("#2 cannot be a parent here");
        assertThatThrownBy(() -> cart.setParent(cart.ref(), OFFSET)).hasMessageContaining("#1 cannot be a parent here");
        assertThat(cart.parent()).isEmpty();
    }

    @SimTest(seeds = 5)
    void aChildFollowsAParentOnAnotherWorkerAndStaysWhenThatIsGone(Simulation sim) {
        Cluster cluster = Cluster.of(GAME).workers(2).players("alice").start(sim);
        Client alice = cluster.client("alice");
        Replicas<TransformComponent> cart = cluster.spawn(at("cart", Vec3.ZERO).on("worker-1"));
        Replicas<TransformComponent> rider = cluster.spawn(riderOf(cart, OFFSET).on("worker-2"));
        cluster.settle();
        List<Vec3> heard = new ArrayList<>();
        BusConnection ears = alice.node()
                .context()
                .buses()
                .at(TransformListener.BUS, rider.ref().id())
                .connect((id, at) -> heard.add(at));

        cart.onAuthority(it -> it.setPosition(new Vec3(7, 0, 0)));
        cluster.settle();
        cart.despawn();
        cluster.settle();
        ears.disconnect();

        assertThat(rider.holders())
                .extracting(node -> rider.on(node).position())
                .containsOnly(new Vec3(7, 1, 2));
        assertThat(heard).containsExactly(new Vec3(7, 1, 2));
    }

    @SimTest(seeds = 12)
    void aChildFollowsAParentThatJumpsBetweenContainersHoweverFarApartTheyAre(Simulation sim) {
        Game world = Game.builder().containers(Containers.grid(3, 1, 100)).build();
        Cluster cluster = Cluster.of(world).workers(3).start(sim);
        Vec3 offset = new Vec3(100f * sim.choose("containers apart", 0, 2), 0, 0);
        Replicas<TransformComponent> cart = cluster.spawn(at("cart", new Vec3(50, 0, 0)));
        Replicas<TransformComponent> rider = cluster.spawn(riderOf(cart, offset));

        sim.explore()
                .pace(ofMillis(200))
                .action(
                        "jump",
                        Arbitraries.integers().between(-200, 300),
                        x -> cart.onAuthority(it -> it.setPosition(new Vec3(x, 0, 0))))
                .faults(
                        cluster.handovers(),
                        Faults.partitions(),
                        Faults.longPauses().on("worker-*"))
                .runFor(ofSeconds(3));

        assertThat(rider.latest().position()).isEqualTo(cart.latest().position().plus(offset));
    }

    @SimTest(seeds = 5)
    void twoEntitiesThatBecomeEachOthersParentAtOnceComeToRest(Simulation sim) {
        Cluster cluster = Cluster.of(GAME).workers(2).start(sim);
        Replicas<TransformComponent> a = cluster.spawn(at("a", Vec3.ZERO).on("worker-1"));
        Replicas<TransformComponent> b = cluster.spawn(at("b", Vec3.ZERO).on("worker-2"));
        cluster.settle();

        a.onAuthority(it -> it.setParent(b.ref(), OFFSET));
        b.onAuthority(it -> it.setParent(a.ref(), OFFSET));
        sim.runFor(ofSeconds(1));

        assertThat(List.of(a.latest().position(), b.latest().position())).containsOnly(OFFSET);
    }

    private static Spawn<TransformComponent> at(String name, Vec3 position) {
        return Spawn.of(name, TransformComponent.class).at(position);
    }

    private static Spawn<TransformComponent> riderOf(Replicas<TransformComponent> cart, Vec3 offset) {
        return Spawn.of("rider", TransformComponent.class).init(it -> it.setParent(cart.ref(), offset));
    }

    private static TransformComponent local(long id, EntityContext context) {
        TransformComponent transform = new TransformComponent();
        new Entity(new EntityId(id), "e" + id).add(transform).activate(context);
        return transform;
    }
}
