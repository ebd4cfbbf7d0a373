package dev.replicheck.simnet.internal.scheduler;

import dev.replicheck.simnet.internal.scheduler.FaultCallers.Caller;
import dev.replicheck.simnet.internal.scheduler.FaultCallers.Role;
import dev.replicheck.simnet.internal.trace.Trace;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One kind of fault on one target, such as the partition of a link. The trace shows it for as long as it is on.
 *
 * <p>Faults overlap, and each must last until its own end, yet {@code link.heal()} does not say which partition it
 * means. So every start is kept, the fault is on while any is left, and who calls {@link #end} decides which go:
 *
 * <ul>
 *   <li>A step, or the undoing that it asked for, ends what that step started. Until then the start is <em>its
 *       own</em>. All other starts are <em>scripted</em>.
 *   <li>A timer ends one scripted start, and leaves the rest to the timers that are still to come. What those leave
 *       too was a repeated call rather than a second fault, and ends with the last of them.
 *   <li>Other code ends every scripted start, so that one {@code heal} undoes any number of {@code partition}s.
 *   <li>With no scripted start left, a scripted end can only mean the steps' faults, and ends those.
 * </ul>
 */
public final class FaultState {
    /** Beyond this many, the oldest scripted start is forgotten: they are repeats of one call. */
    private static final int MOST_STARTS = 1_000;

    private record Start(Caller caller, long number, double level, String text, List<String> hosts) {
        boolean isScripted() {
            return !caller.willUndo();
        }

        // The generated two take milliseconds to link.
        @Override
        public boolean equals(Object other) {
            return other instanceof Start start && start.number == number;
        }

        @Override
        public int hashCode() {
            return Long.hashCode(number);
        }
    }

    private final Trace trace;
    private final FaultCallers callers;
    private final String kind;
    private final Runnable changed;
    private final List<Start> starts = new ArrayList<>(0);
    private double level;
    private long shownAs;

    /** {@code changed} runs after the fault has come on, gone off or taken another level. */
    public FaultState(Scheduler scheduler, String kind, Runnable changed) {
        trace = scheduler.trace();
        callers = scheduler.faultCallers();
        this.kind = kind;
        this.changed = changed;
    }

    public boolean isOn() {
        return shownAs != 0;
    }

    /** How strong the fault is, or 0 if it is off. A scripted level replaces the one before; else the strongest wins. */
    public double level() {
        return level;
    }

    /** Starts a fault that is only on or off. */
    public void start(String text, String... hosts) {
        start(1, text, hosts);
    }

    /** Starts a fault that has a strength, such as a lag. */
    public void start(double strength, String text, String... hosts) {
        if (starts.size() >= MOST_STARTS) {
            scripted().stream().findFirst().ifPresent(starts::remove);
        }
        starts.add(new Start(callers.current(), callers.noteStart(this), strength, text, List.of(hosts)));
        update();
    }

    /** Ends the starts that the running code stands for. */
    public void end() {
        if (!isOn()) {
            return;
        }
        Caller caller = callers.current();
        List<Start> own = new ArrayList<>();
        for (Start start : starts) {
            if (start.caller == caller) {
                own.add(start);
            }
        }
        List<Start> scripted = scripted();
        if (caller.role == Role.UNDOING || (caller.role == Role.STEP && !own.isEmpty())) {
            remove(caller.hasStartedAny() ? own : scripted);
        } else if (scripted.isEmpty()) {
            endAll();
        } else if (caller.role == Role.TIMER
                && scripted.size() > 1
                && callers.afterPendingTimers(() -> remove(scripted))) {
            // A timer is usually set right after the start that it is to end.
            remove(List.of(scripted.stream()
                    .filter(it -> caller.wasSetAfter(it.number))
                    .reduce((earlier, later) -> later)
                    .orElse(scripted.get(0))));
        } else {
            remove(scripted);
        }
    }

    /** Ends the fault, whoever started it. */
    public void endAll() {
        if (isOn()) {
            starts.clear();
            update();
        }
    }

    private List<Start> scripted() {
        List<Start> scripted = new ArrayList<>(starts);
        scripted.removeIf(start -> !start.isScripted());
        return scripted;
    }

    private void remove(List<Start> ended) {
        starts.removeAll(ended);
        update();
    }

    /** Brings the fault in line with its starts. */
    void update() {
        Start ruling = ruling();
        if (ruling == null ? !isOn() : isOn() && ruling.level == level) {
            return;
        }
        trace.faultEnded(shownAs);
        shownAs = ruling == null ? 0 : trace.faultStarted(kind, ruling.hosts, ruling.text);
        level = ruling == null ? 0 : ruling.level;
        changed.run();
    }

    private @Nullable Start ruling() {
        Start ruling = null;
        boolean metScripted = false;
        for (int i = starts.size() - 1; i >= 0; i--) {
            Start start = starts.get(i);
            boolean replaced = metScripted && start.isScripted();
            metScripted |= start.isScripted();
            if (!replaced && (ruling == null || Math.abs(start.level) > Math.abs(ruling.level))) {
                ruling = start;
            }
        }
        return ruling;
    }
}
