package dev.replicheck.runtime.internal.link;

import dev.replicheck.runtime.internal.node.NodeEnvironment;
import dev.replicheck.runtime.internal.node.NodeLoop;
import dev.replicheck.runtime.internal.node.Traffic;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A node of any role, with its event loop and its connections. Every method is called on the node's thread. */
public abstract class RunningNode {
    private final NodeLoop loop;
    private final Connections connections;

    protected RunningNode(NodeEnvironment environment) {
        loop = new NodeLoop(environment);
        connections = new Connections(loop);
    }

    public final NodeLoop loop() {
        return loop;
    }

    public final Connections connections() {
        return connections;
    }

    /** Listens, dials and runs the game's start-up when its time comes. */
    public final void start() {
        loop.run(() -> {
            begin();
            connections.startBeat(this::beat);
        });
    }

    /** Closes everything at once, without a goodbye. */
    public final void halt() {
        loop.halt();
    }

    /** Returns whether the node has halted, by that call or because it left. */
    public final boolean isHalted() {
        return loop.isHalted();
    }

    /** Runs code as one of this node's events: what it sends goes out when it returns. Exceptions reach the caller. */
    public final void run(Runnable code) {
        loop.run(code);
    }

    /** Returns whether the node has joined the cluster, and can do its job. */
    public abstract boolean isReady();

    /** Returns why the cluster turned this node away for good, if it did. */
    public @Nullable String finalRefusal() {
        return null;
    }

    /**
     * Says what the node is still waiting for, such as a connection, a handover, a call's outcome or a save; or returns
     * null. Heartbeats and game timers do not count.
     */
    public abstract @Nullable String pendingWork();

    /** Returns the state of the node's streams. */
    public final Traffic traffic() {
        return connections.traffic();
    }

    /** Returns the sizes of the node's tables and queues by name, in a fixed order, for finding leaks. */
    public final Map<String, Integer> census() {
        Map<String, Integer> sizes = new LinkedHashMap<>();
        connections.count(sizes);
        sizes.put("timers", loop.timerCount());
        count(sizes);
        return sizes;
    }

    protected abstract void begin();

    /** Runs once a second. */
    protected abstract void beat();

    protected abstract void count(Map<String, Integer> sizes);

    /** Returns the first of the answers that is not null. */
    protected static @Nullable String firstOf(@Nullable String... answers) {
        for (String answer : answers) {
            if (answer != null) {
                return answer;
            }
        }
        return null;
    }
}
