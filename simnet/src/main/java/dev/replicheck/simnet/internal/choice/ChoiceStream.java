package dev.replicheck.simnet.internal.choice;

import java.util.BitSet;
import java.util.Collection;
import java.util.function.LongSupplier;

/**
 * A named source of noise, in which zero and false are the calm choices.
 *
 * <p>A draw is a function of the seed, the name, the window of virtual time and the draw's place in that window. Its
 * place is a short slot of time and the number of earlier draws in that slot. A plain count through the window would
 * give every later packet a new fate whenever the shrinker deleted a step.
 */
public final class ChoiceStream {
    private static final long SLOT_NANOS = NoiseWindow.NANOS / 50;

    /** Turns 53 random bits into a fraction. */
    private static final double UNIT = 0x1.0p-53;

    private final String name;
    private final long key;
    private final Overrides overrides;
    private final LongSupplier clock;
    private final BitSet noisyWindows = new BitSet();
    private int window = -1;
    private long windowKey;
    private long windowEnd;
    private long slotEnd;
    private long state;
    private boolean calm;
    private boolean noted;

    ChoiceStream(String name, long seed, Overrides overrides, LongSupplier clock) {
        this.name = name;
        this.key = Mix.of(seed, name);
        this.overrides = overrides;
        this.clock = clock;
    }

    /** True with this probability. */
    public boolean chance(double probability) {
        if (probability <= 0 || draw() < 1 - probability) {
            return false;
        }
        if (!calm) {
            note();
        }
        return !calm;
    }

    /** Uniform from 0 up to, but not including, 1. */
    public double fraction() {
        double value = draw();
        if (value != 0) {
            note();
        }
        return value;
    }

    /** Uniform from 0 up to, but not including, {@code bound}. */
    public long below(long bound) {
        long value = (long) (draw() * bound);
        if (value != 0 && !noted) {
            note();
        }
        return value;
    }

    /**
     * As {@link #fraction()}, but the same throughout a window for each {@code purpose}, however many draws are made.
     * The caller must {@link #note()} it if it has an effect.
     */
    public double ofWindow(int purpose) {
        return isCalm() ? 0 : (Mix.of(windowKey, purpose) >>> 11) * UNIT;
    }

    /** Whether the current window has been calmed. Draws nothing. */
    public boolean isCalm() {
        long now = clock.getAsLong();
        if (now >= slotEnd) {
            enterSlot(now);
        }
        return calm;
    }

    /** Counts the current window as noisy. */
    public void note() {
        if (!noted) {
            noted = true;
            noisyWindows.set(window);
        }
    }

    private double draw() {
        long now = clock.getAsLong();
        if (now >= slotEnd) {
            enterSlot(now);
        }
        state += Mix.GOLDEN_GAMMA;
        return calm ? 0 : (Mix.of(state) >>> 11) * UNIT;
    }

    private void enterSlot(long now) {
        long slot = now / SLOT_NANOS;
        slotEnd = (slot + 1) * SLOT_NANOS;
        state = Mix.of(key, slot);
        if (now >= windowEnd) {
            window = NoiseWindow.indexAt(now);
            windowEnd = window == Integer.MAX_VALUE ? Long.MAX_VALUE : (window + 1L) * NoiseWindow.NANOS;
            windowKey = Mix.of(~key, window);
            calm = overrides.isCalm(name, window);
            noted = false;
        }
    }

    void addNoisyWindowsTo(Collection<NoiseWindow> windows) {
        // Backwards, since the last window's index has no successor.
        for (int index = noisyWindows.previousSetBit(window);
                index >= 0;
                index = noisyWindows.previousSetBit(index - 1)) {
            windows.add(new NoiseWindow(name, index));
        }
    }
}
