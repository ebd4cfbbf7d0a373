package dev.replicheck.simnet.internal.link;

import dev.replicheck.simnet.internal.Event;
import dev.replicheck.simnet.internal.Task;
import dev.replicheck.simnet.internal.World;
import dev.replicheck.simnet.internal.link.Segment.Kind;
import java.net.SocketException;
import org.jspecify.annotations.Nullable;

/**
 * One direction of a stream. Segments meet their fates one by one but are handed over in order, so a late or lost one
 * blocks those behind it. As an event, the pipe is the arrival of its first segment.
 */
final class Pipe extends Event {
    private static final int MAX_SEGMENT_BYTES = 1_460;
    private static final long SPLIT_GAP = 1_000;
    private static final long MIN_RETRANSMIT_DELAY = 200_000_000L;
    private static final long HANDSHAKE_RETRANSMIT_DELAY = 1_000_000_000L;
    private static final long MAX_RETRANSMIT_DELAY = 120_000_000_000L;
    private static final String HELD = "held";

    final SimLink link;
    final SimLink back;
    final Window window = new Window();
    final Ledger ledger;
    final FlowControl flow;

    private final Connection connection;
    private final Event retransmission;
    private final Event givingUp;
    private @Nullable Segment head;
    private @Nullable Segment tail;

    /** Why the first segment, which is due, cannot arrive. */
    private @Nullable String stall;

    Pipe(Connection connection, SimLink link, SimLink back) {
        super(link.to.host().world(), link.to.host(), false);
        this.connection = connection;
        this.link = link;
        this.back = back;
        ledger = new Ledger(connection, link);
        flow = new FlowControl(this);
        retransmission = Task.beneath(link.from.host(), "retransmitting", this::retransmit);
        givingUp = Task.beneath(link.from.host(), "giving up on a connection", this::giveUp);
    }

    StreamSocket sender() {
        return connection.senderOf(this);
    }

    StreamSocket receiver() {
        return connection.receiverOf(this);
    }

    boolean isEmpty() {
        return head == null;
    }

    boolean carriesAcknowledgements() {
        return !back.isCut() && !back.isHeld() && !connection.isSilent();
    }

    /** Sends all that was written, in segments. */
    void flush() {
        if (window.sent == window.written) {
            return;
        }
        link.carry(window.bytes, window.indexOf(window.sent), (int) (window.written - window.sent));
        while (window.sent < window.written) {
            Rules.Verdict verdict = ledger.verdictAt(window.sent);
            if (verdict != null && verdict.reset) {
                send(Kind.CUT);
            }
            long delay = verdict == null ? 0 : verdict.delay;
            int size = (int) Math.min(MAX_SEGMENT_BYTES, Math.min(window.written, ledger.nextVerdict()) - window.sent);
            int firstPart = link.weather().firstPart(world.now(), size);
            Segment first = append(Kind.DATA, firstPart, World.plus(world.now(), delay), 0);
            if (firstPart < size) {
                append(Kind.DATA, size - firstPart, world.now(), first.lost ? 0 : World.plus(first.due, SPLIT_GAP));
            }
        }
    }

    void send(Kind control) {
        append(control, 0, world.now(), 0);
    }

    private Segment append(Kind kind, int length, long notBefore, long arrivesNoSooner) {
        Segment segment = new Segment(kind, window.sent, window.sent + length, notBefore);
        window.sent = segment.end;
        attempt(segment, notBefore - world.now());
        segment.due = Math.max(segment.due, arrivesNoSooner);
        if (segment.lost) {
            retransmission.scheduleBy(segment.due);
        }
        if (tail == null) {
            head = segment;
            awaitHead();
        } else {
            tail.next = segment;
        }
        tail = segment;
        if (stall != null) {
            ledger.delayed(segment.start, segment.end, stall);
        }
        return segment;
    }

    private void attempt(Segment segment, long delay) {
        Weather weather = link.weather();
        segment.departs = weather.depart(world.now(), (int) (segment.end - segment.start));
        segment.lost = weather.loses(world.now());
        long flight = segment.lost ? retransmitDelay(segment) : weather.latency();
        segment.due = World.plus(World.plus(segment.departs, delay), flight);
        if (segment.lost) {
            segment.losses++;
            ledger.delayed(segment.start, segment.end, "lost, to be retransmitted");
        }
    }

