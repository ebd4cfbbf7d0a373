package dev.replicheck.simnet.internal.socket;

import dev.replicheck.simnet.internal.link.LinkConditions;
import dev.replicheck.simnet.internal.link.Rules;
import dev.replicheck.simnet.internal.link.SimLink;
import dev.replicheck.simnet.internal.scheduler.Event;
import dev.replicheck.simnet.internal.scheduler.Scheduler;
import dev.replicheck.simnet.internal.scheduler.Task;
import java.net.SocketException;
import org.jspecify.annotations.Nullable;

/**
 * One direction of a stream, which behaves as TCP does for its users but keeps few of TCP's packets.
 *
 * <p>Bytes are copied once into a {@link StreamBuffer}, and stay there until they are read. A flush cuts them into
 * {@link Segment}s, which hold only offsets. The link draws each segment's fate when it is sent: a time of arrival, or
 * a loss and with it the time of the next attempt, which doubles each time. Segments wait in one list and are handed
 * over only from its head, so a late or lost one blocks those behind it. As an event, the pipe is the arrival of that
 * head, and takes along every segment that is due by then: an untroubled message costs one event.
 *
 * <p>A partition, a hold, a half-open connection, a full backlog or a receiver that is down is met on arrival, and <em>stalls</em> the
 * pipe. No retransmissions are simulated against it. The pipe waits until {@link #resume} finds the way clear, or until
 * the sender gives up. Acknowledgements are not packets either: {@link FlowControl} works them out when room runs short.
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
    final StreamBuffer buffer = new StreamBuffer();
    final FlowControl flow;

    // Each is set by the socket's constructor.
    @SuppressWarnings("NullAway.Init")
    StreamSocket sender;

    @SuppressWarnings("NullAway.Init")
    StreamSocket receiver;

    private final Connection connection;
    private final boolean isRecorded;
    private final Event retransmission;
    private final Event givingUp;
    private long announced;

    /** Null until the trace or a rule has wanted to see a message. */
    private @Nullable MessageBoundaries messages;

    private @Nullable Segment head;
    private @Nullable Segment tail;

    /** Why the first segment, which is due, cannot arrive. */
    private @Nullable String stall;

    Pipe(Connection connection, SimLink link, SimLink back) {
        super(link.receiver.scheduler(), link.receiver, false);
        this.connection = connection;
        this.link = link;
        this.back = back;
        isRecorded = scheduler.trace().isRecording();
        flow = new FlowControl(this);
        retransmission = Task.beneath(link.sender, "retransmitting", this::retransmit);
        givingUp = Task.beneath(link.sender, "giving up on a connection", this::giveUp);
    }

    boolean isEmpty() {
        return head == null;
    }

    boolean carriesAcknowledgements() {
        return !back.isCut() && !back.isHeld() && !connection.isSilent;
    }

    /** Whether the trace or a rule wants the bytes of each message. */
    boolean isWatched() {
        return isRecorded || !link.rules.isEmpty();
    }

    /** Says that the next bytes to be written are one message. They are needed only if the pipe is watched. */
    void announce(int length, byte @Nullable [] bytes) {
        if (bytes != null && length > 0) {
            messages = messages == null ? new MessageBoundaries(connection, link) : messages;
            messages.enter(announced, bytes);
        }
        announced += length;
    }

    /** Sends all that was written, in segments. */
    void flush() {
        long written = buffer.written;
        if (buffer.sent == written) {
            return;
        }
        link.carry(buffer.bytes, buffer.indexOf(buffer.sent), (int) (written - buffer.sent));
        long now = scheduler.now();
        while (buffer.sent < written) {
            long end = written - buffer.sent > MAX_SEGMENT_BYTES ? buffer.sent + MAX_SEGMENT_BYTES : written;
            long notBefore = now;
            if (messages != null) {
                notBefore = applyVerdict(messages.verdictAt(buffer.sent), now);
                end = Math.min(end, messages.nextVerdict());
            }
            int size = (int) (end - buffer.sent);
            int firstPart = link.conditions().firstPart(now, size);
            Segment first = append(Segment.Kind.DATA, firstPart, notBefore, 0);
            if (firstPart < size) {
                append(Segment.Kind.DATA, size - firstPart, now, first.lost ? 0 : Scheduler.plus(first.due, SPLIT_GAP));
            }
        }
    }

    /** Returns when the message may leave. */
    private long applyVerdict(Rules.@Nullable Verdict verdict, long now) {
        if (verdict != null && verdict.reset) {
            send(Segment.Kind.CUT);
        }
        return verdict == null ? now : Scheduler.plus(now, verdict.delay);
    }

    void send(Segment.Kind control) {
        append(control, 0, scheduler.now(), 0);
    }

    private Segment append(Segment.Kind kind, int length, long notBefore, long arrivesNoSooner) {
        Segment segment = new Segment(kind, buffer.sent, length, notBefore);
        buffer.sent += length;
        attempt(segment, arrivesNoSooner);
        if (tail == null) {
            head = segment;
            awaitHead();
        } else {
            tail.next = segment;
        }
        tail = segment;
        if (stall != null) {
            delayed(segment.start, buffer.sent, stall);
        }
        return segment;
    }

    /** Draws when a segment arrives, or else when it is sent again. */
    private void attempt(Segment segment, long noSooner) {
        long now = scheduler.now();
        LinkConditions conditions = link.conditions();
        long departs = conditions.depart(now, segment.length);
        segment.departs = departs;
        if (segment.firstSent > now) {
            departs = Scheduler.plus(departs, segment.firstSent - now);
        }
        long flight = conditions.flight(now);
        if (flight == LinkConditions.LOST) {
            segment.lost = true;
            segment.due = Math.max(noSooner, Scheduler.plus(departs, retransmitDelay(segment)));
            segment.losses++;
            delayed(segment.start, segment.start + segment.length, "lost, to be retransmitted");
            retransmission.scheduleBy(segment.due);
        } else {
            long due = Scheduler.plus(departs, flight);
            segment.due = due < noSooner ? noSooner : due;
        }
    }

    void arrived(Segment segment) {
        buffer.arrived = segment.start + segment.length;
        if (messages != null) {
            messages.arrivedUpTo(buffer.arrived);
        }
    }

    /** Counts bytes as read, and returns their index in the buffer. */
    int take(int length) {
        int index = buffer.take(length);
        if (messages != null) {
            messages.readUpTo(buffer.read);
        }
        flow.peerRead();
        return index;
    }

    private void delayed(long from, long to, String reason) {
        if (messages != null) {
            messages.delayed(from, to, reason);
        }
    }

    /** Tells the trace that the messages which end after an offset will never be read. */
    void lostAfter(long offset, String reason) {
        if (messages != null) {
            messages.lostAfter(offset, reason);
        }
    }

    private long retransmitDelay(Segment segment) {
        long roundTrip = Scheduler.plus(link.conditions().minLatency, back.conditions().minLatency);
        long first = segment.kind == Segment.Kind.SYN || segment.kind == Segment.Kind.SYN_ACK
                ? HANDSHAKE_RETRANSMIT_DELAY
                : MIN_RETRANSMIT_DELAY + Math.min(roundTrip, MAX_RETRANSMIT_DELAY);
        return Math.min(first << Math.min(segment.losses, 10), MAX_RETRANSMIT_DELAY);
    }

    private void retransmit() {
        for (Segment segment = head; segment != null; segment = segment.next) {
            if (segment.lost && segment.due <= scheduler.now()) {
                if (scheduler.now() - segment.firstSent >= link.conditions().giveUpAfter) {
                    giveUp();
                    return;
                }
                segment.lost = false;
                attempt(segment, 0);
            } else if (segment.lost) {
                retransmission.scheduleBy(segment.due);
            }
        }
        awaitHead();
    }

    void retransmitNow() {
        for (Segment segment = head; segment != null; segment = segment.next) {
            if (segment.lost) {
                segment.due = Math.max(scheduler.now(), segment.firstSent);
                retransmission.scheduleBy(segment.due);
            }
        }
    }

    private void giveUp() {
        discard("timed out");
        sender.fail(new SocketException("Connection timed out"), "timed out");
    }

    private void awaitHead() {
        if (head != null && !head.lost && stall == null) {
            scheduleBy(head.due);
        }
    }

    private @Nullable String obstacle() {
        if (connection.isSilent) {
            return "the connection is half-open";
        } else if (link.isCut()) {
            return "partition";
        } else if (link.isHeld()) {
            return HELD;
        } else if (receiver.isKeptWaiting()) {
            return "the listener's backlog is full";
        }
        return link.receiver.isUp() ? null : "the receiver is down";
    }

    @Override
    protected void fire() {
        stall = obstacle();
        if (stall == null ? back.isCut() : !stall.equals(HELD)) {
            givingUp.scheduleBy(Scheduler.plus(scheduler.now(), link.conditions().giveUpAfter));
        }
        if (stall != null) {
            delayed(buffer.arrived, buffer.sent, stall);
            return;
        }
        long now = scheduler.now();
        for (Segment segment = head; segment != null && !segment.lost && segment.due <= now; segment = head) {
            head = segment.next;
            if (head == null) {
                tail = null;
            }
            receiver.receive(segment);
        }
        if (head != null) {
            awaitHead();
        }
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
            long again = Scheduler.plus(scheduler.now(), stall.equals(HELD) ? 0 : link.conditions().minLatency);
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
            for (Segment it = head; it != null && !it.lost && it.departs <= scheduler.now(); it = it.next) {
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
        buffer.sent = last == null ? buffer.arrived : last.start + last.length;
        buffer.written = buffer.sent;
        retransmission.cancel();
        givingUp.cancel();
        lostAfter(buffer.sent, reason);
    }

    @Override
    protected String label() {
        return "reading from " + link.sender.name();
    }

    /** One packet of a stream on its way. Its bytes stay in the {@link StreamBuffer}. */
    static final class Segment {
        enum Kind {
            SYN,
            SYN_ACK,
            ACK,
            DATA,
            FIN,
            RESET,
            /** Where a rule cut the stream: both ends are reset when this arrives. */
            CUT
        }

        final Kind kind;
        final long start;
        final int length;
        final long firstSent;
        long departs;

        /** When it arrives or, while it is lost, when it is sent again. */
        long due;

        boolean lost;
        int losses;

        @Nullable
        Segment next;

        Segment(Kind kind, long start, int length, long firstSent) {
            this.kind = kind;
            this.start = start;
            this.length = length;
            this.firstSent = firstSent;
        }
    }
}
