package dev.replicheck.simnet.internal.program;

import dev.replicheck.simnet.internal.choice.Mix;
import dev.replicheck.simnet.internal.scheduler.Event;
import dev.replicheck.simnet.internal.scheduler.Scheduler;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Which thread of a process runs next. Each turn is an event of the host, so a pause holds it and a crash drops it.
 * The calm choice is the thread that has been ready longest.
 */
final class Turns extends Event {
    /** Threads that only wake each other would otherwise keep every timer from firing. */
    private static final int TURNS_IN_AN_INSTANT = 20_000;

    private static final long BREATHER_NANOS = 1_000_000;

    private final SimProcess process;
    private final List<ProgramThread> ready = new ArrayList<>();

    /** Preempted threads that wait until no other can run, which is what a deep race needs. */
    private final List<ProgramThread> overtaken = new ArrayList<>();

    private @Nullable ProgramThread justStopped;
    private long instant = -1;
    private long heardAt = -1;
    private int turns;
    private long draws;

    Turns(SimProcess process) {
        super(process.machine().scheduler(), process.machine(), true);
        this.process = process;
    }

    void add(ProgramThread thread) {
        thread.state = ProgramThread.State.READY;
        ready.add(thread);
        if (!isScheduled()) {
            scheduleAt(scheduler.now());
        }
    }

    /** Whether a thread is ready, besides the one that is running. */
    boolean hasOthers() {
        return !ready.isEmpty() || !overtaken.isEmpty();
    }

    /** An event of the network has woken a thread. */
    void heard() {
        heardAt = scheduler.now();
    }

    /** Whether that was in this instant, and there are several threads. */
    boolean answersTheWorld() {
        return heardAt == scheduler.now() && process.threads.size() > 1;
    }

    void yielded(ProgramThread thread) {
        catchUp();
        stopped(thread);
    }

    void preempted(ProgramThread thread, boolean forLong) {
        if (ready.isEmpty()) {
            catchUp();
        }
        if (forLong) {
            thread.state = ProgramThread.State.READY;
            overtaken.add(thread);
        } else {
            stopped(thread);
        }
    }

    /** Picks one of several threads, of which the first is the calm choice. */
    int choose(List<ProgramThread> threads) {
        int index = threads.size() < 2 ? 0 : Math.floorMod(Mix.of(draws++), threads.size());
        return index > 0 && threads.get(index).preemption.takesSwitch() ? index : 0;
    }

    @Override
    protected void fire() {
        if (scheduler.now() != instant) {
            instant = scheduler.now();
            turns = 0;
            draws = Mix.of(process.key(), instant / 5_000_000);
        }
        if (ready.isEmpty()) {
            catchUp();
        }
        if (ready.isEmpty() || process.hasEnded()) {
            return;
        }
        int index = choose(ready);
        ProgramThread next = ready.remove(index);
        if (index > 0) {
            process.note(
                    SimProcess.SWITCH_NOTE,
                    next,
                    "runs ahead of \"" + ready.get(0).name() + "\"");
        }
        if (justStopped != null) {
            ready.add(justStopped);
            justStopped = null;
        }
        scheduler.trace().mix(next.id);
        process.run(next);
        if (!hasOthers() || process.hasEnded()) {
            return;
        }
        if (++turns >= TURNS_IN_AN_INSTANT) {
            catchUp();
            scheduleAt(Scheduler.plus(scheduler.now(), BREATHER_NANOS));
        } else {
            scheduleBy(scheduler.now());
        }
    }

    /** It joins the queue after the next choice, which must be of another thread. */
    private void stopped(ProgramThread thread) {
        thread.state = ProgramThread.State.READY;
        justStopped = thread;
    }

    private void catchUp() {
        ready.addAll(overtaken);
        overtaken.clear();
    }

    @Override
    protected String label() {
        return "a thread of " + process.program.name();
    }
}
