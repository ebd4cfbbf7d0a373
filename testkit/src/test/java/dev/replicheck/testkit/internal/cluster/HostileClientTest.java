package dev.replicheck.testkit.internal.cluster;

import static dev.replicheck.testkit.internal.cluster.GuardedCluster.AUDIT;
import static dev.replicheck.testkit.internal.cluster.GuardedCluster.KNOCK;
import static dev.replicheck.testkit.internal.cluster.GuardedCluster.WAVE;
import static dev.replicheck.testkit.internal.cluster.GuardedCluster.WITHDRAW;
import static java.time.Duration.ofMillis;
import static org.assertj.core.api.Assertions.assertThat;

import dev.replicheck.runtime.codec.ByteWriter;
import dev.replicheck.runtime.entity.EntityId;
import dev.replicheck.runtime.internal.wire.CallMessage.Call;
import dev.replicheck.runtime.internal.wire.CallMessage.Expel;
import dev.replicheck.runtime.internal.wire.Caller;
import dev.replicheck.runtime.internal.wire.DirectoryMessage.Claim;
import dev.replicheck.runtime.internal.wire.EntityVersion;
import dev.replicheck.runtime.internal.wire.LinkMessage.ClientHello;
import dev.replicheck.runtime.internal.wire.LinkMessage.Goodbye;
import dev.replicheck.runtime.internal.wire.MapBody;
import dev.replicheck.runtime.internal.wire.Message;
import dev.replicheck.runtime.internal.wire.SessionMessage.Presence;
import dev.replicheck.runtime.internal.wire.SessionMessage.SessionReport;
import dev.replicheck.runtime.internal.wire.StateMessage.Despawn;
import dev.replicheck.runtime.internal.wire.Wire;
import dev.replicheck.simnet.Host;
import dev.replicheck.testkit.SimTest;
import dev.replicheck.testkit.Simulation;
import dev.replicheck.testkit.check.Invariant;
import dev.replicheck.testkit.internal.network.NodeNetwork;
import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.socket.DatagramPacket;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.random.RandomGenerator;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;

/** What a player who has been admitted can do with a modified client. */
@Tag("C4")
class HostileClientTest {
    private static final byte[] ONE = {1, 0, 0, 0};
    private static final Caller MALLORY = new Caller("mallory", true, 0);

    private Simulation sim;
    private GuardedCluster game;
    private EntityId vault;

    @BeforeEach
    void start(Simulation simulation) {
        sim = simulation;
        game = new GuardedCluster(sim);
        vault = game.vault.ref().id();
    }

    @SimTest(seeds = 2)
    void aClientCannotWriteStateOrSpeakAsAServer() {
        for (Message forged : List.of(
                game.nextDelta(MapBody.of(Map.of()).encode()),
                new Despawn(vault, EntityVersion.NONE),
                new Claim(vault, 1, 1),
                new Expel("bob", 1, "go away"),
                new SessionReport("bob", 1, Presence.LEFT),
                new ClientHello(Wire.PROTOCOL, "bob", new UUID(1, 2), 1, 1, 1, new byte[0], List.of(), new byte[0]))) {
            game.mallory.sendRaw(Wire.frame(forged));

            game.expectMalloryCutOff(
                    "mallory", "may not send " + forged.getClass().getSimpleName());
        }
    }

    @Tag("C2")
    @SimTest(seeds = 2)
    void aCallIsHersWhoeverItClaimsToBeFrom() {
        sim.ignore(Invariant.RPC_DELIVERY); // No game code made these calls.
        Caller bob = new Caller("bob", true, 0);
        Caller worker = new Caller("worker-1", false, 0);

        game.mallory.sendRaw(Wire.frame(call(WITHDRAW, ONE, 1, bob)));
        game.mallory.sendRaw(Wire.frame(call(WITHDRAW, ONE, 2, worker)));
        game.mallory.sendRaw(Wire.frame(call(AUDIT, ONE, 3, worker)));
        game.mallory.sendRaw(Wire.frame(call(KNOCK, ONE, 4, bob)));
        sim.runUntil("the last call has run", () -> !game.calls().isEmpty());

        assertThat(game.calls()).containsExactly("knock by mallory");
        game.expectNoHarm();
        forgetRawFrames();
    }

    @SimTest(seeds = 2)
    void aCallThatOnlyTheWorkerCanTellIsMalformedCutsHerOffToo() {
        game.mallory.sendRaw(Wire.frame(call(KNOCK, new byte[3], 1, MALLORY)));
        game.expectMalloryCutOff("mallory", "In a call to 'vault'", "cut short");

        game.mallory.sendRaw(Wire.frame(call(99, ONE, 2, MALLORY)));
        game.expectMalloryCutOff("mallory", "In a call to 'vault'", "99");

        game.mallory.sendRaw(Wire.frame(call(KNOCK, ONE, 0, MALLORY)));
        game.expectMalloryCutOff("mallory", "Vault.knock cannot be called in this way");

        game.mallory.sendRaw(Wire.frame(call(KNOCK, new byte[70_000], 3, MALLORY)));
        game.expectMalloryCutOff("mallory", "too large");
        assertThat(game.calls()).isEmpty();
    }

