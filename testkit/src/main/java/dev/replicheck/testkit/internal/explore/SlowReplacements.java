package dev.replicheck.testkit.internal.explore;

import dev.replicheck.simnet.internal.SimHost;
import dev.replicheck.testkit.internal.run.Run;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.Map;

/** The hosts whose crash stops work for a long time however soon they restart, as a worker's lease must run out first. */
public final class SlowReplacements {
    private final Map<String, Long> nanosByHost = new LinkedHashMap<>();
    private long doneAt;

    private SlowReplacements() {}

    public static SlowReplacements of(Run run) {
        return run.attachment(SlowReplacements.class, SlowReplacements::new);
    }

    public void add(SimHost host, Duration time) {
        nanosByHost.put(host.name(), time.toNanos());
        host.onCrash(() -> doneAt = Math.max(doneAt, host.world().now() + time.toNanos()));
    }

    boolean isEmpty() {
        return nanosByHost.isEmpty();
    }

    /** The longest among the hosts that a fault may strike. */
    long longestFor(StepSource fault) {
        long longest = 0;
        for (Map.Entry<String, Long> host : nanosByHost.entrySet()) {
            longest = fault.mayStrike(host.getKey()) ? Math.max(longest, host.getValue()) : longest;
        }
        return longest;
    }

    /** When every such host that has crashed will have been replaced. */
    long doneAt() {
        return doneAt;
    }
}
