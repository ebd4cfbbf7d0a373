package dev.replicheck.testkit.internal.run;

import java.util.LinkedHashMap;
import java.util.Map;

/** The chains of calls, such as {@code sim.await().atMost(...)}, that still lack the last call, which runs them. */
public final class UnfinishedChains {
    // Each is an exception already, since only now does the stack hold the line that it will have to name.
    private final Map<Object, IllegalStateException> chains = new LinkedHashMap<>();

    /** Notes that a chain has come as far as this builder, which is compared by identity. */
    public void add(Object builder, String problem) {
        chains.computeIfAbsent(builder, it -> new IllegalStateException(problem));
    }

    public void remove(Object builder) {
        chains.remove(builder);
    }

    /** Throws if a chain was left unfinished, so that a test does not pass on what it never ran. */
    void requireNone() {
        if (!chains.isEmpty()) {
            throw chains.values().iterator().next();
        }
    }
}
