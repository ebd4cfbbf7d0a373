package dev.replicheck.simnet.internal.choice;

import java.util.BitSet;
import java.util.Collection;
import java.util.function.LongSupplier;

/**
 * A named source of noise. A draw is a function of the seed, the name, the window of virtual time and the number of
 * earlier draws in that window, so a change elsewhere in a run leaves it alone. Zero and false are the calm choices.
 */
public final class ChoiceStream {
    private final String name;
    private final long key;
    private final Overrides overrides;
    private final LongSupplier clock;
    private final BitSet noisyWindows = new BitSet();
    private int window;
    private long windowEnd;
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

    /** Whether the current window has been calmed. Draws nothing. */
    public boolean isCalm() {
        enterWindow();
        return calm;
    }

    /** Counts the current window as noisy, for an effect that outlasts the draw which began it. */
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
        return (Mix.of(state) >>> 11) * 0x1.0p-53;
    }

    private void enterWindow() {
        long now = clock.getAsLong();
        if (now >= windowEnd) {
            window = NoiseWindow.indexAt(now);
            windowEnd = (window + 1L) * NoiseWindow.NANOS;
            state = Mix.of(key, window);
            calm = overrides.isCalm(name, window);
            noted = false;
        }
    }

    void addNoisyWindowsTo(Collection<NoiseWindow> windows) {
        noisyWindows.stream().forEach(index -> windows.add(new NoiseWindow(name, index)));
    }
}
