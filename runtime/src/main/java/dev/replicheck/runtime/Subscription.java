package dev.replicheck.runtime;

/** A listener or a timer that can be cancelled. */
@FunctionalInterface
public interface Subscription {
    /** Ends it. From then on it is not called, even for events already raised. Cancelling twice does nothing. */
    void cancel();
}
