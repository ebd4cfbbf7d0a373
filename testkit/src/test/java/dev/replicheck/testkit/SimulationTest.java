package dev.replicheck.testkit;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.replicheck.simnet.Host;
import dev.replicheck.simnet.internal.OutsideSimulation;
import dev.replicheck.testkit.check.Invariant;
import dev.replicheck.testkit.internal.explore.RunSpec;
import dev.replicheck.testkit.internal.explore.Trial;
import dev.replicheck.testkit.internal.plan.Plan;
import dev.replicheck.testkit.internal.run.Ending;
import dev.replicheck.testkit.internal.run.Run;
import dev.replicheck.testkit.internal.run.Settings;
import dev.replicheck.testkit.internal.search.Finding;
import io.netty.channel.Channel;
import io.netty.channel.ChannelInboundHandlerAdapter;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import org.junit.jupiter.api.Test;
import org.slf4j.LoggerFactory;

class SimulationTest extends Searches {
    @Test
    void alwaysSeesAStateThatLastsOneEventAndNoCatchHidesIt() {
        Finding finding = finding("", sim -> {
            int[] level = {0};
            sim.always("never one", () -> assertThat(level[0]).isNotEqualTo(1));
            sim.host("a").schedule(ofMillis(5), () -> level[0] = 1);
            sim.host("a").schedule(ofMillis(5), () -> level[0] = 2);
            assertThat(catchThrowable(() -> sim.runFor(ofSeconds(1)))).isNotNull();
        });

        assertThat(finding.identity()).isEqualTo("never one");
        assertThat(finding.error()).hasMessageContaining("0.005s  the test fails");
    }

    @Test
    void eventuallyWaitsUpToItsBoundAfterTheBody() {
        Function<Duration, Trial.Body> doneAfter = delay -> sim -> {
            boolean[] done = {false};
            sim.host("a").schedule(delay, () -> done[0] = true);
            sim.eventually("done", ofSeconds(5), () -> assertThat(done[0]).isTrue());
        };

        passes("seeds=1", doneAfter.apply(ofSeconds(5)));
        assertThat(report(doneAfter.apply(ofMillis(5001))))
                .startsWith("done: ")
                .contains("0.000s  all has healed and settled, and the check fails for 5s more");
    }

    @Test
    void settlingThatRunsOutSaysWhatItWaitedFor() {
        assertThat(report(sim -> {
                    sim.settlesWhen("the queue is empty", () -> false);
                    sim.settlesWhen("all is well", () -> true);
                }))
                .startsWith(
                        "the queue is empty: not settled after 120s of virtual time\n  waiting until the queue is empty\n\n");
    }

    @Test
    void runUntilStopsAtTheEventOrNamesWhatNeverCame() {
        assertThat(report(sim -> {
                    boolean[] rang = {false};
                    sim.host("a").schedule(ofMillis(7), () -> rang[0] = true);
                    sim.runUntil("it rings", () -> rang[0]);
                    assertThat(sim.now()).isEqualTo(ofMillis(7));
                    sim.runUntil("pigs fly", () -> false);
                }))
                .startsWith("pigs fly: still not so after 120s");
    }

    @Test
    void healingUndoesEachFaultOnceAndRestartsAllButRetiredHosts() {
        passes("seeds=1", sim -> {
            int[] undone = {0};
            sim.inject(Fault.of("jam", step -> step.undoAfter(ofSeconds(5), () -> undone[0]++)));
            sim.host("crashed").crash();
            sim.host("left").crash();
            Run.of(sim).retire(sim.host("left"));

            sim.heal();

            assertThat(undone[0]).isEqualTo(1);
            assertThat(sim.hosts())
                    .filteredOn(Host::isUp)
                    .extracting(Host::name)
                    .containsExactly("crashed");
            sim.runFor(ofSeconds(6));
            assertThat(undone[0]).isEqualTo(1);
        });
    }

