package dev.replicheck.simnet.internal.link;

import dev.replicheck.simnet.internal.FaultState;
import dev.replicheck.simnet.internal.World;
import dev.replicheck.simnet.internal.trace.TraceEvent;
import java.net.SocketException;

/** The two ends of a stream, and the faults that strike both. */
final class Connection {
    final long id;
    final StreamSocket client;
    final StreamSocket server;

    private final World world;
    private final FaultState silent;

    Connection(long id, NetworkStack clientStack, int clientPort, NetworkStack serverStack, int serverPort) {
        this.id = id;
        world = clientStack.host().world();
        silent = new FaultState(world, "half-open", () -> {});
        SimLink uplink = clientStack.linkTo(serverStack);
        SimLink downlink = serverStack.linkTo(clientStack);
        Pipe up = new Pipe(this, uplink, downlink);
        Pipe down = new Pipe(this, downlink, uplink);
        client = new StreamSocket(this, clientStack, clientPort, up, down);
        server = new StreamSocket(this, serverStack, serverPort, down, up);
    }

    int port() {
        return server.localAddress().getPort();
    }

    StreamSocket senderOf(Pipe pipe) {
        return client.out == pipe ? client : server;
    }

    StreamSocket receiverOf(Pipe pipe) {
        return client.out == pipe ? server : client;
    }

    StreamSocket dial() {
        client.dial();
        return client;
    }

    StreamSocket openAtOnce() {
        client.openAtOnce();
        server.openAtOnce();
        opened();
        return client;
    }

    void opened() {
        if (world.trace().isRecording()) {
            world.trace().add(new TraceEvent.Opened(world.now(), id, client.host.name(), server.host.name(), port()));
        }
    }

    boolean joins(NetworkStack a, NetworkStack b) {
        return (client.stack == a && server.stack == b) || (client.stack == b && server.stack == a);
    }

    boolean isOpen() {
        return client.isConnected() && server.isConnected() && !isSilent();
    }

    boolean isSilent() {
        return silent.isOn();
    }

    void silence() {
        if (client.isConnected()) {
            String a = client.host.name();
            String b = server.host.name();
            silent.start("the connection from " + a + " to " + b + " is silent", a, b);
        }
    }

    void reset() {
        client.fail(new SocketException("Connection reset"), "reset");
        server.fail(new SocketException("Connection reset"), "reset");
    }

    void resetIfHalfOpen() {
        if (isSilent() || client.isForgotten() || server.isForgotten()) {
            reset();
        }
    }

    void crash(NetworkStack crashed) {
        if (client.stack == crashed) {
            client.crash();
        }
        if (server.stack == crashed) {
            server.crash();
        }
    }

    void resume() {
        client.out.resume();
        server.out.resume();
    }

    void retransmitNow() {
        client.out.retransmitNow();
        server.out.retransmitNow();
    }

    void endClosed() {
        if (!client.isLive() && !server.isLive()) {
            silent.endAll();
            client.stack.network.forget(this);
        }
    }
}
