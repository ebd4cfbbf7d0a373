package dev.replicheck.simnet.internal.scheduler;

import java.util.ArrayDeque;

/** The work that a paused or slow host has not got to, which it then does in order, one event at a time. */
final class Backlog extends Event {
    private record Held(Event event, long ticket) {}

    private final ArrayDeque<Held> held = new ArrayDeque<>(0);
    private final Machine machine;
    private boolean paused;
    private long lag;
    private long awakeAt = -1;
    private String label = "work that had queued up";

    Backlog(Machine machine) {
        super(machine.scheduler(), machine, false);
        this.machine = machine;
    }

    /** Whether new work can run at once. */
    boolean isClear() {
        return !paused && (lag == 0 || awakeAt == scheduler.now()) && held.isEmpty();
    }

    boolean isPaused() {
        return paused;
    }

    int size() {
        return (int) held.stream().filter(it -> it.event.ticket == it.ticket).count();
    }

    /** Takes an event that has fallen due, unless it can run at once. */
    boolean holds(Event event) {
        if (isClear()) {
            return false;
        }
        held.add(new Held(event, event.ticket));
        wake();
        return true;
    }

    void pause(boolean pause) {
        paused = pause;
        cancel();
        wake();
    }

    void lag(long nanos) {
        lag = nanos;
        wake();
    }

    void discard() {
        held.forEach(it -> it.event.cancel());
        held.clear();
        pause(false);
    }

    private void wake() {
        machine.hindered = paused || lag != 0 || !held.isEmpty();
        if (!paused && !held.isEmpty()) {
            scheduleBy(awakeAt == scheduler.now() ? awakeAt : Scheduler.plus(scheduler.now(), lag));
        }
    }

    @Override
    protected void fire() throws Exception {
        awakeAt = scheduler.now();
        Held next = held.remove();
        wake();
        if (next.event.ticket == next.ticket) {
            next.event.ticket = IDLE;
            label = next.event.label();
            next.event.fire();
        }
    }

    @Override
    protected String label() {
        return label;
    }
}
