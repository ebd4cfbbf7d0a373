package dev.replicheck.simnet.internal.socket;

import dev.replicheck.simnet.internal.link.Rules;
import dev.replicheck.simnet.internal.link.SimLink;
import dev.replicheck.simnet.internal.scheduler.Scheduler;
import dev.replicheck.simnet.internal.trace.Trace;
import dev.replicheck.simnet.internal.trace.TraceEvent;
import java.util.ArrayDeque;
import org.jspecify.annotations.Nullable;

/** Which bytes of a stream are which message, for the trace and for rules. */
final class MessageBoundaries {
    private record Message(long id, long start, long end) {}

    private record Mark(long offset, Rules.Verdict verdict) {}

    private final Connection connection;
    private final SimLink link;
    private final Scheduler scheduler;
    private final Trace trace;
    private final ArrayDeque<Message> unread = new ArrayDeque<>(0);
    private final ArrayDeque<Message> onTheirWay = new ArrayDeque<>(0);
    private final ArrayDeque<Mark> marks = new ArrayDeque<>(0);
    private final Rules.Decoders decoders = new Rules.Decoders();

    MessageBoundaries(Connection connection, SimLink link) {
        this.connection = connection;
        this.link = link;
        scheduler = link.sender.scheduler();
        trace = scheduler.trace();
    }

    void enter(long start, byte[] bytes) {
        Rules.Verdict verdict = link.rules.judge(link, connection.port(), connection.port(), bytes, decoders);
        if (verdict.drop || verdict.duplicate) {
            scheduler.fail(new IllegalStateException("A rule would " + (verdict.drop ? "drop" : "duplicate")
                    + " a message on a stream from " + link + ", which TCP never does. Use delay(...) or reset()."));
        }
        if (verdict.delay > 0 || verdict.reset) {
            marks.add(new Mark(start, verdict));
        }
        if (trace.isRecording()) {
            long id = trace.newMessage();
            Message message = new Message(id, start, start + bytes.length);
            unread.add(message);
            onTheirWay.add(message);
            trace.add(new TraceEvent.Sent(
                    scheduler.now(),
                    id,
                    link.sender.name(),
                    link.receiver.name(),
                    connection.id,
                    connection.port(),
                    start,
                    bytes,
                    verdict.description));
            if (verdict.delay > 0) {
                trace.add(new TraceEvent.Delayed(scheduler.now(), id, "a rule"));
            }
        }
    }

    /** Takes the verdict on the message that starts here, if rules had one. */
    Rules.@Nullable Verdict verdictAt(long offset) {
        return nextVerdict() == offset ? marks.remove().verdict : null;
    }

    long nextVerdict() {
        return marks.isEmpty() ? Long.MAX_VALUE : marks.element().offset;
    }

    void delayed(long from, long to, String reason) {
        if (from < to && !onTheirWay.isEmpty()) {
            for (Message message : onTheirWay) {
                if (message.start < to && message.end > from) {
                    trace.add(new TraceEvent.Delayed(scheduler.now(), message.id, reason));
                }
            }
        }
    }

    void arrivedUpTo(long offset) {
        while (!onTheirWay.isEmpty() && onTheirWay.element().end <= offset) {
            trace.add(new TraceEvent.Arrived(scheduler.now(), onTheirWay.remove().id));
        }
    }

    void readUpTo(long offset) {
        for (boolean isFirst = true; !unread.isEmpty() && unread.element().start < offset; isFirst = false) {
            Message message = unread.element();
            if (!isFirst) {
                trace.add(new TraceEvent.Reframed(scheduler.now(), message.id, 0));
            }
            if (message.end > offset) {
                trace.add(new TraceEvent.Reframed(scheduler.now(), message.id, offset - message.start));
                return;
            }
            trace.add(new TraceEvent.Delivered(scheduler.now(), unread.remove().id, link.receiver.name()));
        }
    }

    void lostAfter(long offset, String reason) {
        for (Message message : unread) {
            if (message.end > offset) {
                trace.add(new TraceEvent.Lost(scheduler.now(), message.id, reason));
            }
        }
        unread.removeIf(message -> message.end > offset);
        onTheirWay.removeIf(message -> message.end > offset);
    }
}
