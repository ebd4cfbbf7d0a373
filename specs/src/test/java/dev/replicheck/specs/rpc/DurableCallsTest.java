package dev.replicheck.specs.rpc;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.replicheck.runtime.Spawn;
import dev.replicheck.runtime.entity.EntityRef;
import dev.replicheck.runtime.rpc.RpcReasons;
import dev.replicheck.testkit.SimTest;
import dev.replicheck.testkit.Simulation;
import dev.replicheck.testkit.check.Invariant;
import dev.replicheck.testkit.cluster.Cluster;
import dev.replicheck.testkit.cluster.Replicas;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;

/** Ann's purse is on worker 1 and Bo's on worker 2. Both are keyed, and begin with 100 gold. */
class DurableCallsTest {
    private Cluster cluster;
    private Replicas<Purse> ann;
    private Replicas<Purse> bo;

    @BeforeEach
    void spawnThePurses(Simulation sim) {
        cluster = Cluster.of(Purse.GAME).workers(2).start(sim);
        ann = cluster.findOrSpawn(Purse.on("worker-1", "ann"));
        bo = cluster.findOrSpawn(Purse.on("worker-2", "bo"));
        cluster.settle();
    }

    @Tag("R9")
    @Tag("sockets")
    @SimTest(seeds = 1)
    void callsRunInOrderAndTheirOutcomesFollowTheSenderThroughAHandover() {
        ann.onAuthority(it -> List.of(1, Purse.UNLUCKY, 2).forEach(amount -> it.pay(bo.ref(), amount)));
        cluster.handOver(ann, cluster.worker(2));
        cluster.handOver(bo, cluster.worker(1));
        cluster.settle();

        assertThat(logOf(bo)).containsExactly("1 from ann", "2 from ann");
        assertThat(logOf(ann)).containsExactly("now has 101", "unlucky", "now has 103");
        assertThat(gold()).containsExactly(97, 103);
    }

    @Tag("R9")
    @SimTest(seeds = 1)
    void aCrashBeforeTheSendersSaveUndoesTheCallWithTheDebit(Simulation sim) {
        cluster.store().hold(cluster.worker(1));
        ann.onAuthority(it -> it.pay(bo.ref(), 5));
        sim.runFor(ofSeconds(1));
        assertThat(gold()).containsExactly(95, 100);

        crashAndRestore(1, sim);

        assertThat(gold()).containsExactly(100, 100);
    }

    @Tag("R9")
    @SimTest(seeds = 1)
    void aRunThatTheTargetsCrashUndoesIsMadeAgain(Simulation sim) {
        cluster.store().hold(cluster.worker(2));
        ann.onAuthority(it -> it.pay(bo.ref(), 5));
        sim.runFor(ofSeconds(1));
        assertThat(logOf(bo)).hasSize(1);
        assertThat(logOf(ann)).isEmpty();

        crashAndRestore(2, sim);

        assertThat(gold()).containsExactly(95, 105);
    }

    @Tag("R9")
    @SimTest(seeds = 1)
    void aRefundThatTheSendersCrashUndoesIsMadeAgainAndNothingRunsTwice(Simulation sim) {
        ann.onAuthority(it -> List.of(5, Purse.UNLUCKY).forEach(amount -> it.pay(bo.ref(), amount)));
        sim.runUntil("bo is paid", () -> !logOf(bo).isEmpty());
        cluster.store().hold(cluster.worker(1));
        sim.runUntil("ann has heard", () -> logOf(ann).size() == 2);

        crashAndRestore(1, sim);

        assertThat(logOf(ann)).containsExactly("now has 105", "unlucky");
        assertThat(gold()).containsExactly(95, 105);
    }

    @Tag("R9")
    @Tag("sockets")
    @SimTest(seeds = 1)
    void anUnloadedTargetIsLoadedForTheCallAndTheSenderUnloadsOnlyAfterIt(Simulation sim) {
        bo.unload();
        cluster.settle();

        ann.onAuthority(it -> it.pay(EntityRef.ofKey("bo"), 5));
        ann.unload();
        sim.runUntil("both are unloaded", () -> ann.isUnloaded() && bo.isUnloaded());

        assertThat(logOf(ann)).containsExactly("now has 105");
        assertThat(gold()).containsExactly(95, 105);
    }

    @Tag("R9")
    @SimTest(seeds = 1)
    void aStopDoesNotWaitForAnUnloadThatWaitsForACall(Simulation sim) {
        cluster.worker(2).crash();
        ann.onAuthority(it -> it.pay(bo.ref(), 5));
        ann.unload();
        sim.runFor(ofMillis(100));

        cluster.worker(1).stop();
        sim.runFor(ofSeconds(2));
        assertThat(ann.exists()).isFalse();

        cluster.addWorker();
        cluster.settle();
        assertThat(gold()).containsExactly(95, 105);
    }

