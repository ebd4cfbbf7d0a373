package dev.replicheck.testkit.internal.recording;

import dev.replicheck.simnet.internal.trace.Trace;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The operations of one of a run's histories, as text.
 *
 * @param bars in the order of their calls. One client's may overlap.
 * @param leftOut how many more there were, in a history too long to keep
 * @param allowed what the model allowed in place of the culprit's answer, or null if there is no culprit
 */
public record RecordedHistory(
        String name, List<Bar> bars, int leftOut, @Nullable String allowed) {
    /** How an operation ended. */
    public enum End {
        ANSWERED,
        /** It was refused, and had no effect. */
        NO_EFFECT,
        /** It may take effect at any later time, or never. */
        UNKNOWN
    }

    /**
     * One operation, from its call to its return.
     *
     * @param key the part of the model that it is about, or null if the model is not split
     * @param answer null unless it was answered with a value
     * @param returned null if its outcome is unknown
     * @param culprit whether this is the first answer that no order explains
     */
    public record Bar(
            String client,
            @Nullable String key,
            String text,
            @Nullable String answer,
            End end,
            Point called,
            @Nullable Point returned,
            boolean culprit) {}

    /** A virtual time in nanoseconds, and a position that orders the history's calls and returns, also at one time. */
    public record Point(long time, int position) {}

    /** A history that is still growing, and is asked for its operations when the recording ends. */
    public interface Source {
        RecordedHistory recorded();

        /** Makes this a part of the run's recording, if it has one. */
        default void noteIn(Trace trace) {
            trace.note(null, "history", null, null, "", this);
        }
    }
}
