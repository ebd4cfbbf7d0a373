package dev.replicheck.runtime.internal.link;

import dev.replicheck.runtime.internal.node.NodeEnvironment;
import dev.replicheck.runtime.internal.node.NodeLoop;
import dev.replicheck.runtime.internal.node.RunningNode;
import dev.replicheck.runtime.internal.node.Traffic;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What the four roles share: an event loop, connections, and the end of both. */
public abstract class BaseNode implements RunningNode {
    private final NodeLoop loop;
    private final Connections connections;

    protected BaseNode(NodeEnvironment environment) {
        loop = new NodeLoop(environment);
        connections = new Connections(loop);
    }

    public final NodeLoop loop() {
        return loop;
    }

    public final Connections connections() {
        return connections;
    }

    @Override
    public final void start() {
        loop.run(() -> {
            begin();
            connections.startBeat(this::beat);
        });
    }

    @Override
    public final void halt() {
        loop.halt();
    }

    @Override
    public final boolean isHalted() {
        return loop.isHalted();
    }

    @Override
    public final void run(Runnable code) {
        loop.run(code);
    }

    @Override
    public final Traffic traffic() {
        return connections.traffic();
    }

    @Override
    public final Map<String, Integer> census() {
        Map<String, Integer> sizes = new LinkedHashMap<>();
        sizes.put("connections", connections.peerCount());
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
