package dev.replicheck.runtime.internal.link;

import dev.replicheck.runtime.internal.node.NodeEnvironment;
import dev.replicheck.runtime.internal.node.NodeLoop;
import dev.replicheck.runtime.internal.node.RunningNode;
import dev.replicheck.runtime.internal.node.Traffic;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** What the four roles share: an event loop, connections, and the end of both. */
public abstract class BaseNode implements RunningNode {
    private final NodeLoop loop;
    private final Switchboard switchboard;

    protected BaseNode(NodeEnvironment environment) {
        loop = new NodeLoop(environment);
        switchboard = new Switchboard(loop);
    }

    public final NodeLoop loop() {
        return loop;
    }

    public final Switchboard switchboard() {
        return switchboard;
    }

    @Override
    public final void start() {
        loop.run(this::begin);
    }

    @Override
    public final void halt() {
        if (!loop.isHalted()) {
            loop.halt();
            switchboard.closeAll();
            loop.environment().close();
        }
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
        return switchboard.traffic();
    }

    @Override
    public final Map<String, Integer> census() {
        Map<String, Integer> sizes = new LinkedHashMap<>();
        sizes.put("connections", switchboard.peerCount());
        sizes.put("timers", loop.timerCount());
        count(sizes);
        return sizes;
    }

    protected abstract void begin();

    protected abstract void count(Map<String, Integer> sizes);

    /** Returns the first of the answers that is not null. */
    @SafeVarargs
    protected static @Nullable String firstOf(Supplier<@Nullable String>... answers) {
        for (Supplier<@Nullable String> answer : answers) {
            String text = answer.get();
            if (text != null) {
                return text;
            }
        }
        return null;
    }
}
