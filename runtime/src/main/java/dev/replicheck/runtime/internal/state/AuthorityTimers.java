package dev.replicheck.runtime.internal.state;

import dev.replicheck.runtime.Subscription;
import dev.replicheck.runtime.Timers;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Function;

/** The timers that one copy has started as the authority. */
final class AuthorityTimers implements Timers {
    private final Replica replica;
    private final Map<Object, Subscription> running = new LinkedHashMap<>();

    AuthorityTimers(Replica replica) {
        this.replica = replica;
    }

    @Override
    public Subscription after(Duration delay, Runnable task) {
        return start(key -> replica.node().after(delay, () -> {
            running.remove(key);
            fire(task);
        }));
    }

    @Override
    public Subscription every(Duration period, Runnable task) {
        return start(key -> replica.node().every(period, () -> fire(task)));
    }

    void cancelAll() {
        running.values().forEach(Subscription::cancel);
        running.clear();
    }

    private void fire(Runnable task) {
        if (!replica.isDespawning()) {
            task.run();
        }
    }

    private Subscription start(Function<Object, Subscription> onNode) {
        if (!replica.mayWrite("the timers")) {
            return () -> {};
        }
        Object key = new Object();
        Subscription timer = onNode.apply(key);
        running.put(key, timer);
        return () -> {
            running.remove(key);
            timer.cancel();
        };
    }
}
