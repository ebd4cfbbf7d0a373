package dev.replicheck.testkit.internal.timeline;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.time.Duration.ofMillis;

import dev.replicheck.simnet.Host;
import dev.replicheck.simnet.Latency;
import dev.replicheck.simnet.Links;
import dev.replicheck.testkit.Simulation;
import dev.replicheck.testkit.check.CopyObserver;
import dev.replicheck.testkit.check.Version;
import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.SimpleChannelInboundHandler;
import io.netty.channel.socket.DatagramPacket;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Maps whose writes go from a server through a gateway to alice and bob, as datagrams that nobody sends again. */
public final class Relay {
    private static final int PORT = 9;
    private static final Map<String, List<String>> NEXT_HOPS =
            Map.of("server", List.of("gateway"), "gateway", List.of("alice", "bob"));

    private record Held(Map<String, String> map, CopyObserver<String, String> observer) {}

    private final Simulation sim;
    private final Map<String, Channel> channels = new LinkedHashMap<>();
    private final Map<List<String>, Held> copies = new LinkedHashMap<>();
    private long sequence;

    public Relay(Simulation sim, String... names) {
        this.sim = sim;
        sim.links(Links.perfect().withLatency(Latency.fixed(ofMillis(10))));
        for (String node : List.of("server", "gateway", "alice", "bob")) {
            Host host = sim.host(node);
            channels.put(node, host.bindDatagrams(PORT, new SimpleChannelInboundHandler<DatagramPacket>() {
                @Override
                protected void channelRead0(ChannelHandlerContext context, DatagramPacket packet) {
                    hear(node, packet.content().toString(UTF_8));
                }
            }));
            for (String name : names) {
                Map<String, String> map = new TreeMap<>();
                copies.put(List.of(node, name), new Held(map, CopyObserver.of(sim, host, name, map)));
            }
        }
        for (String name : names) {
            copies.get(List.of("server", name)).observer().gained(Version.of(1, 0));
        }
    }

    /** Writes on the server, and waits until that has had time to arrive. */
    public void put(String name, String key, String value) {
        sim.host("server").run(() -> {
            Held held = copies.get(List.of("server", name));
            held.map().put(key, value);
            held.observer().wrote(key);
            held.observer().published(Version.of(1, ++sequence));
            pass("server", String.join(" ", "set", name, String.valueOf(sequence), key, value));
        });
        sim.runFor(ofMillis(50));
    }

    private void hear(String node, String text) {
        String[] words = text.split(" ", 5);
        Held held = copies.get(List.of(node, words[1]));
        held.map().put(words[3], words[4]);
        held.observer().applied(Version.of(1, Long.parseLong(words[2])), List.of(words[3]));
        pass(node, text);
    }

    private void pass(String node, String text) {
        for (String hop : NEXT_HOPS.getOrDefault(node, List.of())) {
            channels.get(node)
                    .writeAndFlush(new DatagramPacket(
                            Unpooled.copiedBuffer(text, UTF_8), sim.host(hop).address(PORT)));
        }
    }
}
