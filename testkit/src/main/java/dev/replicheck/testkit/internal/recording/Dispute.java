package dev.replicheck.testkit.internal.recording;

import dev.replicheck.simnet.internal.trace.Trace;
import dev.replicheck.simnet.internal.trace.TraceEvent;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a failure is about: an entity, the keys in question, and the nodes that hold them wrongly.
 *
 * <p>It is noted in the trace with the words that describe it, so a report finds it whichever exception, such as an
 * assertion's or a time-out's, ends up quoting those words.
 */
public record Dispute(String entity, List<String> keys, List<String> nodes) {
    /** Notes that a problem is about this. */
    public void noteIn(Trace trace, String problem) {
        trace.note(null, "dispute", entity, null, problem.lines().findFirst().orElse(problem), this);
    }

    /** What a failure is about, if it quotes a noted problem. */
    public static @Nullable Dispute behind(Throwable failure, List<TraceEvent> events) {
        String message = String.valueOf(failure.getMessage());
        for (int i = events.size() - 1; i >= 0; i--) {
            if (events.get(i) instanceof TraceEvent.Note note
                    && note.attachment() instanceof Dispute dispute
                    && message.contains(note.text())) {
                return dispute;
            }
        }
        return null;
    }
}
