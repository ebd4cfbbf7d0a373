package dev.replicheck.testkit.internal.probe;

import java.util.BitSet;
import java.util.HashMap;
import java.util.Map;

/** Which worker each incarnation is, and which have been revoked. */
final class Leases {
    private final Map<Integer, String> holders = new HashMap<>();
    private final BitSet revoked = new BitSet();

    void admitted(String worker, int incarnation) {
        holders.put(incarnation, worker);
    }

    void revoked(int incarnation) {
        holders.remove(incarnation);
        revoked.set(incarnation);
    }

    boolean isRevoked(int incarnation) {
        return revoked.get(incarnation);
    }

    /** The worker's name, or nothing while it has not heard of its admission. */
    String holderOf(int incarnation) {
        return holders.getOrDefault(incarnation, "");
    }
}