    @Tag("R9")
    @SimTest(seeds = 1)
    void anEntityThatIsNotPersistentHearsItsAnswerAfterAHandoverToo() {
        Replicas<Purse> stray = cluster.spawn(Spawn.of("stray", Purse.class).on("worker-1"));

        stray.onAuthority(it -> it.pay(bo.ref(), 5));
        cluster.handOver(stray, cluster.worker(2));
        cluster.settle();

        assertThat(logOf(stray)).containsExactly("now has 105");
    }

    @Tag("R9")
    @Tag("slow")
    @SimTest(seeds = 1)
    void aSenderWithNoRoomLeftIsRefusedAtOnce(Simulation sim) {
        ann.onAuthority(it -> {
            Bell.upTo(10_001).forEach(number -> it.pay(bo.ref(), 1));
            assertThat(it.payment.underWay()).isEqualTo(10_000);
            assertThat(it.log.get()).containsExactly(RpcReasons.NOT_SENT);
        });
        sim.runUntil("bo has all", () -> bo.latest().gold.get() == 10_100);
        cluster.settle();

        assertThat(gold()).containsExactly(-9_900, 10_100);
    }

    @Tag("R10")
    @Tag("sockets")
    @SimTest(seeds = 1)
    void aTargetThatIsGoneOrLacksTheRpcRefuses() {
        Replicas<Bell> bell = cluster.spawn("bell", Bell.class);
        bo.despawn();
        cluster.settle();

        ann.onAuthority(it -> List.of(
                        bo.ref(),
                        EntityRef.<Purse>none(),
                        new EntityRef<Purse>(bell.ref().id()))
                .forEach(target -> it.pay(target, 5)));
        cluster.settle();

        assertThat(logOf(ann)).containsExactlyInAnyOrder(RpcReasons.GONE, RpcReasons.GONE, RpcReasons.NOT_UNDERSTOOD);
        assertThat(ann.latest().gold.get()).isEqualTo(100);
    }

    @Tag("R10")
    @SimTest(seeds = 1)
    void aTargetThatRanTheCallAndDespawnedIsNotCalledGoneAfterTheSendersCrash(Simulation sim) {
        ann.onAuthority(it -> List.of(Purse.LETHAL, 5).forEach(amount -> it.pay(bo.ref(), amount)));
        sim.runUntil("bo is paid", () -> !logOf(bo).isEmpty());

        crashAndRestore(1, sim);

        assertThat(bo.exists()).isFalse();
        assertThat(logOf(ann)).containsExactly("now has 144", RpcReasons.GONE);
        assertThat(ann.latest().gold.get()).isEqualTo(56);
    }

    @Tag("R10")
    @SimTest(seeds = 1)
    void aSenderThatDespawnsDeliversFirstThroughACrashAndCannotPayTwice(Simulation sim) {
        sim.partition(cluster.worker(1).host(), cluster.worker(2).host());
        for (int attempt = 0; attempt < 2; attempt++) {
            ann.onAuthority(it -> {
                it.payment.send(bo.ref(), 100);
                it.worker().despawn(it.entity());
            });
        }
        sim.runFor(ofMillis(500));

        crashAndRestore(1, sim);

        assertThat(ann.exists()).isFalse();
        assertThat(logOf(bo)).containsExactly("100 from ann");
    }

    @Tag("R10")
    @SimTest(seeds = 1)
    void twoThatPayEachOtherAndDespawnBothGo() {
        ann.onAuthority(it -> it.pay(bo.ref(), 1));
        bo.onAuthority(it -> it.pay(ann.ref(), 1));
        ann.onAuthority(it -> assertThatThrownBy(it.binding()::relinquish).hasMessageContaining("durable calls"));
        ann.despawn();
        bo.despawn();
        cluster.settle();

        assertThat(List.of(ann, bo)).noneMatch(Replicas::exists);
    }

    @Tag("R6")
    @SimTest(seeds = 1)
    void aHandlerThatThrowsIsNeitherASuccessNorARefusal(Simulation sim) {
        sim.ignore(Invariant.NO_ESCAPED_EXCEPTIONS);

        ann.onAuthority(it -> it.pay(bo.ref(), Purse.CURSED));
        cluster.settle();

        assertThat(logOf(ann)).containsExactly(RpcReasons.HANDLER_FAILED);
        assertThat(gold()).containsExactly(34, 166);
    }

    /** A save that the store holds up must come too late. */
    private void crashAndRestore(int worker, Simulation sim) {
        cluster.worker(worker).crash();
        sim.runFor(ofSeconds(15));
        sim.heal();
        cluster.settle();
    }

    private List<Integer> gold() {
        return List.of(ann.latest().gold.get(), bo.latest().gold.get());
    }

    private static List<String> logOf(Replicas<Purse> purse) {
        return purse.latest().log.get();
    }
}
