package dev.replicheck.simnet.internal.choice;

import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.SortedSet;
import java.util.TreeSet;

/**
 * Where a run departs from the noise that its seed would give. Immutable.
 *
 * @param calmByDefault whether everything outside {@code keptWindows} is calm
 * @param keptWindows the exceptions to {@code calmByDefault}
 * @param calmStreams streams that are calm throughout, whatever is kept
 * @param calmWindows windows that are calm, whatever is kept
 */
public record Overrides(
        boolean calmByDefault,
        SortedSet<NoiseWindow> keptWindows,
        SortedSet<String> calmStreams,
        SortedSet<NoiseWindow> calmWindows) {
    /** All noise as the seed gives it. */
    public static final Overrides NONE = new Overrides(false, new TreeSet<>(), new TreeSet<>(), new TreeSet<>());

    /** No noise at all. */
    public static final Overrides CALM = keepingOnly(List.of());

    public Overrides {
        keptWindows = Collections.unmodifiableSortedSet(new TreeSet<>(keptWindows));
        calmStreams = Collections.unmodifiableSortedSet(new TreeSet<>(calmStreams));
        calmWindows = Collections.unmodifiableSortedSet(new TreeSet<>(calmWindows));
    }

    /** Calm everywhere but in these windows. */
    public static Overrides keepingOnly(Collection<NoiseWindow> windows) {
        return new Overrides(true, new TreeSet<>(windows), new TreeSet<>(), new TreeSet<>());
    }

    /** These overrides with one more calm stream. */
    public Overrides calming(String stream) {
        SortedSet<String> streams = new TreeSet<>(calmStreams);
        streams.add(stream);
        return new Overrides(calmByDefault, keptWindows, streams, calmWindows);
    }

    /** These overrides with one more calm window. */
    public Overrides calming(NoiseWindow window) {
        SortedSet<NoiseWindow> windows = new TreeSet<>(calmWindows);
        windows.add(window);
        return new Overrides(calmByDefault, keptWindows, calmStreams, windows);
    }

    /** Whether every choice of that stream in that window is zero. */
    public boolean isCalm(String stream, int index) {
        if (this == NONE) {
            return false;
        }
        NoiseWindow window = new NoiseWindow(stream, index);
        return (calmByDefault && !keptWindows.contains(window))
                || calmStreams.contains(stream)
                || calmWindows.contains(window);
    }
}
