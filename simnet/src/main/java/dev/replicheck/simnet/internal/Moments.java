package dev.replicheck.simnet.internal;

import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Points in a run that a fault can be aimed at, named so that they can be found again when timing changes. */
public final class Moments {
    private final Map<String, Map<String, int[]>> counts = new HashMap<>();
    private @Nullable Listener listener;

    /** Hears of each moment from inside the code that announces it, so it should schedule work and not do it. */
    @FunctionalInterface
    public interface Listener {
        /** {@code occurrence} counts from 1 for each pair of kind and subject. */
        void reached(String kind, String subject, int occurrence);
    }

    Moments() {}

    /** Sets the one listener. Occurrences are counted only while there is one, so set it before the run. */
    public void listen(Listener newListener) {
        listener = newListener;
    }

    /** Says that a moment has come. */
    public void announce(String kind, String subject) {
        if (listener != null) {
            int[] count =
                    counts.computeIfAbsent(kind, it -> new HashMap<>()).computeIfAbsent(subject, it -> new int[1]);
            listener.reached(kind, subject, ++count[0]);
        }
    }
}