    @Test
    void aRunEndsInOrderAndShutsDownEvenAfterAFailure() {
        List<String> order = new ArrayList<>();
        Trial.Body body = sim -> {
            Ending ending = Run.of(sim).ending();
            ending.onShutdown(() -> order.add("shutdown"));
            ending.lastCheck(() -> order.add("last check"));
            sim.eventually("eventually", () -> order.add("eventually"));
            sim.settlesWhen("settle", () -> order.add("settle"));
            ending.onHeal(() -> order.add("heal"));
        };

        new Trial(RunSpec.generating(Plan.of(1)), Settings.DEFAULTS).run(body);
        assertThat(order).containsExactly("heal", "settle", "eventually", "last check", "shutdown");

        order.clear();
        new Trial(RunSpec.generating(Plan.of(1)), Settings.DEFAULTS).run(sim -> {
            body.run(sim);
            throw new AssertionError();
        });
        assertThat(order).containsExactly("shutdown");
    }

    @Test
    void timeCannotAdvanceInsideAnActionOrACheck() throws IOException {
        assertThat(report(
                        sim -> sim.explore().action("wait", () -> sim.settle()).runFor(ofSeconds(1))))
                .contains("Time cannot advance inside an action");
        forgetLastFailure();
        assertThat(report(sim -> sim.eventually("waits", () -> sim.runFor(ofSeconds(1)))))
                .contains("Time cannot advance inside");
    }

    @Test
    @OutsideSimulation("the thread is the mistake under test")
    void touchingItFromAnotherThreadFailsAtOnce() {
        int[] runs = {0};

        String report = report(sim -> {
            runs[0]++;
            sim.host("a");
            Thread other = new Thread(() -> assertThat(catchThrowable(sim::now)).isNotNull(), "pool-1");
            other.start();
            other.join();
        });

        assertThat(report).contains("touched from the thread \"pool-1\"");
        assertThat(runs[0]).isEqualTo(1);
    }

    @Test
    void warningsCarryTheirHost() {
        passes("seeds=2", sim -> {
            sim.host("a").run(() -> LoggerFactory.getLogger("game").warn("{} is full", "bag"));
            LoggerFactory.getLogger("game").info("not a warning");

            assertThat(sim.warnings()).containsExactly("WARN a: bag is full");
        });
    }

    @Test
    void invariantsAreTurnedOffBySettingOrByTheTest() {
        passes("seeds=1 ignore=I5,I7", sim -> {
            sim.ignore(Invariant.NO_ESCAPED_EXCEPTIONS);

            assertThat(Arrays.stream(Invariant.values())
                            .filter(Run.of(sim)::isIgnored)
                            .map(Invariant::id))
                    .containsExactly("I5", "I7", "I12");
        });
    }

    @Test
    void aDriverReplacesVirtualTimeForOneRunWithNoShrinking() {
        List<Long> deadlines = new ArrayList<>();

        Finding finding = finding("network=loopback", sim -> {
            Run.of(sim)
                    .clock()
                    .drive((world, done, deadline) -> deadlines.add(deadline) && world.runUntil(done, deadline));
            sim.runFor(ofMillis(3));
            throw new AssertionError("lost");
        });

        assertThat(deadlines).containsExactly(3_000_000L);
        assertThat(finding.error())
                .hasMessageContaining("on real sockets")
                .hasMessageContaining("-Dreplicheck.network=loopback");
    }

    @SimTest(seeds = 1)
    void healingRestartsAServerThatAnEarlierHostsStartUpWaitsFor(Simulation sim) {
        Host client = sim.host("client");
        Host server = sim.host("server").start(host -> host.listen(80, new ChannelInboundHandlerAdapter()));
        List<Channel> connections = new ArrayList<>();
        client.start(host -> connections.add(host.connect("server", 80, new ChannelInboundHandlerAdapter())
                .sync()
                .channel()));
        client.crash();
        server.crash();

        sim.heal();

        assertThat(connections).hasSize(2).last().matches(Channel::isActive);
    }
}
