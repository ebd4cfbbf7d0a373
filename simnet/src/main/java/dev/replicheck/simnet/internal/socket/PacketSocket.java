package dev.replicheck.simnet.internal.socket;

import dev.replicheck.simnet.internal.link.LinkConditions;
import dev.replicheck.simnet.internal.link.Rules;
import dev.replicheck.simnet.internal.link.SimLink;
import dev.replicheck.simnet.internal.scheduler.Event;
import dev.replicheck.simnet.internal.scheduler.Scheduler;
import dev.replicheck.simnet.internal.trace.Trace;
import dev.replicheck.simnet.internal.trace.TraceEvent;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.SocketException;
import java.util.ArrayDeque;
import org.jspecify.annotations.Nullable;

/** A bound datagram socket. Sending never blocks, and what does not fit in the receive buffer is lost. */
public final class PacketSocket extends Socket {
    /** Linux's default. */
    public static final int DEFAULT_BUFFER_SIZE = 212_992;

    private static final int MAX_PAYLOAD = 65_507;

    /** Each datagram takes at least this much of the buffer, so that empty ones cannot pile up without limit. */
    private static final int MIN_FOOTPRINT = 64;

    private final ArrayDeque<Datagram> received = new ArrayDeque<>(2);
    private final InetSocketAddress source;
    private int receiveBufferSize = DEFAULT_BUFFER_SIZE;
    private int bytesQueued;
    private @Nullable InetSocketAddress onlyPeer;

    PacketSocket(NetworkStack stack, InetSocketAddress localAddress) {
        super(stack, localAddress);
        source = stack.address(localAddress.getPort());
    }

    public void receiveBufferSize(int bytes) {
        receiveBufferSize = bytes;
    }

    /** Takes datagrams from one address only, or with null from all. */
    public void connect(@Nullable InetSocketAddress peer) {
        NetworkStack target = peer == null ? null : stack.stackAt(peer.getAddress());
        onlyPeer = peer == null || target == null ? peer : target.address(peer.getPort());
    }

    public void send(byte[] payload, InetSocketAddress recipient) throws IOException {
        if (payload.length > MAX_PAYLOAD) {
            throw new SocketException("Message too long");
        }
        NetworkStack target = stack.stackAt(stack.resolved(recipient).getAddress());
        if (target != null) {
            Datagram.send(stack.linkTo(target), target, source, recipient.getPort(), payload);
        }
    }

    public boolean canReceive() {
        return !received.isEmpty();
    }

    public Datagram receive() {
        Datagram datagram = received.remove();
        bytesQueued -= footprint(datagram);
        if (host.scheduler().trace().isRecording()) {
            host.scheduler()
                    .trace()
                    .add(new TraceEvent.Delivered(host.scheduler().now(), datagram.id, host.name()));
        }
        return datagram;
    }

    public void close(String reason) {
        stack.packetSockets.remove(localAddress().getPort(), this);
        received.forEach(datagram -> datagram.lose(reason));
        received.clear();
    }

    void offer(Datagram datagram) {
        if (onlyPeer != null && !onlyPeer.equals(datagram.sender())) {
            datagram.lose("the socket is connected to another peer");
        } else if (bytesQueued >= receiveBufferSize) {
            datagram.lose("the receive buffer was full");
        } else {
            received.add(datagram);
            bytesQueued += footprint(datagram);
            Trace trace = host.scheduler().trace();
            if (trace.isRecording()) {
                trace.add(new TraceEvent.Arrived(host.scheduler().now(), datagram.id));
            }
            signal();
        }
    }

    private static int footprint(Datagram datagram) {
        return Math.max(MIN_FOOTPRINT, datagram.payload().length);
    }

    /** One datagram on its way. As an event, it is its own arrival. */
    public static final class Datagram extends Event {
        /** A router's queue is finite: a datagram that would wait longer than this for bandwidth is lost. */
        private static final long MAX_QUEUE_DELAY = 1_000_000_000L;

        private static final Rules.Verdict NO_RULES = new Rules.Verdict();

        final long id;

        private final SimLink link;
        private final NetworkStack target;
        private final InetSocketAddress sender;
        private final int port;
        private final byte[] payload;

        private Datagram(
                long id, SimLink link, NetworkStack target, InetSocketAddress sender, int port, byte[] payload) {
            super(link.receiver.scheduler(), link.receiver, false);
            this.id = id;
            this.link = link;
            this.target = target;
            this.sender = sender;
            this.port = port;
            this.payload = payload;
        }

        static void send(SimLink link, NetworkStack target, InetSocketAddress sender, int port, byte[] payload) {
            Scheduler scheduler = link.sender.scheduler();
            Trace trace = scheduler.trace();
            Rules rules = link.rules;
            Rules.Verdict verdict = rules.isEmpty()
                    ? NO_RULES
                    : rules.judge(link, port, sender.getPort(), payload, new Rules.Decoders());
            link.carry(payload, 0, payload.length);
            long id = 0;
            if (trace.isRecording()) {
                id = trace.newMessage();
                trace.add(new TraceEvent.Sent(
                        scheduler.now(),
                        id,
                        link.sender.name(),
                        link.receiver.name(),
                        0,
                        port,
                        0,
                        payload.clone(),
                        verdict.description));
            }
            new Datagram(id, link, target, sender, port, payload).launch(verdict);
        }

        public InetSocketAddress sender() {
            return sender;
        }

        public byte[] payload() {
            return payload;
        }

        private void launch(Rules.Verdict verdict) {
            LinkConditions conditions = link.conditions();
            if (verdict.drop || verdict.reset) {
                lose("a rule");
            } else if (link.isCut()) {
                lose("partition");
            } else if (payload.length > conditions.profile.mtu()) {
                lose("larger than the MTU of " + conditions.profile.mtu());
            } else if (conditions.queueDelay(scheduler.now()) > MAX_QUEUE_DELAY) {
                lose("the link was congested");
            } else if (conditions.loses(scheduler.now())) {
                lose("packet loss");
            } else {
                long departs = Scheduler.plus(conditions.depart(scheduler.now(), payload.length), verdict.delay);
                if (verdict.delay > 0) {
                    delayed("a rule");
                }
                scheduleAt(Scheduler.plus(departs, conditions.latency()));
                if (verdict.duplicate || conditions.duplicates()) {
                    new Datagram(id, link, target, sender, port, payload.clone())
                            .scheduleAt(Scheduler.plus(departs, conditions.latency()));
                }
            }
        }

        @Override
        protected void fire() {
            PacketSocket socket = target.packetSockets.get(port);
            if (link.isCut()) {
                lose("partition");
            } else if (link.isHeld()) {
                delayed("held");
                link.keepUntilReleased(this);
            } else if (socket == null || !target.exposes(socket.localAddress(), link.sender)) {
                lose(link.receiver.isUp() ? "nothing was bound to the port" : "the receiver is down");
            } else {
                socket.offer(this);
            }
        }

        private void delayed(String reason) {
            scheduler.trace().add(new TraceEvent.Delayed(scheduler.now(), id, reason));
        }

        void lose(String reason) {
            scheduler.trace().add(new TraceEvent.Lost(scheduler.now(), id, reason));
        }

        @Override
        protected String label() {
            return "reading datagrams from " + link.sender.name();
        }
    }
}
