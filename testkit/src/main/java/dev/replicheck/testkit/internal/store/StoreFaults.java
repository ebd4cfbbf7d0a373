package dev.replicheck.testkit.internal.store;

import static java.util.Objects.requireNonNull;

import dev.replicheck.simnet.internal.World;
import dev.replicheck.simnet.internal.scheduler.FaultState;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** What is wrong with the store at present. */
public final class StoreFaults {
    /** The ways in which the whole store goes wrong. */
    public enum Kind {
        SLOW("the store is slow"),
        REORDERING("the store reorders"),
        STALLED("the store stalls"),
        FAILING("the store fails"),
        LOSING_REPLIES("the store commits and loses its replies");

        private final String text;

        Kind(String text) {
            this.text = text;
        }

        public String text() {
            return text;
        }
    }

    private record Held(String node, Runnable arrival) {}

    private final World world;
    private final Map<Kind, FaultState> kinds = new EnumMap<>(Kind.class);
    private final Map<String, FaultState> holds = new LinkedHashMap<>();
    private final List<Held> held = new ArrayList<>();

    StoreFaults(World world) {
        this.world = world;
        for (Kind kind : Kind.values()) {
            kinds.put(kind, new FaultState(world.scheduler(), "store", this::release));
        }
    }

    /** Only the slow and the reordering store use the delay. */
    public void start(Kind kind, long delayNanos) {
        state(kind).start((double) delayNanos, kind.text());
    }

    public void hold(String node) {
        holds.computeIfAbsent(node, it -> new FaultState(world.scheduler(), "store", this::release))
                .start(node + " does not reach the store", node);
    }

    /** Ends the faults that the running code stands for, as {@link FaultState#end} has it. */
    public void end() {
        all().forEach(FaultState::end);
    }

    public void endAll() {
        all().forEach(FaultState::endAll);
    }

    public boolean has(Kind kind) {
        return state(kind).isOn();
    }

    long delay(Kind kind) {
        return (long) state(kind).level();
    }

    boolean holds(String node) {
        FaultState hold = holds.get(node);
        return has(Kind.STALLED) || (hold != null && hold.isOn());
    }

    void onRelease(String node, Runnable arrival) {
        held.add(new Held(node, arrival));
    }

    private void release() {
        held.stream().filter(it -> !holds(it.node)).forEach(it -> it.arrival.run());
        held.removeIf(it -> !holds(it.node));
    }

    private FaultState state(Kind kind) {
        return requireNonNull(kinds.get(kind));
    }

    private Stream<FaultState> all() {
        return Stream.concat(kinds.values().stream(), holds.values().stream());
    }
}
