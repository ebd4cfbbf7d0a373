package dev.replicheck.runtime.internal.node;

import dev.replicheck.runtime.Subscription;
import dev.replicheck.runtime.internal.probe.Probe;
import dev.replicheck.runtime.internal.wire.Address;
import dev.replicheck.runtime.store.Store;
import java.security.GeneralSecurityException;
import java.time.Instant;
import java.util.random.RandomGenerator;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;
import org.jspecify.annotations.Nullable;

/**
 * All that a node gets from the world, simulated or real. Every task and callback must come on one thread, and never
 * from inside the method that asked for it. Only Netty may tell a stream's listener of a change from inside a flush.
 */
public interface NodeEnvironment extends Sockets {
    /** Returns the node's name, which is unique in the cluster. A client's is its player's. */
    String name();

    /** Returns where other nodes reach this one. It is asked only after {@link #listen}. */
    Address address();

    /** Returns this node's own monotonic clock. */
    long nanoTime();

    /** Returns the date and time on this node's machine. */
    Instant calendar();

    /** Runs a task after a delay on this node's clock. */
    Subscription schedule(long delayNanos, Runnable task);

    /** Runs a task on the node's thread, soon. This is the only method that other threads call. */
    void execute(Runnable task);

    /** Throws on any thread but the node's. A simulation has its own check of that. */
    default void requireOwnThread() {}

    /** Returns the randomness for game code. */
    RandomGenerator random();

    /** Returns 64 bits that nobody can guess outside simulation, and that differ after a restart. */
    long unguessable();

    /** Returns what scrambles the order in which this node's maps iterate; 0 leaves it alone. It is asked once. */
    long iterationSalt();

    /** Returns what only those who know {@code secret} can make of {@code text}. */
    default byte[] sign(byte[] secret, byte[] text) {
        try {
            Mac mac = Mac.getInstance("HmacSHA256");
            mac.init(new SecretKeySpec(secret, mac.getAlgorithm()));
            return mac.doFinal(text);
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException("Every JDK has HMAC-SHA256", e);
        }
    }

    /** Returns how datagrams are sealed, or null in a world where nobody can read or forge them. */
    default DatagramSeal.@Nullable Maker datagramSeals() {
        return null;
    }

    /** Returns the cluster's store. Only workers and the coordinator ask. */
    Store store();

    Probe probe();
}
