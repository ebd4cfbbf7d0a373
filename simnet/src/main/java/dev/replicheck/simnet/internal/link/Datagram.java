package dev.replicheck.simnet.internal.link;

import dev.replicheck.simnet.internal.Event;
import dev.replicheck.simnet.internal.World;
import dev.replicheck.simnet.internal.trace.Trace;
import dev.replicheck.simnet.internal.trace.TraceEvent;
import java.net.InetSocketAddress;
import java.util.HashMap;

/** One datagram on its way. As an event, it is its own arrival. */
public final class Datagram extends Event {
    /** A router's queue is finite: a datagram that would wait longer than this for bandwidth is lost. */
    private static final long MAX_QUEUE_DELAY = 1_000_000_000L;

    private static final Rules.Verdict NO_RULES = new Rules.Verdict();

    final long id;

    private final SimLink link;
    private final InetSocketAddress sender;
    private final int port;
    private final byte[] payload;

    private Datagram(long id, SimLink link, InetSocketAddress sender, int port, byte[] payload) {
        super(link.to.host().world(), link.to.host(), false);
        this.id = id;
        this.link = link;
        this.sender = sender;
        this.port = port;
        this.payload = payload;
    }

    static void send(SimLink link, InetSocketAddress sender, int port, byte[] payload) {
        World world = link.from.host().world();
        Trace trace = world.trace();
        Rules rules = link.network.rules;
        Rules.Verdict verdict =
                rules.isEmpty() ? NO_RULES : rules.judge(link, port, sender.getPort(), payload, new HashMap<>());
        link.carry(payload, 0, payload.length);
        long id = 0;
        if (trace.isRecording()) {
            id = trace.newMessage();
            trace.add(new TraceEvent.Sent(
                    world.now(),
                    id,
                    link.from.name(),
                    link.to.name(),
                    0,
                    port,
                    0,
                    payload.clone(),
                    verdict.description));
        }
        new Datagram(id, link, sender, port, payload).launch(verdict);
    }

    public InetSocketAddress sender() {
        return sender;
    }

    public byte[] payload() {
        return payload;
    }

    private void launch(Rules.Verdict verdict) {
        Weather weather = link.weather();
        if (verdict.drop || verdict.reset) {
            lose("a rule");
        } else if (link.isCut()) {
            lose("partition");
        } else if (payload.length > weather.profile.mtu()) {
            lose("larger than the MTU of " + weather.profile.mtu());
        } else if (weather.queueDelay(world.now()) > MAX_QUEUE_DELAY) {
            lose("the link was congested");
        } else if (weather.loses(world.now())) {
            lose("packet loss");
        } else {
            long departs = World.plus(weather.depart(world.now(), payload.length), verdict.delay);
            if (verdict.delay > 0) {
                delayed("a rule");
            }
            scheduleAt(World.plus(departs, weather.latency()));
            if (verdict.duplicate || weather.duplicates()) {
                new Datagram(id, link, sender, port, payload.clone())
                        .scheduleAt(World.plus(departs, weather.latency()));
            }
        }
    }

    @Override
    protected void fire() {
        PacketSocket socket = link.to.packetSockets.get(port);
        if (link.isCut()) {
            lose("partition");
        } else if (link.isHeld()) {
            delayed("held");
            link.keepUntilReleased(this);
        } else if (socket == null || !link.to.exposes(socket.localAddress(), link.from)) {
            lose(link.to.host().isUp() ? "nothing was bound to the port" : "the receiver is down");
        } else {
            socket.offer(this);
        }
    }

    private void delayed(String reason) {
        world.trace().add(new TraceEvent.Delayed(world.now(), id, reason));
    }

    void lose(String reason) {
        world.trace().add(new TraceEvent.Lost(world.now(), id, reason));
    }

    @Override
    protected String label() {
        return "reading datagrams from " + link.from.name();
    }
}
