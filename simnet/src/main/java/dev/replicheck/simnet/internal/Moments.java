package dev.replicheck.simnet.internal;

import org.jspecify.annotations.Nullable;

/** Points in a run that a fault can be aimed at, named so that they can be found again when timing changes. */
public final class Moments {
    private @Nullable Listener listener;

    /** Hears of each moment from inside the code that announces it, so it should schedule work and not do it. */
    @FunctionalInterface
    public interface Listener {
        void reached(String kind, String subject);
    }

    Moments() {}

    /** Sets the one listener, or none. */
    public void listen(@Nullable Listener newListener) {
        listener = newListener;
    }

    /** Says that a moment has come. */
    public void announce(String kind, String subject) {
        if (listener != null) {
            listener.reached(kind, subject);
        }
    }
}