    private long retransmitDelay(Segment segment) {
        long roundTrip = World.plus(link.weather().minLatency, back.weather().minLatency);
        long first = segment.kind == Kind.SYN || segment.kind == Kind.SYN_ACK
                ? HANDSHAKE_RETRANSMIT_DELAY
                : MIN_RETRANSMIT_DELAY + Math.min(roundTrip, MAX_RETRANSMIT_DELAY);
        return Math.min(first << Math.min(segment.losses, 10), MAX_RETRANSMIT_DELAY);
    }

    private void retransmit() {
        for (Segment segment = head; segment != null; segment = segment.next) {
            if (segment.lost && segment.due <= world.now()) {
                if (world.now() - segment.firstSent >= link.weather().giveUpAfter) {
                    giveUp();
                    return;
                }
                attempt(segment, 0);
            }
            if (segment.lost) {
                retransmission.scheduleBy(segment.due);
            }
        }
        awaitHead();
    }

    void retransmitNow() {
        for (Segment segment = head; segment != null; segment = segment.next) {
            if (segment.lost) {
                segment.due = Math.max(world.now(), segment.firstSent);
                retransmission.scheduleBy(segment.due);
            }
        }
    }

    private void giveUp() {
        discard("timed out");
        sender().fail(new SocketException("Connection timed out"), "timed out");
    }

    private void awaitHead() {
        if (head != null && !head.lost && stall == null) {
            scheduleBy(head.due);
        }
    }

    private @Nullable String obstacle() {
        if (connection.isSilent()) {
            return "the connection is half-open";
        } else if (link.isCut()) {
            return "partition";
        } else if (link.isHeld()) {
            return HELD;
        }
        return link.to.host().isUp() ? null : "the receiver is down";
    }

    @Override
    protected void fire() {
        stall = obstacle();
        if (stall == null ? back.isCut() : !stall.equals(HELD)) {
            givingUp.scheduleBy(World.plus(world.now(), link.weather().giveUpAfter));
        }
        if (stall != null) {
            ledger.delayed(window.arrived, window.sent, stall);
            return;
        }
        StreamSocket receiver = receiver();
        for (Segment segment = head; segment != null && !segment.lost && segment.due <= world.now(); segment = head) {
            head = segment.next;
            if (head == null) {
                tail = null;
            }
            receiver.receive(segment);
        }
        awaitHead();
        receiver.signal();
    }

    /** Goes on if what stalled the pipe has ended. */
    void resume() {
        String obstacle = obstacle();
        if (obstacle == null ? !back.isCut() : obstacle.equals(HELD)) {
            givingUp.cancel();
        }
        if (stall != null && !stall.equals(obstacle)) {
            // What was held lies at the far end already; anything else has to be sent again.
            long again = World.plus(world.now(), stall.equals(HELD) ? 0 : link.weather().minLatency);
            stall = null;
            if (head != null) {
                head.due = Math.max(head.due, again);
            }
            awaitHead();
        }
        flow.resume();
    }

    /** Loses all that has not arrived. */
    void discard(String reason) {
        cutAfter(null, reason);
    }

    /** Loses what only the sender could have sent again. What is on the wire goes on. */
    void senderCrashed() {
        Segment last = null;
        if (stall == null || stall.equals(HELD)) {
            for (Segment it = head; it != null && !it.lost && it.departs <= world.now(); it = it.next) {
                last = it;
            }
        }
        cutAfter(last, "the sender crashed");
    }

    private void cutAfter(@Nullable Segment last, String reason) {
        tail = last;
        if (last == null) {
            head = null;
            stall = null;
            cancel();
        } else {
            last.next = null;
        }
        window.sent = last == null ? window.arrived : last.end;
        window.written = window.sent;
        retransmission.cancel();
        givingUp.cancel();
        ledger.lostAfter(window.sent, reason);
    }

    @Override
    protected String label() {
        return "reading from " + link.from.name();
    }
}
