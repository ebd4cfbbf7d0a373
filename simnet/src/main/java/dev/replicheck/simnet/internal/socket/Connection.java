package dev.replicheck.simnet.internal.socket;

import dev.replicheck.simnet.internal.link.SimLink;
import dev.replicheck.simnet.internal.scheduler.FaultState;
import dev.replicheck.simnet.internal.scheduler.Scheduler;
import dev.replicheck.simnet.internal.trace.TraceEvent;
import java.net.InetSocketAddress;
import java.net.SocketException;

/** The two ends of a stream, and the faults that strike both. */
final class Connection {
    final long id;
    final StreamSocket client;
    final StreamSocket server;
    boolean isSilent;

    private final Scheduler scheduler;
    private final FaultState silent;

    Connection(
            long id, NetworkStack clientStack, InetSocketAddress from, NetworkStack serverStack, InetSocketAddress to) {
        this.id = id;
        scheduler = clientStack.host().scheduler();
        silent = new FaultState(scheduler, "half-open", this::silenceChanged);
        SimLink uplink = clientStack.linkTo(serverStack);
        SimLink downlink = serverStack.linkTo(clientStack);
        Pipe up = new Pipe(this, uplink, downlink);
        Pipe down = new Pipe(this, downlink, uplink);
        client = new StreamSocket(this, clientStack, from, up, down);
        server = new StreamSocket(this, serverStack, to, down, up);
    }

    int port() {
        return server.localAddress().getPort();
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
        if (scheduler.trace().isRecording()) {
            scheduler
                    .trace()
                    .add(new TraceEvent.Opened(scheduler.now(), id, client.host.name(), server.host.name(), port()));
        }
    }

    boolean uses(SimLink link) {
        return client.out.link == link || server.out.link == link;
    }

    boolean isOpen() {
        return client.isConnected() && server.isConnected() && !isSilent;
    }

    private void silenceChanged() {
        isSilent = silent.isOn();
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
        if (isSilent || client.isForgotten() || server.isForgotten()) {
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