    @SimTest(seeds = 5)
    void noMutationOfACallThrowsOnAServerOrReachesWhatIsNotHers() {
        sim.ignore(Invariant.RPC_DELIVERY);
        RandomGenerator random = sim.random("mutations");
        long[] extremes = {-1, 0, 1, 2, 3, 256, Integer.MIN_VALUE, Integer.MAX_VALUE, Long.MIN_VALUE, Long.MAX_VALUE};
        for (int i = 0; i < 100; i++) {
            byte[] frame =
                    Wire.frame(call(List.of(AUDIT, KNOCK, WAVE, WITHDRAW).get(random.nextInt(4)), ONE, i + 1, MALLORY));
            long value = extremes[random.nextInt(extremes.length)];
            int at = random.nextInt(Wire.LENGTH_BYTES + 1, frame.length);
            int width = Math.min(1 << random.nextInt(4), frame.length - at);
            for (int b = 0; b < width; b++) {
                frame[at + b] = (byte) (value >> (Byte.SIZE * b));
            }
            sim.runUntil("mallory is connected", game.mallory::isConnected);
            game.mallory.sendRaw(frame);
            sim.runFor(ofMillis(40));
        }
        forgetRawFrames();

        assertThat(game.calls()).isNotEmpty().isSubsetOf("knock by mallory", "wave by mallory");
        assertThat(game.vault.latest().gold.get()).isEqualTo(100);
        assertThat(sim.warnings()).isNotEmpty().allMatch(warning -> warning.contains("mallory"));
    }

    @SimTest(seeds = 2)
    void aDatagramWithoutAConnectionsKeyIsDroppedUnread() {
        sendDatagram(new byte[3]);
        sendDatagram(datagram(malloryKey() + 1, call(WAVE, ONE, 0, MALLORY)));

        game.expectNoHarm();
        assertThat(game.calls()).isEmpty();
        assertThat(sim.warnings()).isEmpty();
    }

    @SimTest(seeds = 2)
    void aReplayedDatagramRunsOnce() {
        sim.ignore(Invariant.RPC_DELIVERY);
        byte[] wave = datagram(malloryKey(), call(WAVE, ONE, 0, MALLORY));
        for (int i = 0; i < 5; i++) {
            sendDatagram(wave);
        }

        game.expectNoHarm();
        assertThat(game.calls()).containsExactly("wave by mallory");
    }

    @SimTest(seeds = 2)
    void aMalformedOrUnauthorisedDatagramCutsOffItsConnection() {
        sendDatagram(Arrays.copyOf(datagram(malloryKey(), call(WAVE, ONE, 0, MALLORY)), 20));
        game.expectMalloryCutOff("mallory", "In a datagram", "cut short");

        sendDatagram(datagram(malloryKey(), call(KNOCK, ONE, 1, MALLORY)));
        game.expectMalloryCutOff("mallory", "may not send Call");

        sendDatagram(datagram(malloryKey(), new Goodbye()));
        game.expectMalloryCutOff("mallory", "may not send Goodbye");
        assertThat(game.calls()).isEmpty();
    }

    @SimTest(seeds = 2)
    void aDeltaWithAMapThatIsCutShortChangesNothingOnTheClientThatGetsIt() {
        byte[] cut = {1, 1, 1, 0, 0, 0, 1, 4, 0, 1};
        byte[] frame = Wire.frame(game.nextDelta(cut));

        game.mallory.host().run(() -> game.mallory.streams().get(0).onBytes(frame, 0, frame.length));

        assertThat(game.vault.on(game.mallory).gold.get()).isEqualTo(100);
        assertThat(sim.warnings()).singleElement().asString().contains("cut short");
    }

    private Call call(int rpc, byte[] arguments, long number, Caller caller) {
        return new Call(vault, 1, rpc, arguments, number, 0, number, caller, 0, "worker-1", 0);
    }

    private long malloryKey() {
        return game.mallory.running().traffic().keys();
    }

    private static byte[] datagram(long key, Message message) {
        ByteWriter out = new ByteWriter();
        out.writeLong(key);
        out.writeVarLong(1000);
        byte[] frame = Wire.frame(message);
        out.writeRaw(Arrays.copyOfRange(frame, Wire.LENGTH_BYTES, frame.length));
        return out.toByteArray();
    }

    private void sendDatagram(byte[] bytes) {
        Host host = game.mallory.host();
        host.run(() -> {
            Channel socket = host.bindDatagrams(0, new ChannelInboundHandlerAdapter());
            socket.writeAndFlush(new DatagramPacket(
                            Unpooled.wrappedBuffer(bytes), sim.host("gateway-1").address(NodeNetwork.PORT)))
                    .addListener(sent -> socket.close());
        });
    }

    /** Settling counts the messages on each connection, and would wait for ever for a sender of these. */
    private void forgetRawFrames() {
        game.mallory.reconnect();
    }
}
