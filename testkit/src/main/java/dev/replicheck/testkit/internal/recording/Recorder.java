package dev.replicheck.testkit.internal.recording;

import dev.replicheck.simnet.internal.trace.Trace;
import dev.replicheck.simnet.internal.trace.TraceEvent;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * Keeps a run's events in bounded memory, however long it goes on.
 *
 * <p>The latest wait in a window, whole, since they lead up to the failure. What leaves the window is applied to {@link
 * CopyStates}, so that every copy's state is known throughout the window, and goes to an {@link EventArchive}, which thins
 * out what repeats once it is full. A run that fits in the two loses nothing.
 */
public final class Recorder {
    /** About the heap that the window may take, and the archive as much again. */
    public static final long BYTES = 8 << 20;

    private final long mostBytes;
    private final Deque<TraceEvent> window = new ArrayDeque<>();
    private final MessageTracker messages;
    private final EventArchive archive;
    private final CopyStates states = new CopyStates();
    private final Set<String> entitiesWithGaps = new TreeSet<>();
    private final List<RecordedHistory.Source> histories = new ArrayList<>();
    private final @Nullable Transcript transcript;
    private long windowBytes;
    private long leftOut;
    private @Nullable RecordedRun finished;

    /** Begins to listen to a trace. {@code transcribed} also writes every event to a {@link Transcript}. */
    public Recorder(Trace trace, long mostBytes, boolean transcribed) {
        this.mostBytes = mostBytes;
        messages = new MessageTracker(trace);
        archive = new EventArchive(mostBytes, this::leaveOut);
        transcript = transcribed ? new Transcript() : null;
        trace.listen(event -> {
            if (event instanceof TraceEvent.Note note && note.attachment() instanceof RecordedHistory.Source history) {
                histories.add(history);
            } else if (finished == null) {
                // What the shutdown adds after a failure would only mislead.
                if (transcript != null) {
                    transcript.add(event, trace);
                }
                add(event);
            }
        });
    }

    /** Stops recording. {@code verdict} ends the transcript, as in "passes". */
    public RecordedRun finish(long time, String verdict) {
        if (finished != null) {
            return finished;
        }
        if (transcript != null) {
            transcript.end(time, verdict);
        }
        List<TraceEvent> events = new ArrayList<>(archive.events());
        RecordedRun.Gaps gaps = null;
        if (leftOut > 0) {
            Map<String, List<TraceEvent.Note>> known = new LinkedHashMap<>();
            entitiesWithGaps.forEach(entity -> known.put(entity, states.of(entity)));
            long endTime = window.isEmpty() ? time : window.element().time();
            gaps = new RecordedRun.Gaps(leftOut, events.size(), endTime, archive.lacksSteps(), known);
        }
        while (!window.isEmpty()) {
            TraceEvent kept = messages.read(window.remove());
            if (kept != null) {
                events.add(kept);
            }
        }
        finished = new RecordedRun(
                events,
                messages.finish(time),
                histories.stream().map(RecordedHistory.Source::recorded).toList(),
                gaps,
                transcript);
        return finished;
    }

    private void add(TraceEvent event) {
        window.add(event);
        windowBytes += bytesOf(event);
        while (windowBytes > mostBytes) {
            TraceEvent oldest = window.remove();
            windowBytes -= bytesOf(oldest);
            archive(oldest);
        }
    }

    private void archive(TraceEvent event) {
        TraceEvent kept = messages.read(event);
        if (kept instanceof TraceEvent.Sent sent) {
            SentMessage message = messages.of(sent);
            archive.add(kept, message.topic(), bytesOf(kept) + message.bytes());
        } else if (kept instanceof TraceEvent.Note note && !note.kind().equals("step")) {
            states.apply(note);
            List<String> keys = note.attachment() instanceof CopyNote copy ? copy.keys() : List.of();
            archive.add(
                    kept, new EventArchive.Topic(note.kind(), note.host(), null, note.entity(), keys), bytesOf(kept));
        } else if (kept instanceof TraceEvent.Opened it) {
            archive.add(
                    kept, new EventArchive.Topic("opened", it.server(), it.client(), null, List.of()), bytesOf(kept));
        } else if (kept instanceof TraceEvent.Closed it) {
            archive.add(kept, new EventArchive.Topic("closed", it.host(), it.peer(), null, List.of()), bytesOf(kept));
        } else if (kept != null) {
            archive.addStepOrFault(kept);
        }
    }

    private void leaveOut(TraceEvent event) {
        leftOut++;
        if (event instanceof TraceEvent.Sent sent) {
            messages.forget(sent);
        } else if (event instanceof TraceEvent.Note note
                && note.entity() != null
                && note.attachment() instanceof CopyNote) {
            entitiesWithGaps.add(note.entity());
        }
    }

    /** Roughly what an event takes on the heap. */
    private static long bytesOf(TraceEvent event) {
        if (event instanceof TraceEvent.Sent sent) {
            int described = sent.description() == null
                    ? 0
                    : 100 + sent.description().detail().length();
            return 100L + sent.bytes().length + described;
        }
        if (!(event instanceof TraceEvent.Note note)) {
            return 40;
        }
        long bytes = 160L + note.text().length();
        if (note.attachment() instanceof String detail) {
            bytes += detail.length();
        } else if (note.attachment() instanceof CopyNote copy) {
            for (CopyNote.KeyChange change : copy.changes()) {
                bytes += 130L
                        + change.key().length()
                        + String.valueOf(change.value()).length();
            }
        }
        return bytes;
    }
}
