package dev.replicheck.simnet.internal.program;

import dev.replicheck.simnet.internal.choice.ChoiceStream;
import dev.replicheck.simnet.internal.choice.Mix;
import dev.replicheck.simnet.internal.choice.NoiseWindow;
import dev.replicheck.simnet.internal.scheduler.Scheduler;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * When one thread stops running though it has not blocked.
 *
 * <p><b>By chance.</b> In each window of noise the thread draws how likely it is to be preempted at a switch point, from
 * one in two to one in thousands, so that some seeds mix threads finely and others once, deep inside. The chance falls
 * as switches add up. Each of a window's first few has a stream of its own, and later ones share in growing groups, so the
 * shrinker can calm them singly. A switch that is calmed still counts, so that the others keep their places.
 * Plain switch points far outnumber the others and would crowd them out, so in every other process only a thread's first
 * few count. And a short thread would seldom meet a rare chance, so a window's first points are likelier.
 *
 * <p><b>For a while.</b> Two requests hardly ever arrive in one instant, so their handlers would never overlap. In every
 * other process, a thread that is preempted in work which the network set off may be held up for a few milliseconds. Work
 * that only timers set off stays on time.
 *
 * <p><b>By need.</b> Computing takes no virtual time, but a thread that polls must let time pass. After a quantum of
 * switch points it is charged a little, and more the longer it has been busy. One that stays so for 30 s is spinning.
 */
public final class Preemption {
    /** What a yield costs of a quantum, in switch points. */
    static final int YIELD = 200;

    private static final int QUANTUM = 20_000;
    private static final int CLOCK_READS_IN_A_QUANTUM = 2_000;
    private static final long CHEAP_NANOS = 10_000_000;
    private static final long LONGEST_BUSY_SECONDS = 30;
    private static final int MOST_IDLE_TURNS = 100_000;
    private static final int[] RARITIES = {1, 1, 2, 2, 3, 4, 5, 7, 9, 12};
    private static final int FIRST_RARITY = 5;
    private static final int FEW_PLAIN_POINTS = 200;
    private static final int SINGLE_SWITCHES = 4;
    private static final long SLOT_NANOS = NoiseWindow.NANOS / 50;
    private static final Wait PROCESSOR = new Wait(Wait.Kind.PROCESSOR, () -> "a processor", false, Wait.NOBODY);

    private final ProgramThread thread;
    private final Scheduler scheduler;
    private final long key;
    private final boolean mayBeHeldUp;
    private final @Nullable ChoiceStream[] streams = new ChoiceStream[SINGLE_SWITCHES + Integer.SIZE];
    private long slotEnd;
    private long window = -1;
    private long draws;
    private double chance;
    private int switches;
    private long points;
    private long plainPointsLeft;
    private int spent;
    private int clockReads;
    private long busyNanos;
    private int idleTurns;

    /** Above zero inside a class's initialiser. */
    int held;

    Preemption(ProgramThread thread, long key) {
        this.thread = thread;
        this.key = key;
        scheduler = thread.process.machine().scheduler();
        mayBeHeldUp = Mix.of(thread.process.key(), "hold-ups") < 0;
        plainPointsLeft = Mix.of(thread.process.key(), "plain switch points") < 0 ? Long.MAX_VALUE : FEW_PLAIN_POINTS;
    }

    /** A place where threads synchronise. */
    public void point() {
        spend(1);
        maybeSwitch();
    }

    /** A place where threads would race if they shared something. */
    void plainPoint() {
        if (plainPointsLeft > 0 && held == 0) {
            plainPointsLeft--;
            maybeSwitch();
        }
    }

    /** One turn of a loop that cannot end by itself. */
    void idleTurn() {
        if (++idleTurns > MOST_IDLE_TURNS) {
            throw thread.fail(new ProgramFailure(thread + " spins in a loop that may never end. If it waits for"
                    + " another thread to write a field, that field must be volatile."));
        }
    }

    /** Counted apart, since the JDK reads the clock in work that it does only once for a JVM. */
    public void clockRead() {
        if (++clockReads > CLOCK_READS_IN_A_QUANTUM && !thread.process.hasEnded()) {
            endQuantum();
        }
    }

    /** Lets every other thread that is ready go first. */
    public void giveWay() {
        spend(YIELD);
        if (thread.process.turns.hasOthers()) {
            thread.process.turns.yielded(thread);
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
        busyNanos = 0;
        idleTurns = 0;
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
            stream = scheduler.choices().stream(
                    which + " of thread " + thread.id + " on " + thread.process.program.label);
            streams[group] = stream;
        }
        if (stream.isCalm()) {
            return false;
        }
        stream.note();
        return true;
    }

    private void maybeSwitch() {
        Turns turns = thread.process.turns;
        boolean forAWhile = mayBeHeldUp && turns.answersTheWorld();
        if (!(forAWhile || turns.hasOthers()) || held > 0 || thread.held.hasRealOne() || thread.process.hasEnded()) {
            return;
        }
        enterSlot();
        double likelihood = Math.max(chance, 1.0 / (FIRST_RARITY + points++));
        long bits = Mix.of(draws++);
        if ((bits >>> 11) * 0x1.0p-53 * (SINGLE_SWITCHES + switches) < likelihood * SINGLE_SWITCHES && takesSwitch()) {
            if (forAWhile && (!turns.hasOthers() || (bits & 2) == 0)) {
                int millis = 1 << (bits >>> 2 & 3);
                noteSwitch("is held up for " + millis + " ms");
                thread.block(PROCESSOR, TimeUnit.MILLISECONDS.toNanos(millis));
            } else {
                noteSwitch("is preempted");
                turns.preempted(thread, (bits & 1) == 0);
                thread.passTheBaton();
            }
        }
    }

    private void noteSwitch(String what) {
        if (scheduler.trace().isRecording()) {
            thread.process.note(SimProcess.SWITCH_NOTE, thread, what + ThreadDump.placeOf(thread.thread));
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
                points = 0;
                chance = 1.0 / (1 << RARITIES[Math.floorMod(Mix.of(~key, window), RARITIES.length)]);
            }
        }
    }

    private void endQuantum() {
        spent = 0;
        clockReads = 0;
        if (busyNanos > TimeUnit.SECONDS.toNanos(LONGEST_BUSY_SECONDS)) {
            throw thread.fail(new ProgramFailure(thread + " spins: it has been busy for " + LONGEST_BUSY_SECONDS
                    + " s of virtual time without once blocking or sleeping."));
        }
        long cost = busyNanos < CHEAP_NANOS ? 100_000 : Math.max(1_000_000, busyNanos / 1_000);
        busyNanos += cost;
        thread.block(PROCESSOR, cost);
    }
}
