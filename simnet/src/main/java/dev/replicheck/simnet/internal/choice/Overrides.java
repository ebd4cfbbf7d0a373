package dev.replicheck.simnet.internal.choice;

import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Where a run departs from the noise that its seed would give. Immutable. */
public final class Overrides {
    /** All noise as the seed gives it. */
    public static final Overrides NONE = new Overrides(null);

    /** No noise at all. */
    public static final Overrides CALM = keepingOnly(List.of());

    /** The indices of the windows that stay noisy, by stream. Null if all do. */
    private final @Nullable Map<String, Set<Integer>> kept;

    private Overrides(@Nullable Map<String, Set<Integer>> kept) {
        this.kept = kept;
    }

    /** Calm everywhere but in these windows. */
    public static Overrides keepingOnly(Collection<NoiseWindow> windows) {
        Map<String, Set<Integer>> kept = new HashMap<>();
        for (NoiseWindow window : windows) {
            kept.computeIfAbsent(window.stream(), stream -> new HashSet<>()).add(window.index());
        }
        return new Overrides(kept);
    }

    /** Whether every choice of that stream in that window is zero. */
    boolean isCalm(String stream, int index) {
        if (kept == null) {
            return false;
        }
        Set<Integer> noisy = kept.get(stream);
        return noisy == null || !noisy.contains(index);
    }
}
