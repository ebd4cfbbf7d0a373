package dev.replicheck.simnet.internal.disk;

import dev.replicheck.simnet.internal.choice.ChoiceStream;
import dev.replicheck.simnet.internal.choice.Mix;
import dev.replicheck.simnet.internal.scheduler.Machine;
import dev.replicheck.simnet.internal.trace.Trace;

/**
 * The noise that decides what a crash does to one file or folder. When it is calm, nothing is lost. Its draws do not
 * depend on the time, so a loss stays while the shrinker moves the crash.
 */
final class CrashNoise {
    // What a draw is for. A purpose from 0 up is the number of a sector.
    static final int REORDERING = -1;
    static final int TEARING = -2;
    static final int PLACE_OF_THE_TEAR = -3;
    private static final int KIND_OF_LOSS = -4;
    private static final int SIZE_OF_THE_LOSS = -5;

    private final Machine machine;
    private final ChoiceStream stream;
    private final long key;

    CrashNoise(Machine machine, String subject) {
        this.machine = machine;
        String name = subject + " on " + machine.name();
        stream = machine.scheduler().choices().timeless(name);
        key = machine.scheduler().choices().key(name);
    }

    /** How many of the changes, oldest first, reached the disk whole. */
    int survivors(int changes) {
        if (stream.isCalm()) {
            return changes;
        }
        return switch ((int) below(KIND_OF_LOSS, 6)) {
            case 0 -> changes;
            case 1 -> 0;
            case 2 -> changes - 1;
            default -> (int) below(SIZE_OF_THE_LOSS, changes);
        };
    }

    /** From 0 up to {@code bound}, and the same whenever {@code purpose} is. It is 0 when calm. */
    long below(long purpose, long bound) {
        return stream.isCalm() ? 0 : (long) ((Mix.of(key, purpose) >>> 11) * 0x1.0p-53 * bound);
    }

    /** Records that the draws had an effect, which a failure's report then mentions. */
    void tell(String what) {
        stream.note();
        Trace trace = machine.scheduler().trace();
        trace.mix(what);
        trace.note(machine.name(), SimDisk.NOTE, null, null, what, null);
    }
}
