package dev.replicheck.runtime.internal.link;

import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.replicheck.runtime.internal.node.FakeEnvironment;
import dev.replicheck.runtime.internal.node.FakeEnvironment.FakePeer;
import dev.replicheck.runtime.internal.node.NodeLoop;
import dev.replicheck.runtime.internal.wire.DirectoryMessage.Draining;
import dev.replicheck.runtime.internal.wire.DirectoryMessage.Renew;
import dev.replicheck.runtime.internal.wire.LinkMessage.Goodbye;
import dev.replicheck.runtime.internal.wire.LinkMessage.Ping;
import dev.replicheck.runtime.internal.wire.LinkMessage.Receipt;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("S10")
class PeerTest {
    private final FakeEnvironment world = new FakeEnvironment();
    private final Connections connections = new Connections(new NodeLoop(world));
    private Peer peer;
    private FakePeer far;

    @BeforeEach
    void connectOverAFullChannel() {
        connections.listen(accepted -> peer = accepted);
        connections.startBeat(() -> {});
        far = world.dial();
        peer.admit();
        setWritable(false);
    }

    @Test
    void aRenewalOvertakesWhatWaitsAndTheRestKeepsItsOrder() {
        peer.letHeartbeatsOvertake();

        peer.send(new Draining());
        peer.send(new Goodbye());
        peer.send(new Renew(1, 1));
        assertThat(far.channel().outboundMessages()).hasSize(1);
        assertThat(far.heard()).isEmpty();

        setWritable(true);
        assertThat(far.heard()).containsExactly(new Draining(), new Goodbye());
    }

    @Test
    void aPeerStaysWhileItReadsOnAndNotForRepeatingItself() {
        peer.sendFrame(new byte[1000]);

        for (int second = 1; second <= 60; second++) {
            far.say(new Receipt(second, false));
            world.pass(ofSeconds(1));
        }
        assertThat(far.channel().isOpen()).isTrue();

        int seconds = 0;
        for (; far.channel().isOpen() && seconds < 60; seconds++) {
            far.say(seconds % 2 == 0 ? new Ping() : new Receipt(60, false));
            world.pass(ofSeconds(1));
        }
        assertThat(seconds).isEqualTo(30);
    }

    private void setWritable(boolean writable) {
        far.channel().unsafe().outboundBuffer().setUserDefinedWritability(1, writable);
        far.channel().runPendingTasks();
    }
}
