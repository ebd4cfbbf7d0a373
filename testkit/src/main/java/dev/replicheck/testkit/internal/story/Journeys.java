package dev.replicheck.testkit.internal.story;

import dev.replicheck.simnet.internal.trace.Trace;
import dev.replicheck.simnet.internal.trace.TraceEvent;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Every message of a trace, with its fate and what it carried.
 *
 * <p>Where no layer decodes a message, its cargo is inferred: it carries what its sender published or applied just
 * before sending it, or else what its receiver applied on reading it.
 */
public final class Journeys {
    private final List<TraceEvent> events;
    private final Map<Long, Journey> byMessage = new HashMap<>();
    private final Map<Cargo.Item, List<String>> publishedKeys = new HashMap<>();
    private final Map<List<Object>, List<Journey>> alike = new HashMap<>();
    private final List<Cargo.Item> outgoing = new ArrayList<>();
    private @Nullable Journey justRead;
    private boolean sentSinceNote;
    private String turnHost = "";
    private long turnTime;

    /** Reads the events that a trace held when its run failed. What the shutdown added would only mislead. */
    public Journeys(Trace trace, List<TraceEvent> events) {
        this.events = events;
        for (TraceEvent event : events) {
            if (event instanceof TraceEvent.Sent sent) {
                sent(new Journey(sent, trace.describe(sent)));
            } else if (event instanceof TraceEvent.Delayed delayed) {
                of(delayed.message()).delayed(delayed.reason());
            } else if (event instanceof TraceEvent.Lost lost) {
                of(lost.message()).lost(lost.time(), lost.reason());
            } else if (event instanceof TraceEvent.Delivered delivered) {
                beginTurn(delivered.host(), delivered.time());
                justRead = of(delivered.message());
                justRead.delivered(delivered.time());
            } else if (event instanceof TraceEvent.TimerFired timer) {
                beginTurn(timer.host(), timer.time());
            } else if (event instanceof TraceEvent.Note note && note.attachment() instanceof CopyNote copy) {
                noted(note, copy);
            }
        }
    }

    public List<TraceEvent> events() {
        return events;
    }

    /** The journey of a message of the trace. */
    public Journey of(long message) {
        return Objects.requireNonNull(byMessage.get(message), "a message that was never sent");
    }

    private void sent(Journey journey) {
        continueTurn(journey.sent().from(), journey.sent().time());
        byMessage.put(journey.sent().message(), journey);
        if (journey.description().attachment() instanceof Cargo) {
            noteRetries(journey);
        }
        if (!journey.isDecoded()) {
            journey.items().addAll(outgoing);
        }
        journey.items().forEach(item -> journey.addKeys(publishedKeys.getOrDefault(item, List.of())));
        sentSinceNote = true;
    }

    private void noted(TraceEvent.Note note, CopyNote copy) {
        boolean applied = copy.act() == CopyNote.Act.APPLIED;
        if (note.host() == null || note.entity() == null || !(applied || copy.act() == CopyNote.Act.PUBLISHED)) {
            return;
        }
        continueTurn(note.host(), note.time());
        Cargo.Item item = new Cargo.Item(note.entity(), copy.version());
        if (sentSinceNote) {
            outgoing.clear();
            sentSinceNote = false;
        }
        outgoing.add(item);
        if (!applied) {
            publishedKeys.put(item, copy.keys());
        } else if (justRead != null) {
            if (!justRead.isDecoded() && justRead.items().isEmpty()) {
                justRead.items().add(item);
            }
            if (justRead.items().contains(item)) {
                justRead.addKeys(copy.keys());
            }
        }
    }

    private void continueTurn(String host, long time) {
        if (!host.equals(turnHost) || time != turnTime) {
            beginTurn(host, time);
        }
    }

    /** A turn is what one host does in answer to one read or timer. */
    private void beginTurn(String host, long time) {
        turnHost = host;
        turnTime = time;
        justRead = null;
        outgoing.clear();
    }

    /** The runtime's messages are numbered, so equal ones are retries. Only the first and the latest say anything. */
    private void noteRetries(Journey journey) {
        TraceEvent.Sent sent = journey.sent();
        List<Journey> same = alike.computeIfAbsent(
                List.of(sent.from(), sent.to(), ByteBuffer.wrap(sent.bytes())), key -> new ArrayList<>(1));
        if (same.size() > 1) {
            same.remove(1).markAsRetry();
        }
        same.add(journey);
    }
}
