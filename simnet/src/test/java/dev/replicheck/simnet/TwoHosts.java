package dev.replicheck.simnet;

import static dev.replicheck.simnet.Probe.bytes;
import static java.time.Duration.ofMinutes;
import static org.assertj.core.api.Assertions.assertThat;

import dev.replicheck.simnet.internal.SimHost;
import dev.replicheck.simnet.internal.World;
import dev.replicheck.simnet.internal.choice.Overrides;
import dev.replicheck.simnet.internal.trace.TraceEvent;
import io.netty.channel.socket.DatagramPacket;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BooleanSupplier;
import org.junit.jupiter.api.AfterEach;

/** A world with hosts {@code a} and {@code b}. Each test ends by checking for leaks, unless it expects a failure. */
abstract class TwoHosts {
    static final long MS = 1_000_000;

    final World world = new World(7, Overrides.NONE, true);
    final SimHost a = world.host("a");
    final SimHost b = world.host("b");
    final Link ab = world.network().link(a, b);
    final Link ba = world.network().link(b, a);
    final Probe client = new Probe();
    final Probe server = new Probe();

    private final List<TraceEvent> events = new ArrayList<>();

    TwoHosts() {
        world.trace().listen(events::add);
    }

    @AfterEach
    void close() {
        if (world.failure() == null && !world.scheduler().isClosing()) {
            world.close();
        }
    }

    void run(Duration duration) {
        world.runUntil(world.now() + duration.toNanos());
    }

    /** Runs until the condition holds, and says how many milliseconds that took. */
    long millisUntil(BooleanSupplier condition) {
        long start = world.now();
        assertThat(world.runUntil(condition, start + ofMinutes(30).toNanos())).isTrue();
        return (world.now() - start) / MS;
    }

    void connect() {
        b.start(host -> host.listen(80, server));
        a.connect("b", 80, client);
        millisUntil(() -> client.saw("active") && server.saw("active"));
    }

    void send(String text) {
        client.channel.writeAndFlush(bytes(text));
    }

    void bindDatagrams() {
        a.bindDatagrams(0, client);
        b.bindDatagrams(53, server);
    }

    void sendDatagram(String text) {
        client.channel.writeAndFlush(new DatagramPacket(bytes(text), b.address(53)));
    }

    <T extends TraceEvent> List<T> traced(Class<T> type) {
        return events.stream().filter(type::isInstance).map(type::cast).toList();
    }

    List<String> losses() {
        return traced(TraceEvent.Lost.class).stream()
                .map(TraceEvent.Lost::reason)
                .toList();
    }
}
