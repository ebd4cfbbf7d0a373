package dev.replicheck.simnet;

/** One direction of the path between two hosts. Every change takes effect at once, also on open connections. */
public interface Link {
    /** The sender. */
    Host from();

    /** The receiver. */
    Host to();

    /** The profile in force. */
    LinkProfile profile();

    /** Sets the profile for packets sent from now on, in place of the hosts' and the network's. */
    Link profile(LinkProfile profile);

    /** Keeps every packet back until {@link #release()}. Nothing is lost, and no stream gives up. */
    void hold();

    /** Delivers what was held, in order. */
    void release();

    /** Loses every packet until {@link #heal()}, also those under way. Streams stall, and at last give up. */
    void partition();

    /** Ends a partition. Streams that have not given up retransmit at once. */
    void heal();

    /** Resets every connection between the two hosts, at both ends. What was under way is lost. */
    void reset();

    /**
     * Makes every connection between the two hosts go silent for good, as when a NAT forgets it. Neither end is told,
     * and new connections work.
     */
    void halfOpen();

    /** Applies a rule to the messages written from now on, until it is cancelled. */
    Cancellable rule(MessageRule rule);

    /** Payload bytes sent so far, without headers and retransmissions. */
    long bytesSent();
}
