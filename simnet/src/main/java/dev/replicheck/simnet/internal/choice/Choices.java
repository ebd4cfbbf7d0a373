package dev.replicheck.simnet.internal.choice;

import java.util.HashMap;
import java.util.Map;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.function.LongSupplier;
import java.util.random.RandomGenerator;

/** All the randomness of one run. */
public final class Choices {
    /** The stream that orders events which fall due on different hosts at one instant. */
    public static final String TIES = "ties";

    private static final int RANK_BITS = 19;

    private final long seed;
    private final Overrides overrides;
    private final LongSupplier clock;
    private final Map<String, ChoiceStream> streams = new HashMap<>();
    private final ChoiceStream ties;

    public Choices(long seed, Overrides overrides, LongSupplier clock) {
        this.seed = seed;
        this.overrides = overrides;
        this.clock = clock;
        this.ties = stream(TIES);
    }

    /** The noise of this name. Keep the result: the look-up is not meant for hot paths. */
    public ChoiceStream stream(String name) {
        return streams.computeIfAbsent(name, it -> new ChoiceStream(it, seed, overrides, clock));
    }

    /** Noise that has one window for the whole run, so that it stays when the shrinker moves the step that meets it. */
    public ChoiceStream timeless(String name) {
        return streams.computeIfAbsent(name, it -> new ChoiceStream(it, seed, overrides, () -> 0));
    }

    public boolean hasStream(String name) {
        return streams.containsKey(name);
    }

    /** A new generator that depends only on the seed and the name. Overrides do not touch it. */
    public RandomGenerator random(String name) {
        return new SeededRandom(key(name));
    }

    /** A number that depends only on the seed and the name. */
    public long key(String name) {
        return Mix.of(~seed, name);
    }

    /** Ranks a host among those with events at an instant, from 1 up. With calm ties all rank 1. */
    public long tieRank(long hostKey, long nanos) {
        return overrides.isCalm(TIES, NoiseWindow.indexAt(nanos))
                ? 1
                : Mix.of(hostKey ^ nanos) >>> (Long.SIZE - RANK_BITS) | 1;
    }

    /** Notes that two hosts had events at the current instant. */
    public void noteTie() {
        if (!ties.isCalm()) {
            ties.note();
        }
    }

    /** The windows that have made a choice other than the calm one. Calming any other window changes nothing. */
    public SortedSet<NoiseWindow> noisyWindows() {
        SortedSet<NoiseWindow> windows = new TreeSet<>();
        for (ChoiceStream stream : streams.values()) {
            stream.addNoisyWindowsTo(windows);
        }
        return windows;
    }
}
