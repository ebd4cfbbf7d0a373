package dev.replicheck.simnet;

/** Something that goes on until it is cancelled: a timer or a message rule. */
@FunctionalInterface
public interface Cancellable {
    /** Stops it. Cancelling twice, or after it has ended, does nothing. */
    void cancel();
}
