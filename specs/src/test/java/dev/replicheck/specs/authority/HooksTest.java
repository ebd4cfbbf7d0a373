package dev.replicheck.specs.authority;

import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.replicheck.runtime.Game;
import dev.replicheck.runtime.NetworkBehaviour;
import dev.replicheck.runtime.NetworkVariable;
import dev.replicheck.runtime.Spawn;
import dev.replicheck.runtime.codec.ByteReader;
import dev.replicheck.runtime.codec.ByteWriter;
import dev.replicheck.testkit.SimTest;
import dev.replicheck.testkit.Simulation;
import dev.replicheck.testkit.check.Invariant;
import dev.replicheck.testkit.cluster.Cluster;
import dev.replicheck.testkit.cluster.Replicas;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Tag;

/** Which hooks run on which copy, and in what order. */
@Tag("A3")
class HooksTest {
    @SimTest(seeds = 1)
    void eachCopySpawnsOnceWithItsStateAndDespawnsOnceAtTheEnd(Simulation sim) {
        Cluster cluster = Boss.CLUSTER.start(sim);
        Replicas<Boss> boss = cluster.spawn(Spawn.of("boss", Boss.class).init(it -> it.hits.set(3)));
        cluster.settle();
        Boss authority = boss.on(cluster.worker(1));
        List<Boss> proxies = List.of(boss.on(cluster.worker(2)), boss.on(cluster.client("alice")));

        cluster.client("alice").reconnect();
        cluster.settle();
        boss.despawn();
        cluster.settle();

        assertThat(authority.log)
                .containsExactly("spawn with 3 hits as authority", "gained as authority", "lost", "despawn");
        assertThat(proxies).allSatisfy(it -> assertThat(it.log).containsExactly("spawn with 3 hits", "despawn"));
    }

    @SimTest(seeds = 3)
    void aHandoverRunsTheHooksOfBothEndsInOrder(Simulation sim) {
        Cluster cluster = Boss.CLUSTER.start(sim);
        Replicas<Boss> boss = Boss.spawnIn(cluster);

        boss.onAuthority(Boss::hit);
        cluster.handOver(boss, cluster.worker(2));
        cluster.settle();

        assertThat(boss.on(cluster.worker(1)).log)
                .containsExactly("hit 1 as authority", "write state as authority", "lost");
        assertThat(boss.on(cluster.worker(2)).log)
                .containsExactly("hit 1", "read state as authority", "gained as authority");
        assertThat(boss.on(cluster.worker(3)).log).containsExactly("hit 1");
        assertThat(boss.on(cluster.worker(2)).rage).isEqualTo(1);
    }

    @SimTest(seeds = 1)
    @Tag("A1")
    void theWinnerRunsNothingUntilItsClaimIsGranted(Simulation sim) {
        Cluster cluster = Boss.CLUSTER.start(sim);
        Replicas<Boss> boss = Boss.spawnIn(cluster);

        cluster.coordinator().pause();
        cluster.handOver(boss, cluster.worker(2));
        sim.runFor(ofSeconds(1));

        assertThat(boss).hasNoAuthority();
        assertThat(boss.on(cluster.worker(2)).log).isEmpty();

        cluster.coordinator().resume();
        cluster.settle();
        assertThat(boss).hasAuthority(cluster.worker(2));
    }

    static final class Clock extends NetworkBehaviour {
        final NetworkVariable<String> lastWords = new NetworkVariable<>("");
        Duration ticked = Duration.ZERO;
        int luggageBytes;

        @Override
        protected void onNetworkTick(Duration delta) {
            ticked = ticked.plus(delta);
        }

        @Override
        protected void writeHandoverState(ByteWriter out) {
            out.writeBytes(new byte[luggageBytes]);
            lastWords.set("in time");
        }

        @Override
        protected void readHandoverState(ByteReader in) {
            luggageBytes = in.readBytes().length;
        }

        @Override
        protected void onLostAuthority() {
            lastWords.trySet("too late");
        }
    }

    static final Cluster.Builder CLOCKS = Cluster.of(
                    Game.builder().components(Clock.class).tickRate(50).build())
            .workers(2)
            .players("alice");

    @SimTest(seeds = 1)
    void onlyTheAuthorityTicks(Simulation sim) {
        Cluster cluster = CLOCKS.start(sim);
        Replicas<Clock> clock = cluster.spawn("clock", Clock.class);
        sim.runFor(ofSeconds(1));
        assertThat(clock.on(cluster.worker(2)).ticked).isZero();
        cluster.handOver(clock, cluster.worker(2));
        cluster.settle();
        Duration onOld = clock.on(cluster.worker(1)).ticked;
        Duration onNew = clock.on(cluster.worker(2)).ticked;

        sim.runFor(ofSeconds(1));

        assertThat(clock.on(cluster.worker(1)).ticked).isPositive().isEqualTo(onOld);
        assertThat(clock.on(cluster.worker(2)).ticked).isEqualTo(onNew.plusSeconds(1));
        assertThat(clock.on(cluster.client("alice")).ticked).isZero();
    }

    @SimTest(seeds = 1)
    @Tag("A4")
    void anEntityWhoseHandoverStateCannotBeWrittenStaysWhereItIs(Simulation sim) {
        sim.ignore(Invariant.NO_ESCAPED_EXCEPTIONS);
        Cluster cluster = CLOCKS.start(sim);
        Replicas<Clock> clock = cluster.spawn(Spawn.of("clock", Clock.class).init(it -> it.luggageBytes = 70_000));

        cluster.handOver(clock, cluster.worker(2));
        cluster.settle();

        assertThat(clock).hasAuthority(cluster.worker(1)).hasEpoch(1);
        assertThat(sim.warnings()).singleElement().asString().contains("handover state of Clock", "65535");
    }

    @SimTest(seeds = 1)
    void writeHandoverStateIsTheLastChanceToWrite(Simulation sim) {
        Cluster cluster = CLOCKS.start(sim);
        Replicas<Clock> clock = cluster.spawn("clock", Clock.class);

        cluster.handOver(clock, cluster.worker(2));
        cluster.settle();

        assertThat(clock.holders())
                .hasSize(3)
                .allSatisfy(node -> assertThat(clock.on(node).lastWords.get()).isEqualTo("in time"));
    }
}
