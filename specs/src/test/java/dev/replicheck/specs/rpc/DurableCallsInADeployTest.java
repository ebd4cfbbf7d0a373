package dev.replicheck.specs.rpc;

import static dev.replicheck.testkit.check.BuildAssert.assertThatBuild;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.replicheck.runtime.Game;
import dev.replicheck.runtime.NetworkBehaviour;
import dev.replicheck.runtime.NetworkVariable;
import dev.replicheck.runtime.Persist;
import dev.replicheck.runtime.Spawn;
import dev.replicheck.runtime.entity.EntityRef;
import dev.replicheck.runtime.rpc.DurableRpc;
import dev.replicheck.runtime.rpc.Request;
import dev.replicheck.runtime.rpc.Rpc;
import dev.replicheck.testkit.SimTest;
import dev.replicheck.testkit.Simulation;
import dev.replicheck.testkit.cluster.Cluster;
import dev.replicheck.testkit.cluster.Replicas;
import dev.replicheck.testkit.cluster.Worker;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The second build renames the sending field, and reorders and widens the argument, which is also the answer. */
@Tag("R9")
@SuppressWarnings("SameNameButDifferent") // Two builds have classes of the same names.
class DurableCallsInADeployTest {
    interface First {
        record Stack(int item, int count) {}

        final class Bag extends NetworkBehaviour {
            @Persist
            final NetworkVariable<Integer> count = new NetworkVariable<>(0);

            final Request<Stack, Stack> receive = Rpc.toAuthority().answer((stack, call) -> {
                count.set(count.get() + stack.count());
                return stack;
            });

            final DurableRpc<Bag, Stack> gift = Rpc.durable(
                    to -> to.receive, (to, sent, call) -> call.onAnswer(it -> count.set(count.get() - it.count())));
        }
    }

    interface Second {
        record Stack(int count, String note, int item) {}

        final class Bag extends NetworkBehaviour {
            @Persist
            final NetworkVariable<Integer> count = new NetworkVariable<>(0);

            final Request<Stack, Stack> receive = Rpc.toAuthority().answer((stack, call) -> {
                count.set(count.get() + stack.count());
                this.lastNote = stack.note();
                return stack;
            });

            String lastNote = "";

            @Persist(formerly = "gift")
            final DurableRpc<Bag, Stack> present = Rpc.durable(
                    to -> to.receive, (to, sent, call) -> call.onAnswer(it -> count.set(count.get() - it.count())));
        }
    }

    interface Careless {
        final class Bag extends NetworkBehaviour {
            @Persist
            final NetworkVariable<Integer> count = new NetworkVariable<>(0);

            final Request<First.Stack, First.Stack> receive = Rpc.toAuthority().answer((stack, call) -> stack);
            final DurableRpc<Bag, First.Stack> parcel = Rpc.durable(to -> to.receive, (to, sent, call) -> {});
        }
    }

    private static final Game FIRST = Game.of(First.Bag.class);
    private static final Game SECOND = Game.of(Second.Bag.class);
    private static final Game CARELESS = Game.of(Careless.Bag.class);

    private Cluster cluster;

    @SimTest(seeds = 1)
    void aSavedCallIsMadeByTheNextBuild(Simulation sim) {
        saveACallThatCannotLeave(sim);

        cluster.redeploy(SECOND);
        sim.heal();
        cluster.settle();

        assertThat(cluster.keyed("ann", Second.Bag.class).latest().count.get()).isEqualTo(-3);
        assertThat(cluster.keyed("bo", Second.Bag.class).latest().count.get()).isEqualTo(3);
    }

    @SimTest(seeds = 1)
    void aBuildWithoutTheFieldKeepsTheCallForOneThatHasIt(Simulation sim) {
        saveACallThatCannotLeave(sim);
        cluster.redeploy(CARELESS);
        sim.heal();
        sim.runFor(ofSeconds(16));
        assertThat(sim.warnings()).anyMatch(it -> it.contains("Bag.gift from 'ann' to 'bo', but this build has no"));

        cluster.redeploy(FIRST);
        cluster.settle();

        assertThat(cluster.keyed("bo", First.Bag.class).latest().count.get()).isEqualTo(3);
    }

    @SimTest(seeds = 1)
    void aCallKeepsWhatAnOlderBuildThatSendsItOnDoesNotKnow(Simulation sim) {
        cluster = Cluster.of(SECOND).start(sim);
        Worker older = cluster.addWorker(FIRST);
        Replicas<Second.Bag> ann =
                cluster.findOrSpawn(Spawn.of("ann", Second.Bag.class).on("worker-1"));
        Replicas<Second.Bag> bo =
                cluster.findOrSpawn(Spawn.of("bo", Second.Bag.class).on("worker-1"));
        cluster.settle();

        give("ann", 3);
        cluster.handOver(ann, older);
        cluster.settle();

        assertThat(bo.on(cluster.worker(1)).lastNote).isEqualTo("hi");
    }

    @Tag("slow")
    @SimTest(seeds = 10)
    void callsRunOnceWhileBuildsRollOutAndBack(Simulation sim) {
        start(sim);

        sim.explore()
                .pace(ofMillis(100))
                .action("give", step -> give(step.pick(List.of("ann", "bo")), step.between(1, 9)))
                .faults(cluster.everyFault(), cluster.deploys(FIRST, SECOND))
                .runFor(ofSeconds(15));
        cluster.rollOut(SECOND);
        cluster.settle();

        // One that a call loaded has unloaded again.
        Replicas<Second.Bag> ann = cluster.findOrSpawn(Spawn.of("ann", Second.Bag.class));
        Replicas<Second.Bag> bo = cluster.findOrSpawn(Spawn.of("bo", Second.Bag.class));
        cluster.settle();
        assertThat(ann.latest().count.get() + bo.latest().count.get()).isZero();
    }

    @Test
    void theCheckOfABuildNamesAFieldThatSeemsRenamed(@TempDir Path folder) {
        Path live = folder.resolve("live.schema");
        FIRST.writeSchema(live);

        assertThatBuild(SECOND).canFollow(live);
        assertThatThrownBy(() -> assertThatBuild(CARELESS).canReadSavesOf(live))
                .hasMessageContaining("Bag.parcel seems to be Bag.gift renamed");
    }

    private void start(Simulation sim) {
        cluster = Cluster.of(FIRST).workers(2).start(sim);
        cluster.findOrSpawn(Spawn.of("ann", First.Bag.class).on("worker-1"));
        cluster.findOrSpawn(Spawn.of("bo", First.Bag.class).on("worker-2"));
        cluster.settle();
    }

    private void saveACallThatCannotLeave(Simulation sim) {
        start(sim);
        sim.partition(cluster.worker(1).host(), cluster.worker(2).host());
        give("ann", 3);
        sim.runFor(ofMillis(200));
    }

    private void give(String from, int count) {
        String to = from.equals("ann") ? "bo" : "ann";
        cluster.keyed(from, NetworkBehaviour.class).onAuthority(any -> {
            any.entity()
                    .find(First.Bag.class)
                    .ifPresent(bag -> bag.gift.send(EntityRef.ofKey(to), new First.Stack(7001, count)));
            any.entity()
                    .find(Second.Bag.class)
                    .ifPresent(bag -> bag.present.send(EntityRef.ofKey(to), new Second.Stack(count, "hi", 7001)));
        });
    }
}
