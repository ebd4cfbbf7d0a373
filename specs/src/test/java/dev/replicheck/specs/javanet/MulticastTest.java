package dev.replicheck.specs.javanet;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.replicheck.simnet.Program;
import dev.replicheck.testkit.SimTest;
import dev.replicheck.testkit.Simulation;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.NetworkInterface;
import java.net.StandardSocketOptions;
import java.nio.ByteBuffer;
import java.nio.channels.DatagramChannel;
import java.nio.channels.MembershipKey;
import org.junit.jupiter.api.Tag;

@Tag("J9")
@SuppressWarnings("AddressSelection") // a host has one address
class MulticastTest {
    private static final String GROUP = "239.1.2.3";

    /** Prints what arrives on the port. It joins the group if asked, and leaves it when it hears "bye". */
    private static Program listener(Simulation sim, String host, String boundTo, boolean joins) {
        Program listener = sim.host(host).launch(() -> {
            DatagramChannel channel = DatagramChannel.open()
                    .setOption(StandardSocketOptions.SO_REUSEADDR, true)
                    .bind(new InetSocketAddress(boundTo, 4000));
            MembershipKey key =
                    joins ? channel.join(InetAddress.getByName(GROUP), NetworkInterface.getByName("eth0")) : null;
            System.out.println("ready");
            while (true) {
                ByteBuffer buffer = ByteBuffer.allocate(16);
                channel.receive(buffer);
                String text = UTF_8.decode(buffer.flip()).toString();
                System.out.println(text);
                if (text.equals("bye")) {
                    key.drop();
                }
            }
        });
        listener.awaitOutput("ready", ofSeconds(1));
        return listener;
    }

    private static void send(DatagramChannel channel, String text, String address) throws Exception {
        channel.send(UTF_8.encode(text), new InetSocketAddress(address, 4000));
        Thread.sleep(10);
    }

    @SimTest(seeds = 2)
    void aDatagramToAGroupReachesEachMemberThatIsNotCutOff(Simulation sim) {
        Program first = listener(sim, "a", "0.0.0.0", true);
        Program second = listener(sim, "a", GROUP, true);
        Program outsider = listener(sim, "b", "0.0.0.0", false);
        Program cutOff = listener(sim, "c", "0.0.0.0", true);
        Program neighbour = listener(sim, "sender", "0.0.0.0", true);
        sim.partition(sim.host("sender"), sim.host("c"));

        Program sender = sim.host("sender").launch(() -> {
            DatagramChannel channel = DatagramChannel.open();
            send(channel, "hello", GROUP);
            send(channel.setOption(StandardSocketOptions.IP_MULTICAST_LOOP, false), "bye", GROUP);
            send(channel.setOption(StandardSocketOptions.IP_MULTICAST_LOOP, true), "late", GROUP);
        });

        assertThat(sender.awaitExit(ofSeconds(1))).isZero();
        assertThat(first.output().lines()).containsExactly("ready", "hello", "bye");
        assertThat(second.output()).isEqualTo(first.output());
        assertThat(neighbour.output().lines()).containsExactly("ready", "hello", "late");
        assertThat(outsider.output().lines()).containsExactly("ready");
        assertThat(cutOff.output().lines()).containsExactly("ready");
    }

    @SimTest(seeds = 2)
    void aBroadcastReachesEveryHostIfTheSocketAllowsIt(Simulation sim) {
        Program listener = listener(sim, "a", "0.0.0.0", false);
        Program sender = sim.host("sender").launch(() -> {
            DatagramChannel channel = DatagramChannel.open();
            send(channel.setOption(StandardSocketOptions.SO_BROADCAST, true), "all", "255.255.255.255");
            send(channel.setOption(StandardSocketOptions.SO_BROADCAST, false), "none", "255.255.255.255");
        });

        assertThat(sender.awaitExit(ofSeconds(1))).isOne();
        assertThat(sender.output()).contains("Permission denied");
        assertThat(listener.output().lines()).containsExactly("ready", "all");
    }
}
