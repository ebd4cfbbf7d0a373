package dev.replicheck.simnet.internal.socket;

import org.jspecify.annotations.Nullable;

/** One packet of a stream on its way. Its bytes stay in the {@link StreamBuffer}. */
final class Segment {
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
    final long end;
    final long firstSent;
    long departs;

    /** When it arrives or, while it is lost, when it is sent again. */
    long due;

    boolean lost;
    int losses;

    @Nullable
    Segment next;

    Segment(Kind kind, long start, long end, long firstSent) {
        this.kind = kind;
        this.start = start;
        this.end = end;
        this.firstSent = firstSent;
    }
}
