package dev.replicheck.simnet.internal.scheduler;

import java.util.ArrayList;
import java.util.List;

/** Knows who is starting or ending a fault, which is how a {@link FaultState} pairs each end with its start. */
public final class FaultCallers {
    enum Role {
        SCRIPT,
        TIMER,
        STEP,
        UNDOING
    }

    /** The test's own code, one of its timers, or one step with its undoings. */
    public final class Caller {
        Role role;

        private final long startsBefore = starts;
        private final List<FaultState> started = new ArrayList<>();
        private int undoings;

        private Caller(Role role) {
            this.role = role;
        }

        /** Runs code as this caller. */
        public void run(Runnable code) {
            Caller outer = current;
            current = this;
            try {
                code.run();
            } finally {
                current = outer;
            }
        }

        /** Wraps code that will end this step's faults. They are the step's own until it has run, which it must, once. */
        public Runnable undoing(Runnable undo) {
            undoings++;
            // They no longer replace a scripted level, but compete with it.
            for (FaultState fault : started) {
                fault.update();
            }
            return () -> {
                role = Role.UNDOING;
                run(undo);
                undoings--;
            };
        }

        boolean willUndo() {
            return undoings > 0;
        }

        boolean hasStartedAny() {
            return !started.isEmpty();
        }

        boolean wasSetAfter(long start) {
            return start <= startsBefore;
        }
    }

    private final Scheduler scheduler;
    private long starts;
    private Caller current = new Caller(Role.SCRIPT);

    FaultCallers(Scheduler scheduler) {
        this.scheduler = scheduler;
    }

    /** The caller for one step of a plan, or one injected fault. */
    public Caller newStep() {
        return new Caller(Role.STEP);
    }

    Caller newTimer() {
        return new Caller(Role.TIMER);
    }

    Caller current() {
        return current;
    }

    /** Numbers a start by the running code. */
    long noteStart(FaultState fault) {
        if (current.role == Role.STEP || current.role == Role.UNDOING) {
            current.started.add(fault);
        }
        return ++starts;
    }

    /** Runs a task once the user's timers that are now pending have fired, and returns false if there are none. */
    boolean afterPendingTimers(Runnable task) {
        List<Event> timers = scheduler.events(event -> event instanceof HostTimer timer && timer.isUsers());
        if (!timers.isEmpty()) {
            scheduler.at(Scheduler.plus(timers.get(timers.size() - 1).time, 1), "the end of a fault", task);
        }
        return !timers.isEmpty();
    }
}
