package dev.replicheck.runtime.internal.socket;

import static org.assertj.core.api.Assertions.assertThat;

import io.netty.channel.Channel;
import io.netty.channel.embedded.EmbeddedChannel;
import java.net.InetSocketAddress;
import java.net.SocketAddress;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("S9")
class TlsStepsTest {
    private final List<Runnable> helper = new ArrayList<>();
    private final List<String> done = new ArrayList<>();
    private final TlsSteps steps = new TlsSteps(helper::add);

    @Test
    void addressesTakeTurnsWithTheirNewestStepsAndClosedStreamsCostNothing() {
        ask("flood", 1);
        ask("flood", 2).close();
        ask("flood", 3);
        ask("player", 4);
        ask("flood", 5);

        helper.forEach(Runnable::run);

        assertThat(done).containsExactly("flood 5", "player 4", "flood 3", "flood 1");
    }

    private Channel ask(String address, int port) {
        Channel stream = new EmbeddedChannel() {
            @Override
            protected SocketAddress remoteAddress0() {
                return InetSocketAddress.createUnresolved(address, port);
            }
        };
        steps.executorFor(stream).execute(() -> done.add(address + " " + port));
        return stream;
    }
}
