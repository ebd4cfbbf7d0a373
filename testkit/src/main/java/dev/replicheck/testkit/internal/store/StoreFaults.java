package dev.replicheck.testkit.internal.store;

import dev.replicheck.simnet.internal.World;
import dev.replicheck.simnet.internal.scheduler.FaultState;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;

/** What is wrong with the store at present. */
public final class StoreFaults {
    /** The ways in which the whole store goes wrong. */
    public enum Kind {
        SLOW("the store is slow"),
        REORDERING("the store reorders"),
        STALLED("the store stalls"),
        FAILING("the store fails"),
        LOSING_REPLIES("the store commits and loses its replies");

        public final String text;

        Kind(String text) {
            this.text = text;
        }
    }

    private record Held(String node, Runnable arrival) {}

    private final World world;

    /** One for each kind, in their order, and then the holds. */
    private final List<FaultState> states = new ArrayList<>();

    private final Map<String, FaultState> holds = new HashMap<>();
    private final List<Held> held = new ArrayList<>();

    StoreFaults(World world) {
        this.world = world;
        for (int kinds = Kind.values().length; kinds > 0; kinds--) {
            addState();
        }
    }

    /** Only the slow and the reordering store use the delay. */
    public void start(Kind kind, long delayNanos) {
        state(kind).start((double) delayNanos, kind.text);
    }

    public void hold(String node) {
        holds.computeIfAbsent(node, it -> addState()).start(node + " does not reach the store", node);
    }

    /** Ends the faults that the running code stands for, as {@link FaultState#end} has it. */
    public void end() {
        states.forEach(FaultState::end);
    }

    public void endAll() {
        states.forEach(FaultState::endAll);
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
        for (Iterator<Held> waiting = held.iterator(); waiting.hasNext(); ) {
            Held next = waiting.next();
            if (!holds(next.node)) {
                waiting.remove();
                next.arrival.run();
            }
        }
    }

    @SuppressWarnings("EnumOrdinal")
    private FaultState state(Kind kind) {
        return states.get(kind.ordinal());
    }

    private FaultState addState() {
        FaultState state = new FaultState(world.scheduler(), "store", this::release);
        states.add(state);
        return state;
    }
}
