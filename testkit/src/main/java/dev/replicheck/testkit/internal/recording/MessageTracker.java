package dev.replicheck.testkit.internal.recording;

import static java.util.Objects.requireNonNull;

import dev.replicheck.simnet.internal.trace.Trace;
import dev.replicheck.simnet.internal.trace.TraceEvent;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;

/**
 * Reads a trace in order, and works out each message's fate and what it carried.
 *
 * <p>Where no layer decodes a message, its content is inferred: it carries what its sender published or applied just
 * before sending it, or else what its receiver applied on reading it.
 */
final class MessageTracker {
    private record Payload(String from, String to, int length, long checksum) {}

    private static final int MOST_PAYLOADS = 4_096;
    private static final int MOST_PUBLISHED_KEYS = 20_000;

    private final Trace trace;
    private final Map<Long, SentMessage> byId = new HashMap<>();
    private final Map<MessageContent.Item, List<String>> publishedKeys = new LinkedHashMap<>();
    private final Map<Payload, Long> latestRetries = new LinkedHashMap<>(16, 0.75f, true);
    private final List<MessageContent.Item> outgoing = new ArrayList<>();
    private final HostStalls stalls = new HostStalls();
    private long publishedKeyCount;
    private @Nullable SentMessage justRead;
    private boolean sentSinceNote;
    private String turnHost = "";
    private long turnTime;

    MessageTracker(Trace trace) {
        this.trace = trace;
    }

    /** Takes the next event, and returns what is left to keep of it: nothing of a timer or of a message's fate. */
    @Nullable
    TraceEvent read(TraceEvent event) {
        if (event instanceof TraceEvent.Sent sent) {
            return sent(sent).sent();
        } else if (event instanceof TraceEvent.Delayed delayed) {
            ifKept(delayed.message(), message -> message.delayed(delayed.reason()));
        } else if (event instanceof TraceEvent.Arrived arrived) {
            ifKept(arrived.message(), message -> message.arrived(arrived.time()));
        } else if (event instanceof TraceEvent.Reframed reframed) {
            ifKept(reframed.message(), message -> message.reframed(reframed.offset()));
        } else if (event instanceof TraceEvent.Lost lost) {
            ifKept(lost.message(), message -> {
                stalls.explainWait(message, lost.time());
                message.lost(lost.time(), lost.reason());
            });
        } else if (event instanceof TraceEvent.Delivered delivered) {
            beginTurn(delivered.host(), delivered.time());
            justRead = byId.get(delivered.message());
            if (justRead != null) {
                stalls.explainWait(justRead, delivered.time());
                justRead.delivered(delivered.time());
            }
        } else if (event instanceof TraceEvent.TimerFired timer) {
            beginTurn(timer.host(), timer.time());
        } else {
            stalls.read(event);
            if (event instanceof TraceEvent.Note note && note.attachment() instanceof CopyNote copy) {
                noted(note, copy);
            }
            return event;
        }
        return null;
    }

    SentMessage of(TraceEvent.Sent sent) {
        return requireNonNull(byId.get(sent.message()));
    }

    /** Every message that was kept, as of the end of the run. */
    Map<Long, SentMessage> finish(long time) {
        byId.values().forEach(message -> stalls.explainWait(message, time));
        return byId;
    }

    void forget(TraceEvent.Sent sent) {
        byId.remove(sent.message());
    }

    private void ifKept(long id, Consumer<SentMessage> action) {
        SentMessage message = byId.get(id);
        if (message != null) {
            action.accept(message);
        }
    }

    private SentMessage sent(TraceEvent.Sent sent) {
        continueTurn(sent.from(), sent.time());
        SentMessage message = new SentMessage(sent, trace.describe(sent));
        byId.put(sent.message(), message);
        if (message.isDecoded()) {
            noteRetries(sent);
        } else {
            message.carries(List.copyOf(outgoing));
        }
        message.items().forEach(item -> message.addKeys(publishedKeys.getOrDefault(item, List.of())));
        sentSinceNote = true;
        return message;
    }

    private void noted(TraceEvent.Note note, CopyNote copy) {
        boolean applied = copy.act() == CopyNote.Act.APPLIED;
        if (note.host() == null || note.entity() == null || !(applied || copy.act() == CopyNote.Act.PUBLISHED)) {
            return;
        }
        continueTurn(note.host(), note.time());
        MessageContent.Item item = new MessageContent.Item(note.entity(), copy.version());
        if (sentSinceNote) {
            outgoing.clear();
            sentSinceNote = false;
        }
        outgoing.add(item);
        if (!applied) {
            published(item, copy.keys());
        } else if (justRead != null) {
            if (!justRead.isDecoded() && justRead.items().isEmpty()) {
                justRead.carries(List.of(item));
            }
            if (justRead.items().contains(item)) {
                justRead.addKeys(copy.keys());
            }
        }
    }

    private void published(MessageContent.Item item, List<String> keys) {
        if (!keys.isEmpty() && publishedKeys.putIfAbsent(item, keys) == null) {
            publishedKeyCount += keys.size();
        }
        Iterator<List<String>> oldest = publishedKeys.values().iterator();
        while (publishedKeyCount > MOST_PUBLISHED_KEYS) {
            publishedKeyCount -= oldest.next().size();
            oldest.remove();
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
    private void noteRetries(TraceEvent.Sent sent) {
        CRC32C checksum = new CRC32C();
        checksum.update(sent.bytes());
        Payload payload = new Payload(sent.from(), sent.to(), sent.bytes().length, checksum.getValue());
        // No message has the id 0, which stands for the first sending.
        SentMessage previous = byId.get(latestRetries.getOrDefault(payload, 0L));
        if (previous != null) {
            previous.markAsRetry();
        }
        latestRetries.merge(payload, 0L, (earlier, unused) -> sent.message());
        if (latestRetries.size() > MOST_PAYLOADS) {
            latestRetries.remove(latestRetries.keySet().iterator().next());
        }
    }
}
