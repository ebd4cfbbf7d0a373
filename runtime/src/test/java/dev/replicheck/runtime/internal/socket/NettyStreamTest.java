package dev.replicheck.runtime.internal.socket;

import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.replicheck.runtime.internal.codec.Bytes;
import dev.replicheck.runtime.internal.link.Connections;
import dev.replicheck.runtime.internal.link.Peer;
import dev.replicheck.runtime.internal.link.PeerListener;
import dev.replicheck.runtime.internal.node.NodeLoop;
import dev.replicheck.runtime.internal.wire.LinkMessage.Proof;
import dev.replicheck.runtime.internal.wire.Message;
import dev.replicheck.runtime.internal.wire.Wire;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.util.Arrays;
import java.util.Random;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** A node's connection on a real socket, with the test at the other end. */
@Tag("slow")
@Timeout(120)
class NettyStreamTest implements PeerListener {
    private static final byte[] FRAME = Wire.frame(new Proof(new byte[10_000]));

    private final Port port = Port.forServer("node", new InetSocketAddress(InetAddress.getLoopbackAddress(), 0));
    private final SocketEnvironment environment =
            new SocketEnvironment("node", port, "localhost", Transport.LOOPBACK_ONLY, null);
    private final NodeLoop loop = new NodeLoop(environment);
    private final BlockingQueue<Object> heard = new LinkedBlockingQueue<>();
    private Socket far;
    private Peer peer;

    @BeforeEach
    void connect() throws Exception {
        CompletableFuture<Peer> accepted = new CompletableFuture<>();
        environment.execute(() -> new Connections(loop).listen(opened -> {
            opened.trust();
            opened.admit();
            opened.setListener(this);
            accepted.complete(opened);
        }));
        far = new Socket(port.address().getAddress(), port.address().getPort());
        peer = accepted.get();
    }

    @AfterEach
    void close() throws IOException {
        far.close();
        environment.execute(loop::halt);
    }

    @Test
    void theLargestFrameArrivesWholeFromSmallPieces() throws Exception {
        byte[] content = new byte[(64 << 20) - 5];
        new Random(1).nextBytes(content);
        byte[] frame = Wire.frame(new Proof(content));
        assertThat(Bytes.unsignedIntAt(frame, 0)).isEqualTo(64 << 20);

        for (int at = 0; at < frame.length; at += 1460) {
            far.getOutputStream().write(frame, at, Math.min(1460, frame.length - at));
        }

        assertThat(Arrays.mismatch(((Proof) heard.take()).proof(), content)).isEqualTo(-1);
    }

    @Test
    void aReaderThatStallsCongestsThePeerAndThenGetsEverything() throws Exception {
        long sent = fill();
        heard.clear();

        far.getInputStream().skipNBytes(sent);

        assertThat(heard.take()).isEqualTo("writable");
        assertThat(onNode(peer::isCongested)).isFalse();
    }

    @Test
    void aResetWhileMuchIsQueuedIsHeardOnce() throws Exception {
        fill();

        far.setSoLinger(true, 0);
        far.close();

        await().until(() -> heard.contains("closed"));
        onNode(() -> send(1));
        assertThat(onNode(peer::isWritable)).isFalse();
        assertThat(heard).containsOnlyOnce("closed");
    }

    @Override
    public void onMessage(Message message) {
        heard.add(message);
    }

    @Override
    public void onWritable() {
        heard.add("writable");
    }

    @Override
    public void onClosed() {
        heard.add("closed");
    }

    /** Sends until the system's buffers are full and more is queued, and returns how many bytes that took. */
    private long fill() throws Exception {
        while (!onNode(peer::isCongested)) {
            onNode(() -> send(200));
        }
        return onNode(() -> send(1000));
    }

    private long send(int frames) {
        for (int i = 0; i < frames; i++) {
            peer.sendFrame(FRAME);
        }
        return peer.bytesSent();
    }

    private <T> T onNode(Callable<T> code) throws Exception {
        return environment.loop().submit(code).get(60, SECONDS);
    }
}
