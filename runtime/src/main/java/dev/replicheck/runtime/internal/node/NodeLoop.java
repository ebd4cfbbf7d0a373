package dev.replicheck.runtime.internal.node;

import dev.replicheck.runtime.internal.probe.Probe;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Runs a node's events one at a time, each to its end, and sends what they wrote once they are done.
 *
 * <p>It is also where things go wrong in two ways. An exception is reported and the node goes on, since game code or a
 * peer may be at fault. A tripped {@linkplain #check assertion} halts the node.
 */
public final class NodeLoop {
    private static final Logger LOG = LoggerFactory.getLogger(NodeLoop.class);

    /** The newest of the alarms that are set, which link themselves. */
    @Nullable
    Alarm newestAlarm;

    private final NodeEnvironment environment;
    private final Probe probe;
    private final ArrayDeque<Runnable> followUps = new ArrayDeque<>();
    private final List<Runnable> onHalt = new ArrayList<>();
    private final StoreWarnings storeWarnings = new StoreWarnings();
    private final long startedAt;
    private long eventBeganAt;
    private boolean busy;
    private boolean halted;
    private @Nullable AssertionError tripped;

    public NodeLoop(NodeEnvironment environment) {
        this.environment = environment;
        probe = environment.probe();
        startedAt = environment.nanoTime();
    }

    public NodeEnvironment environment() {
        return environment;
    }

    public String name() {
        return environment.name();
    }

    public Probe probe() {
        return probe;
    }

    /** Returns the nanoseconds since the node was made. */
    public long now() {
        return environment.nanoTime() - startedAt;
    }

    /** Is {@link #now}, except that it stands still while an event runs. */
    public long eventTime() {
        return busy ? eventBeganAt : now();
    }

    public boolean isHalted() {
        return halted;
    }

    public int timerCount() {
        int count = 0;
        for (Alarm alarm = newestAlarm; alarm != null; alarm = alarm.older) {
            count++;
        }
        return count;
    }

    /** Runs an event now, or after the one that is running. Netty reports some things from inside a write. */
    public void event(Runnable task) {
        if (halted) {
            return;
        }
        if (busy) {
            followUps.add(task);
        } else {
            runWithFollowUps(task);
        }
    }

    /** Runs code now, as part of the running event if there is one. Exceptions reach the caller. */
    public void run(Runnable code) {
        boolean wasBusy = busy;
        eventBeganAt = eventTime();
        busy = true;
        try {
            code.run();
        } finally {
            busy = wasBusy;
            if (!busy) {
                runWithFollowUps(followUps.poll());
            }
        }
    }

    /** Runs code that must not take the node down with it. */
    public void guard(String where, Runnable code) {
        try {
            code.run();
        } catch (Throwable e) {
            failed(where, e);
        }
    }

    public void failed(String where, Throwable thrown) {
        if (thrown instanceof OutOfMemoryError fatal) {
            // That says nothing of the code that met it.
            throw fatal;
        }
        if (tripped == null) {
            LOG.error("{} failed on {}", where, name(), thrown);
            probe.failed(where, thrown);
        }
    }

    /**
     * Asserts what a protocol guarantees whatever peers send and game code does. If it does not hold, the node's state
     * cannot be trusted, so it halts before it says or saves anything more: the cluster survives that as it does a crash.
     * The probe is told from here, where nothing that catches the error can hide it.
     *
     * @param rule what must hold. It is a constant, so that a check that passes costs nothing
     * @param subject the entity or node that it is about
     */
    public void check(boolean holds, String rule, Object subject) {
        if (holds) {
            return;
        }
        if (tripped == null) {
            tripped = new AssertionError(name() + " broke its protocol over " + subject + ": " + rule);
            LOG.error("{} halts, because of a bug in Replicheck", name(), tripped);
            probe.assertionFailed(rule, tripped);
            halt();
        }
        throw tripped;
    }

    /** Adds to what {@link #halt} does before it closes the environment. */
    public void onHalt(Runnable task) {
        onHalt.add(task);
    }

    public void halt() {
        if (!halted) {
            halted = true;
            followUps.clear();
            while (newestAlarm != null) {
                newestAlarm.cancel();
            }
            onHalt.forEach(Runnable::run);
            environment.close();
        }
    }

    StoreWarnings storeWarnings() {
        return storeWarnings;
    }

    private void runWithFollowUps(@Nullable Runnable first) {
        busy = true;
        try {
            for (Runnable task = first; task != null; task = followUps.isEmpty() ? null : followUps.poll()) {
                eventBeganAt = environment.nanoTime() - startedAt;
                try {
                    task.run();
                } catch (Throwable e) {
                    failed("an event", e);
                }
            }
        } finally {
            busy = false;
        }
    }
}
