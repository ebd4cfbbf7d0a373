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

    private final String name;
    private final long key;
    private final Overrides overrides;
    private final LongSupplier clock;
    private final BitSet noisyWindows = new BitSet();
    private int window = -1;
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
        if (value != 0) {
            note();
        }
        return value;
    }

    /**
     * As {@link #fraction()}, but the same throughout a window for each {@code purpose}, however many draws are made.
     * The caller must {@link #note()} it if it has an effect.
     */
    public double ofWindow(int purpose) {
        return isCalm() ? 0 : unit(Mix.of(Mix.of(~key, window), purpose));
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
        if (isCalm()) {
            return 0;
        }
        state += Mix.GOLDEN_GAMMA;
        return unit(Mix.of(state));
    }

    private static double unit(long bits) {
        return (bits >>> 11) * 0x1.0p-53;
    }

    private void enterSlot(long now) {
        long slot = now / SLOT_NANOS;
        slotEnd = (slot + 1) * SLOT_NANOS;
        state = Mix.of(key, slot);
        int index = NoiseWindow.indexAt(now);
        if (index != window) {
            window = index;
            calm = overrides.isCalm(name, window);
            noted = false;
        }
    }

    void addNoisyWindowsTo(Collection<NoiseWindow> windows) {
        noisyWindows.stream().forEach(index -> windows.add(new NoiseWindow(name, index)));
    }
}
