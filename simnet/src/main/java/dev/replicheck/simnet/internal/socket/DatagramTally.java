package dev.replicheck.simnet.internal.socket;

/** Counts a network's datagrams, duplicates among them, so that a checker can tell its losses from a program's. */
public final class DatagramTally {
    long made;
    long read;
    long lost;

    public long made() {
        return made;
    }

    public long lost() {
        return lost;
    }

    /** Whether any is on a link, or unread in a socket. */
    public boolean anyUnderWay() {
        return made > read + lost;
    }
}
