package dev.replicheck.simnet.internal.program;

import dev.replicheck.simnet.internal.choice.ChoiceStream;
import dev.replicheck.simnet.internal.choice.Mix;
import dev.replicheck.simnet.internal.choice.NoiseWindow;
import dev.replicheck.simnet.internal.scheduler.Scheduler;
import org.jspecify.annotations.Nullable;

/**
 * When one thread stops running though it has not blocked.
 *
 * <p><b>By chance.</b> In each window of noise the thread draws how likely it is to be preempted at a switch point, from
 * one in two to one in thousands, so that some seeds mix threads finely and others once, deep inside. The chance falls
 * as switches add up. Each of a window's first few has a stream of its own, and later ones share in growing groups, so the
 * shrinker can calm them singly. A switch that is calmed still counts, so that the others keep their places.
 *
 * <p><b>By need.</b> Computing takes no virtual time, but a thread that polls must let time pass. After a quantum of
 * switch points it is charged a little. One that does not block for thousands of quanta is spinning.
 */
public final class Preemption {
    /** What a yield costs of a quantum, in switch points. */
    static final int YIELD = 200;

    private static final int QUANTUM = 20_000;
    private static final int CLOCK_READS_IN_A_QUANTUM = 2_000;
    private static final int CHEAP_QUANTA = 100;
    private static final int MOST_QUANTA = 5_000;
    private static final int[] RARITIES = {1, 1, 2, 2, 3, 4, 5, 7, 9, 12};
    private static final int SINGLE_SWITCHES = 4;
    private static final long SLOT_NANOS = NoiseWindow.NANOS / 50;
    private static final Wait PROCESSOR =
            new Wait(Wait.Kind.PROCESSOR, () -> "nothing: it is busy", false, Wait.NOBODY);

    private final ProgramThread thread;
    private final Scheduler scheduler;
    private final long key;
    private final @Nullable ChoiceStream[] streams = new ChoiceStream[SINGLE_SWITCHES + Integer.SIZE];
    private long slotEnd;
    private long window = -1;
    private long draws;
    private double chance;
    private int switches;
    private int spent;
    private int clockReads;
    private int quanta;

    /** Above zero inside a class's initialiser. */
    int held;

    Preemption(ProgramThread thread, long key) {
        this.thread = thread;
        this.key = key;
        scheduler = thread.process().machine().scheduler();
    }

    /** A place where threads synchronise. */
    public void point() {
        spend(1);
        maybeSwitch(1);
    }

    /** A place where threads would race if they shared a field. */
    void plainPoint() {
        maybeSwitch(0.5);
    }

    /** Counted apart, since the JDK reads the clock in work that it does only once for a JVM. */
    public void clockRead() {
        if (++clockReads > CLOCK_READS_IN_A_QUANTUM && !thread.process().hasEnded()) {
            endQuantum();
        }
    }

    /** Lets every other thread that is ready go first. */
    public void giveWay() {
        spend(YIELD);
        if (thread.process().turns().hasOthers()) {
            thread.process().turns().yielded(thread);
            thread.passTheBaton();
        }
    }

    void spend(int points) {
        thread.unwindIfEnded();
        spent += points;
        if (spent > QUANTUM) {
            endQuantum();
        }
    }

    void rested() {
        spent = 0;
        clockReads = 0;
        quanta = 0;
    }

    /** Counts a choice that puts this thread out of turn. Says whether it stands, which it does unless it is calmed. */
    boolean takesSwitch() {
        enterSlot();
        switches++;
        int group = switches <= SINGLE_SWITCHES ? switches - 1 : 33 - Integer.numberOfLeadingZeros(switches - 1);
        ChoiceStream stream = streams[group];
        if (stream == null) {
            String which = switches <= SINGLE_SWITCHES
                    ? "switch " + switches
                    : "switches " + ((1 << (group - 2)) + 1) + "-" + (1 << (group - 1));
            stream = scheduler.choices().stream(which + " of thread " + thread.id + " on "
                    + thread.process().label());
            streams[group] = stream;
        }
        if (stream.isCalm()) {
            return false;
        }
        stream.note();
        return true;
    }

    private void maybeSwitch(double weight) {
        Turns turns = thread.process().turns();
        if (!turns.hasOthers()
                || held > 0
                || thread.held.hasRealOne()
                || thread.process().hasEnded()) {
            return;
        }
        enterSlot();
        long bits = Mix.of(draws++);
        if ((bits >>> 11) * 0x1.0p-53 * (SINGLE_SWITCHES + switches) < weight * chance * SINGLE_SWITCHES
                && takesSwitch()) {
            turns.preempted(thread, (bits & 1) == 0);
            thread.passTheBaton();
        }
    }

    private void enterSlot() {
        long now = scheduler.now();
        if (now >= slotEnd) {
            long slot = now / SLOT_NANOS;
            slotEnd = (slot + 1) * SLOT_NANOS;
            draws = Mix.of(key, slot);
            if (now / NoiseWindow.NANOS != window) {
                window = now / NoiseWindow.NANOS;
                switches = 0;
                chance = 1.0 / (1 << RARITIES[Math.floorMod(Mix.of(~key, window), RARITIES.length)]);
            }
        }
    }

    private void endQuantum() {
        spent = 0;
        clockReads = 0;
        if (++quanta > MOST_QUANTA) {
            throw thread.fail(new ProgramFailure(
                    thread + " spins: it has been busy for 5 s of virtual time without once blocking or sleeping."));
        }
        thread.block(PROCESSOR, quanta <= CHEAP_QUANTA ? 100_000 : 1_000_000);
    }
}
