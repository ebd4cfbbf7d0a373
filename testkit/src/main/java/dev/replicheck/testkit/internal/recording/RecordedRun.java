package dev.replicheck.testkit.internal.recording;

import static java.util.Objects.requireNonNull;

import dev.replicheck.simnet.internal.trace.TraceEvent;
import dev.replicheck.testkit.internal.plan.Times;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What was kept of a run's trace. It holds nothing of the simulation itself.
 *
 * @param events in order. What became of a message is in its {@link #message}, and timers are not kept.
 * @param gaps null if nothing was left out
 * @param transcript null unless the run was made to be compared with another
 */
public record RecordedRun(
        List<TraceEvent> events,
        Map<Long, SentMessage> messages,
        List<RecordedHistory> histories,
        @Nullable Gaps gaps,
        @Nullable Transcript transcript) {
    /**
     * What a long run lacks.
     *
     * @param end the index in {@code events} from which none is missing
     * @param endTime the time from which none is missing
     * @param lacksSteps whether even steps and faults are missing
     * @param states each entity that lacks changes, with notes that make its copies as they were at {@code end}
     */
    public record Gaps(
            long events, int end, long endTime, boolean lacksSteps, Map<String, List<TraceEvent.Note>> states) {
        /** As the report and the page say it. */
        public String describe() {
            return String.format(
                    Locale.ROOT,
                    "The timeline leaves out %,d events from before %s. Of that time it has %s steps and faults, and"
                            + " the latest of each kind of event.",
                    events,
                    Times.instant(endTime),
                    lacksSteps ? "the last" : "all");
        }
    }

    public SentMessage message(TraceEvent.Sent sent) {
        return requireNonNull(messages.get(sent.message()), "a message that was not kept");
    }

    /** Whether some of what happened to an entity's copies was left out. */
    public boolean lacksChangesOf(String entity) {
        return gaps != null && gaps.states().containsKey(entity);
    }
}
