package dev.replicheck.simnet.internal.socket;

import dev.replicheck.simnet.internal.link.LinkConditions;
import dev.replicheck.simnet.internal.link.Rules;
import dev.replicheck.simnet.internal.link.SimLink;
import dev.replicheck.simnet.internal.scheduler.Event;
import dev.replicheck.simnet.internal.scheduler.Scheduler;
import dev.replicheck.simnet.internal.scheduler.Task;
import dev.replicheck.simnet.internal.trace.Trace;
import dev.replicheck.simnet.internal.trace.TraceEvent;
import java.net.InetSocketAddress;
import java.util.List;

/** One datagram on its way. As an event, it is its own arrival. */
public final class Datagram extends Event {
    /** A router's queue is finite: a datagram that would wait longer than this for bandwidth is lost. */
    private static final long MAX_QUEUE_DELAY = 1_000_000_000L;

    private static final Rules.Verdict NO_RULES = new Rules.Verdict();

    final long id;

    private final SimLink link;
    private final PacketSocket origin;
    private final NetworkStack target;
    private final InetSocketAddress sender;
    private final InetSocketAddress recipient;
    private final byte[] payload;

    private Datagram(
            long id,
            SimLink link,
            PacketSocket origin,
            NetworkStack target,
            InetSocketAddress sender,
            InetSocketAddress recipient,
            byte[] payload) {
        super(link.receiver.scheduler(), link.receiver, false);
        this.id = id;
        this.link = link;
        this.target = target;
        this.sender = sender;
        this.recipient = recipient;
        this.origin = origin;
        this.payload = payload;
        target.network.datagrams().made++;
    }

    static void send(
            PacketSocket origin,
            NetworkStack target,
            InetSocketAddress sender,
            InetSocketAddress recipient,
            byte[] payload) {
        SimLink link = origin.stack.linkTo(target);
        int port = recipient.getPort();
        Scheduler scheduler = link.sender.scheduler();
        Trace trace = scheduler.trace();
        Rules rules = link.rules;
        Rules.Verdict verdict =
                rules.isEmpty() ? NO_RULES : rules.judge(link, port, sender.getPort(), payload, new Rules.Decoders());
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
        new Datagram(id, link, origin, target, sender, recipient, payload).launch(verdict);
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
        } else {
            fly(conditions, verdict);
        }
    }

    private void fly(LinkConditions conditions, Rules.Verdict verdict) {
        long flight = conditions.flight(scheduler.now());
        if (flight == LinkConditions.LOST) {
            lose("packet loss");
            return;
        }
        long departs = Scheduler.plus(conditions.depart(scheduler.now(), payload.length), verdict.delay);
        if (verdict.delay > 0) {
            delayed("a rule");
        }
        scheduleAt(Scheduler.plus(departs, flight));
        if (verdict.duplicate || conditions.duplicates()) {
            copy().scheduleAt(Scheduler.plus(departs, conditions.latency()));
        }
    }

    @Override
    protected void fire() {
        if (link.isCut()) {
            lose("partition");
        } else if (link.isHeld()) {
            delayed("held");
            link.keepUntilReleased(this);
        } else if (Multicast.isForMany(recipient.getAddress())) {
            offerToMany();
        } else if (target.datagramPorts.receiverOf(sender, recipient) instanceof PacketSocket socket) {
            socket.offer(this);
        } else if (link.receiver.isUp()) {
            lose("no socket on the port takes datagrams from there");
            refuse();
        } else {
            lose("the receiver is down");
        }
    }

    private void offerToMany() {
        List<PacketSocket> audience = target.datagramPorts.audienceOf(sender, recipient);
        if (audience.isEmpty()) {
            lose("no socket listens for it any more");
        }
        for (int i = 0; i < audience.size(); i++) {
            audience.get(i).offer(i == 0 ? this : copy());
        }
    }

    private Datagram copy() {
        return new Datagram(id, link, origin, target, sender, recipient, payload.clone());
    }

    /** Answers with ICMP's "port unreachable", which only a connected socket hears. It draws no noise. */
    private void refuse() {
        SimLink back = target.linkTo(origin.stack);
        if (origin.isConnectedTo(recipient) && !back.isCut() && !back.isHeld()) {
            Task.beneath(link.sender, "hearing that a port is unreachable", () -> origin.refusedBy(recipient))
                    .scheduleAt(Scheduler.plus(scheduler.now(), back.conditions().minLatency));
        }
    }

    private void delayed(String reason) {
        scheduler.trace().add(new TraceEvent.Delayed(scheduler.now(), id, reason));
    }

    void lose(String reason) {
        target.network.datagrams().lost++;
        scheduler.trace().add(new TraceEvent.Lost(scheduler.now(), id, reason));
    }

    @Override
    protected String label() {
        return "reading datagrams from " + link.sender.name();
    }
}
