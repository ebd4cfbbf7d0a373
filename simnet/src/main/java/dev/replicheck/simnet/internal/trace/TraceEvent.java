package dev.replicheck.simnet.internal.trace;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One entry of a recorded trace. Hosts are given by name.
 *
 * <p>A message is one write that reached a channel's socket. Its {@link Sent} is followed by any number of
 * {@link Delayed}, by {@link Arrived} if it gets that far, and then by {@link Delivered}, by {@link Lost}, or by neither
 * while it is unread. A duplicated datagram arrives and is delivered twice.
 */
public sealed interface TraceEvent {
    /** Virtual nanoseconds since the run began. */
    long time();

    /**
     * A message was written.
     *
     * @param connection the stream that carries it, or 0 for a datagram
     * @param port the port that was connected to, or the datagram's destination port
     * @param offset where its bytes start in this direction of the stream
     * @param description what a message rule decoded; see {@link Trace#describe}
     */
    record Sent(
            long time,
            long message,
            String from,
            String to,
            long connection,
            int port,
            long offset,
            byte[] bytes,
            @Nullable Description description)
            implements TraceEvent {
        /** Whether it travels alone, and not on a stream. */
        public boolean isDatagram() {
            return connection == 0;
        }
    }

    /** A message's last byte reached the receiver's socket, where it lies until the process reads it. */
    record Arrived(long time, long message) implements TraceEvent {}

    /** A message's last byte entered the receiver's pipeline. What the receiver does with it follows. */
    record Delivered(long time, long message, String host) implements TraceEvent {}

    /** A read of a stream ended inside a message, after so many of its bytes; or, with 0, ran on into it. */
    record Reframed(long time, long message, long offset) implements TraceEvent {}

    /** A message was held up, for a reason such as "lost, to be retransmitted" or "partition". */
    record Delayed(long time, long message, String reason) implements TraceEvent {}

    /** A message will never be read, for a reason such as "packet loss" or "connection reset". */
    record Lost(long time, long message, String reason) implements TraceEvent {}

    /** A server accepted a connection. */
    record Opened(long time, long connection, String client, String server, int port) implements TraceEvent {}

    /** One end of a connection went away, for a reason such as "closed", "reset", "timed out" or "crash". */
    record Closed(long time, long connection, String host, String peer, String reason) implements TraceEvent {}

    /** A host's timer fired. */
    record TimerFired(long time, String host, String label) implements TraceEvent {}

    /** A fault began. It lasts until the {@link FaultEnded} with the same id, or to the end of the run. */
    record FaultStarted(long time, long fault, String kind, List<String> hosts, String text) implements TraceEvent {}

    /** A fault ended. */
    record FaultEnded(long time, long fault) implements TraceEvent {}

    /** Anything that an upper layer wants to show. */
    record Note(
            long time,
            @Nullable String host,
            String kind,
            @Nullable String entity,
            @Nullable String key,
            String text,
            @Nullable Object attachment)
            implements TraceEvent {}
}
