package dev.replicheck.testkit.internal.timeline;

import dev.replicheck.simnet.internal.trace.TraceEvent;
import dev.replicheck.testkit.check.Version;
import dev.replicheck.testkit.internal.plan.Times;
import dev.replicheck.testkit.internal.recording.CopyNote;
import dev.replicheck.testkit.internal.recording.CopyNote.Act;
import dev.replicheck.testkit.internal.recording.Dispute;
import dev.replicheck.testkit.internal.recording.RecordedRun;
import dev.replicheck.testkit.internal.recording.SentMessage;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Tells what became of the last write to a key: when it was published, and how it fared on the way to each copy. */
public final class KeyStory {
    private static final int MOST_NODES = 6;
    private static final int MOST_MESSAGES_PER_NODE = 3;

    private final List<TraceEvent> events;
    private final RecordedRun run;
    private final Dispute dispute;
    private final String key;
    private final List<String> lines = new ArrayList<>();
    private final Map<String, Integer> messagesTo = new HashMap<>();
    private final Set<String> reached = new HashSet<>();
    private final Set<String> forgot = new HashSet<>();
    private @Nullable Version published;
    private boolean mayHaveGaps;

    private KeyStory(RecordedRun run, Dispute dispute) {
        this.events = run.events();
        this.run = run;
        this.dispute = dispute;
        this.key = dispute.keys().get(0);
    }

    /** The story of the first key that a failure disputes, or nothing if it disputes none. */
    public static String of(RecordedRun run, Throwable failure) {
        Dispute dispute = Dispute.behind(failure, run.events());
        return dispute == null || dispute.keys().isEmpty() ? "" : new KeyStory(run, dispute).tell();
    }

    private String tell() {
        int origin = origin();
        Set<String> cast = cast();
        RecordedRun.Gaps gaps = run.gaps();
        if (origin < 0) {
            lines.add(
                    run.lacksChangesOf(dispute.entity())
                            ? "no write of it is among the events that were kept"
                            : "no authority ever wrote it");
        } else if (gaps != null && origin < gaps.end()) {
            mayHaveGaps = true;
            lines.add("(before " + Times.instant(gaps.endTime()) + ", some events were left out)");
        }
        for (int i = Math.max(origin, 0); i < events.size(); i++) {
            CopyNote copy = copyNote(events.get(i));
            if (copy != null && events.get(i) instanceof TraceEvent.Note note) {
                tell(note, copy, i == origin, cast);
            } else if (events.get(i) instanceof TraceEvent.Sent sent && cast.contains(sent.to())) {
                tell(run.message(sent));
            }
        }
        if (origin >= 0) {
            tellWhatNeverHappened();
        }
        return "The story of " + key + " in " + dispute.entity() + ":\n  " + String.join("\n  ", lines);
    }

    /** The last write of the key, or else the state that an authority began with. */
    private int origin() {
        for (int i = events.size() - 1; i >= 0; i--) {
            CopyNote copy = copyNote(events.get(i));
            if (copy != null && (copy.act() == Act.WROTE || copy.act() == Act.GAINED) && copy.changeOf(key) != null) {
                return i;
            }
        }
        return -1;
    }

    /** The nodes to follow: those in dispute, those that pass the entity on to them, and others while there is room. */
    private Set<String> cast() {
        Set<String> cast = new LinkedHashSet<>(
                dispute.nodes().stream().limit(MOST_NODES / 2).toList());
        for (int i = events.size() - 1; i >= 0; i--) {
            if (events.get(i) instanceof TraceEvent.Sent sent
                    && cast.contains(sent.to())
                    && run.message(sent).versionOf(dispute.entity()) != null) {
                cast.add(sent.from());
            }
        }
        for (TraceEvent event : events) {
            if (cast.size() < MOST_NODES && event instanceof TraceEvent.Note note && copyNote(note) != null) {
                cast.add(String.valueOf(note.host()));
            }
        }
        return cast;
    }

    private void tell(TraceEvent.Note note, CopyNote copy, boolean isOrigin, Set<String> cast) {
        String node = String.valueOf(note.host());
        CopyNote.KeyChange change = copy.changeOf(key);
        if (isOrigin) {
            reached.add(node);
            boolean removed = change != null && change.value() == null;
            String write = removed ? " removed " + key : " wrote " + change;
            add(note, node + (copy.act() == Act.WROTE ? write : " gained authority with " + change));
        } else if (copy.act() == Act.PUBLISHED && published == null && reached.contains(node)) {
            published = copy.version();
            add(note, node + " published it in " + published);
        } else if (copy.act() == Act.APPLIED && cast.contains(node)) {
            boolean caughtUp = published != null
                    && copy.version() != null
                    && !copy.version().isBefore(published);
            if ((caughtUp && reached.add(node)) || change != null) {
                String outcome = change != null ? change.toString() : key + " did not change";
                add(note, node + " applied " + copy.version() + ": " + outcome);
            }
        } else if (copy.act() == Act.GAINED || copy.act() == Act.LOST) {
            add(note, node + " " + note.text());
        } else if (copy.act() == Act.DROPPED && cast.contains(node)) {
            if (reached.remove(node)) {
                forgot.add(node);
            }
            add(note, node + " " + note.text());
        }
    }

    private void tell(SentMessage message) {
        String to = message.sent().to();
        Version version = message.versionOf(dispute.entity());
        if (published == null || version == null || version.isBefore(published) || reached.contains(to)) {
            return;
        }
        int number = messagesTo.merge(to, 1, Integer::sum);
        if (number <= MOST_MESSAGES_PER_NODE) {
            String name =
                    message.name().contains(version.toString()) ? message.name() : version + " in " + message.name();
            boolean skips = number == 1 && !version.equals(published) && !mayHaveGaps;
            String skipped = skips ? ", having never sent it " + published : "";
            add(message.sent(), message.sent().from() + " sent " + name + " to " + to + skipped + ": " + fate(message));
        }
        if (message.fate() != SentMessage.Fate.LOST) {
            // Later messages to this node would add nothing.
            messagesTo.put(to, MOST_MESSAGES_PER_NODE);
        }
    }

    private void tellWhatNeverHappened() {
        if (published == null) {
            lines.add("it was never published");
            return;
        }
        for (String node : dispute.nodes().stream().limit(MOST_NODES / 2).toList()) {
            if (!reached.contains(node) && forgot.contains(node)) {
                lines.add(node + " lost it with its copy, and never got it back");
            } else if (!reached.contains(node)) {
                lines.add(
                        messagesTo.containsKey(node)
                                ? node + " never applied " + published + " or a later version"
                                : "nothing that carried it was sent to " + node);
            }
        }
    }

    private static String fate(SentMessage message) {
        String why = message.why().isEmpty() ? "" : " (" + message.why() + ")";
        return switch (message.fate()) {
            case DELIVERED -> "arrived at " + Times.instant(message.end()) + why;
            case DELAYED -> "held up until " + Times.instant(message.end()) + why;
            case LOST -> "lost at " + Times.instant(message.end()) + why;
            case IN_FLIGHT -> (message.arrival().isPresent() ? "arrived, but not yet read" : "still on its way") + why;
        };
    }

    private @Nullable CopyNote copyNote(TraceEvent event) {
        return event instanceof TraceEvent.Note note
                        && dispute.entity().equals(note.entity())
                        && note.attachment() instanceof CopyNote copy
                ? copy
                : null;
    }

    private void add(TraceEvent event, String text) {
        lines.add(Times.instant(event.time()) + "  " + text);
    }
}
