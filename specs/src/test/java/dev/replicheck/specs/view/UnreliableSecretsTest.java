package dev.replicheck.specs.view;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.replicheck.runtime.AudienceComponent;
import dev.replicheck.runtime.Game;
import dev.replicheck.runtime.NetworkBehaviour;
import dev.replicheck.runtime.Spawn;
import dev.replicheck.runtime.binding.DataSet;
import dev.replicheck.runtime.rpc.Rpc;
import dev.replicheck.simnet.MessageRule;
import dev.replicheck.testkit.SimTest;
import dev.replicheck.testkit.Simulation;
import dev.replicheck.testkit.cluster.Cluster;
import dev.replicheck.testkit.cluster.Replicas;
import dev.replicheck.testkit.cluster.Wiretap;
import io.netty.buffer.ByteBuf;
import io.netty.channel.ChannelInboundHandlerAdapter;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;

/** Datagrams could overtake the news that a player is shut out, which takes the stream. */
@Tag("V10")
class UnreliableSecretsTest {
    static final class Radio extends NetworkBehaviour {
        final DataSet<String> motto = new DataSet<>("").unreliable();
        final List<String> heard = new ArrayList<>();
        final Rpc<String> whisper = Rpc.toClients().unreliable().handle((text, call) -> heard.add(text));

        void shutOut(String player) {
            entity().get(AudienceComponent.class).remove(player);
        }

        void say(String text) {
            motto.set(text);
            whisper.call(text);
        }
    }

    private Cluster cluster;
    private Replicas<Radio> radio;
    private Wiretap toEve;

    @BeforeEach
    void start(Simulation sim) {
        cluster = Cluster.of(Game.of(Radio.class)).players("ann", "eve").start(sim);
        radio = cluster.spawn(
                Spawn.of("radio", Radio.class).with(AudienceComponent.class, it -> it.showTo(List.of("ann", "eve"))));
        sim.runFor(ofSeconds(3));
        toEve = cluster.tap().to(cluster.client("eve"));
    }

    @SimTest(seeds = 1)
    void whatIsSaidLaterInTheSameTickReachesOnlyThoseWhoStay() {
        radio.onAuthority(it -> {
            it.shutOut("eve");
            it.say("secret");
        });
        cluster.settle();

        assertThat(toEve.carried("secret".getBytes(StandardCharsets.UTF_8))).isFalse();
        assertThat(radio.on(cluster.client("ann")).heard).containsExactly("secret");
    }

    @SimTest(seeds = 1)
    void norDoesItGetOutWhileTheNewsIsStillOnItsWay(Simulation sim) {
        sim.link(cluster.worker(1).host(), cluster.gateway(1).host())
                .rule(MessageRule.on(ByteBuf.class, ChannelInboundHandlerAdapter::new)
                        .first(1)
                        .delay(ofMillis(500)));
        radio.onAuthority(it -> it.shutOut("eve"));
        sim.runFor(ofMillis(50));

        radio.onAuthority(it -> it.say("secret"));
        cluster.settle();

        assertThat(toEve.carried("secret".getBytes(StandardCharsets.UTF_8))).isFalse();
    }
}
