package dev.replicheck.testkit;

import static java.time.Duration.ofMillis;

import dev.replicheck.simnet.Host;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;

/** The system in the manual's examples: a primary that passes each write on to its backup. */
final class Store {
    private final Simulation sim;
    private final Host primary;
    private final Host backup;
    private final Map<String, Integer> onPrimary = new TreeMap<>();
    private final Map<String, Integer> onBackup = new TreeMap<>();
    private int pending;
    private boolean compacting;

    Store(Simulation sim) {
        this.sim = sim;
        primary = sim.host("primary");
        backup = sim.host("backup");
    }

    void put(String key, int value) {
        change(key, copy -> copy.put(key, value));
    }

    void remove(String key) {
        change(key, copy -> copy.remove(key));
    }

    void startCompaction() {
        compacting = true;
    }

    void endCompaction() {
        compacting = false;
    }

    boolean isCompacting() {
        return compacting;
    }

    int pending() {
        return pending;
    }

    List<String> keys() {
        return List.copyOf(onPrimary.keySet());
    }

    Map<String, Integer> onBackup() {
        return onBackup;
    }

    private void change(String key, Consumer<Map<String, Integer>> change) {
        pending++;
        primary.run(() -> {
            change.accept(onPrimary);
            // docs:begin mark-a-moment
            sim.moment("write", key);
            // docs:end mark-a-moment
            backup.schedule(ofMillis(5), () -> {
                change.accept(onBackup);
                pending--;
            });
        });
    }
}
