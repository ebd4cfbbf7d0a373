package dev.replicheck.testkit;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.replicheck.runtime.Game;
import dev.replicheck.runtime.NetworkBehaviour;
import dev.replicheck.runtime.NetworkVariable;
import dev.replicheck.runtime.Persist;
import dev.replicheck.runtime.Spawn;
import dev.replicheck.runtime.rpc.Rpc;
import dev.replicheck.runtime.rpc.Rpc0;
import dev.replicheck.simnet.Host;
import dev.replicheck.simnet.MessageRule;
import dev.replicheck.testkit.cluster.Cluster;
import dev.replicheck.testkit.cluster.Replicas;
import dev.replicheck.testkit.internal.explore.Trial;
import dev.replicheck.testkit.internal.plan.Seeds;
import dev.replicheck.testkit.internal.search.Finding;
import io.netty.channel.Channel;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.ChannelInitializer;
import io.netty.handler.codec.string.StringDecoder;
import io.netty.handler.codec.string.StringEncoder;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class FailureReportTest extends Searches {
    @Test
    void saysWhatBrokeTheShortestWayThereAndWhatToTypeNext() {
        Finding finding = finding("", Bag::explore);

        assertThat(finding.error()
                        .getMessage()
                        .replace(output.toUri().toString(), "file:///OUT/")
                        .replace(output.toString(), "OUT")
                        .replace(id.method(), "TEST")
                        .replace(Seeds.format(finding.plan().seed()), "SEED")
                        .replace(finding.firstLength() + " steps", "MANY steps"))
                .isEqualTo("""
                        ore is conserved: expected: 12 but was: 15

                        Seed SEED, shrunk from MANY steps to 2 on a calm network:
                          0.000s  give(3)
                          0.040s  move the bag off server  [at write of bag]
                          0.040s  the test fails

                        Log:
                          0.040s  server INFO giving 3

                        Replay this run:  mvn test -Dtest='FailureReportTest#TEST' -Dsurefire.failIfNoSpecifiedTests=false \
                        -Dreplicheck.replay=OUT/dev.replicheck.testkit.FailureReportTest/TEST/plan.json
                        Replay the seed:  mvn test -Dtest='FailureReportTest#TEST' -Dsurefire.failIfNoSpecifiedTests=false \
                        -Dreplicheck.seed=SEED
                        Timeline:         file:///OUT/dev.replicheck.testkit.FailureReportTest/TEST/timeline.html
                        Keep it:          copy plan.json to src/test/resources/replicheck/dev.replicheck.testkit.FailureReportTest/TEST/
                        To run only this plan, start the test with this (times count from the start of exploring):
                          sim.replay("SEED").calm()
                              .at("0s").step("give", 3)
                              .at("write", "bag", 1).step("move", "server");""");
        assertThat(finding.timeline()).content().contains("move the bag off server");
    }

    @Test
    void anExceptionThatCannotGiveItsMessageIsReportedAllTheSame() {
        Finding finding = finding("", sim -> {
            throw new IllegalArgumentException() {
                @Override
                public String getMessage() {
                    throw new UnsupportedOperationException();
                }
            };
        });

        assertThat(finding.error()).hasMessageContainingAll("cannot give its message", "Replay this run");
    }

    @Test
    void anExceptionOnAHostIsKnownByItsTypeAndLine() {
        Finding finding = finding("", sim -> {
            sim.host("a").schedule(ofMillis(1), () -> said.add(List.<String>of().get(0)));
            sim.runFor(ofSeconds(1));
        });

        assertThat(finding.identity()).matches("\\w*IndexOutOfBoundsException at FailureReportTest.java:\\d+");
        assertThat(finding.error())
                .hasCauseInstanceOf(IndexOutOfBoundsException.class)
                .hasMessageContaining("on a: ");
    }

    @Test
    void aPathWithSpacesAndQuotesIsOneWordOfTheCommand() {
        output = output.resolve("bob's $HOME");

        assertThat(report(Bag::explore)).contains("-Dreplicheck.replay='" + output.getParent() + "/bob'\\''s $HOME/");
    }

    @Test
    void aFolderThatCannotBeWrittenStillLeavesTheSeedAndTheJava() throws IOException {
        output = Files.createFile(output.resolve("a file"));

        assertThat(report(Bag::explore))
                .contains("ore is conserved", "The plan could not be saved", "Replay the seed", "sim.replay(");
    }

    @Test
    void aFalseConditionFailsAsACheckThatThrowsDoes() throws IOException {
        assertThat(report(sim -> sim.always("is empty", () -> "full".isEmpty())))
                .startsWith("is empty: the condition is false");
        forgetLastFailure();
        assertThat(report(sim -> sim.eventually("is empty", () -> "full".isEmpty())))
                .startsWith("is empty: the condition is false");
        passes("seeds=1", sim -> sim.eventually("time passes", () -> sim.now().toSeconds() > 1));
    }

    @Test
    void aNameThatDidNotResolveAndAMessageWithoutAnEncoderAreMentionedOnce() {
        assertThat(report(sim -> {
                    sim.host("srv").listen(80, new ChannelInboundHandlerAdapter());
                    Host client = sim.host("client");
                    client.connect("server", 80, new ChannelInboundHandlerAdapter())
                            .await();
                    Channel channel = client.connect("srv", 80, new ChannelInboundHandlerAdapter())
                            .sync()
                            .channel();
                    channel.writeAndFlush("one").await();
                    channel.writeAndFlush("two").sync();
                }))
                .contains("Worth knowing:", "client could not resolve server: no such host")
                .containsOnlyOnce("client could not write a String");
    }

    @Test
    void whatNettyWouldOnlyLogFailsTheRun() {
        assertThat(report(sim -> {
                    sim.host("server").listen(80, new ChannelInboundHandlerAdapter());
                    sim.host("client")
                            .connect("server", 80, new ChannelInboundHandlerAdapter())
                            .addListener(connected -> assertThat(1).isEqualTo(2));
                    sim.runFor(ofSeconds(1));
                }))
                .contains("escaped a listener or handler on client", "expected: 2");
        assertThat(report(sim -> {
                    sim.host("server").listen(80, new ChannelInitializer<Channel>() {
                        @Override
                        protected void initChannel(Channel channel) {
                            throw new IllegalStateException("no decoder");
                        }
                    });
                    sim.host("client").connect("server", 80, new ChannelInboundHandlerAdapter());
                    sim.runFor(ofSeconds(1));
                }))
                .contains("escaped initChannel on server", "no decoder");
    }

    @Test
    void aRuleThatNeverFindsAMessageFailsTheTest() {
        Function<String, Trial.Body> delaying = word -> sim -> {
            Host server = sim.host("server");
            Host client = sim.host("client");
            sim.link(client, server)
                    .rule(MessageRule.on(String.class, StringDecoder::new)
                            .matching(word::equals)
                            .delay(ofSeconds(1)));
            server.listen(80, new StringDecoder());
            client.connect("server", 80, new StringEncoder()).sync().channel().writeAndFlush("ping");
            sim.runFor(ofSeconds(2));
        };

        passes("seeds=2", delaying.apply("ping"));
        assertThat(report(delaying.apply("pong"))).contains("never so", "a message rule finds a message to delay");
    }

    @Test
    void aWaitOnAFutureThatTimesOutExplainsVirtualTime() {
        assertThat(report(sim -> new CompletableFuture<>().get(1, TimeUnit.MILLISECONDS)))
                .contains("TimeoutException", "Wait with sim.runUntil(");
    }

    static final class Till extends NetworkBehaviour {
        @Persist(optional = true)
        final NetworkVariable<Integer> coins = new NetworkVariable<>(0);

        final NetworkVariable<Integer> tips = new NetworkVariable<>(0);

        final Rpc0 pay = Rpc.toAuthority().handle(call -> coins.set(coins.get() + 1));
    }

    @Test
    void aWriteThatACrashLostIsMentioned() {
        assertThat(report(sim -> {
                    Cluster cluster = Cluster.of(Game.of(Till.class)).start(sim);
                    Replicas<Till> till =
                            cluster.spawn(Spawn.of("till", Till.class).persistent());
                    cluster.settle();
                    till.onAuthority(it -> it.coins.set(5));
                    cluster.worker(1).restart();
                    sim.eventually("it is kept", () -> till.latest().coins.get() == 5);
                }))
                .containsSubsequence(
                        "worker-1 restored till without what worker-1 had not saved:",
                        "coins is 0 but was written as 5");
    }

    @ParameterizedTest
    @ValueSource(strings = {"crash", "stop", "unload"})
    void aFieldThatARestoreResetIsMentioned(String cause) {
        assertThat(report(sim -> {
                    Cluster cluster = Cluster.of(Game.of(Till.class)).workers(2).start(sim);
                    Replicas<Till> till = cluster.findOrSpawn(Spawn.of("till", Till.class));
                    till.onAuthority(it -> it.tips.set(5));
                    cluster.settle();
                    switch (cause) {
                        case "crash" -> till.authority().restart();
                        case "stop" -> till.authority().stop();
                        default -> till.unload();
                    }
                    cluster.settle();
                    cluster.findOrSpawn(Spawn.of("till", Till.class));
                    sim.eventually("it is kept", () -> till.latest().tips.get() == 5);
                }))
                .containsSubsequence(
                        "restored till without its fields that have no @Persist:", "tips is 0 but was written as 5")
                .doesNotContain("had not saved");
    }

    @Test
    void codeThatFoundNoCopyToRunOnIsMentioned() {
        assertThat(report(sim -> {
                    Cluster cluster =
                            Cluster.of(Game.of(Till.class)).players("ann").start(sim);
                    Replicas<Till> till =
                            cluster.spawn(Spawn.of("till", Till.class).owner("ann"));
                    till.runOn(cluster.client("ann"), it -> it.pay.call());
                    sim.eventually("it is paid", () -> till.latest().coins.get() == 1);
                }))
                .contains("ann skipped a runOn() of till, since it holds no such copy");
    }

    @Test
    void aMistypedKeyIsShownBesideTheRealOnes() {
        assertThat(report(sim -> {
                    Cluster cluster = Cluster.of(Game.of(Till.class)).start(sim);
                    cluster.findOrSpawn(Spawn.of("till/1", Till.class));
                    cluster.settle();
                    cluster.keyed("till-1", Till.class).latest();
                }))
                .contains("No entity has the key till-1. Those that are loaded have [till/1]");
    }

    @Test
    void diallingLocalhostForAnotherHostIsMentioned() {
        assertThat(report(sim -> {
                    sim.host("server").listen(80, new ChannelInboundHandlerAdapter());
                    sim.host("client")
                            .connect("localhost", 80, new ChannelInboundHandlerAdapter())
                            .sync();
                }))
                .contains("client dialled its own port 80, and was refused");
    }

    @Test
    void aRefusedCallIsMentionedInAFailureAndCountedInAPass() {
        Function<Simulation, Replicas<Till>> strangersPay = sim -> {
            Cluster cluster = Cluster.of(Game.of(Till.class)).players("ann").start(sim);
            Replicas<Till> till = cluster.spawn("till", Till.class);
            sim.explore()
                    .action("pay", () -> till.runOn(cluster.client("ann"), it -> it.pay.call()))
                    .runFor(ofSeconds(1));
            return till;
        };

        passes(
                "seeds=2",
                sim -> assertThat(strangersPay.apply(sim).latest().coins.get()).isZero());
        assertThat(said).singleElement().asString().containsPattern("; Till.pay refused \\d+ times");
        assertThat(finding("shrink=0", sim -> {
                            Replicas<Till> till = strangersPay.apply(sim);
                            sim.eventually(
                                    "it is paid", () -> till.latest().coins.get() > 0);
                        })
                        .error())
                .hasMessageContaining("worker-1 refused Till.pay on till to ann, who may not call it");
    }
}
