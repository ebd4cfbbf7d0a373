package dev.replicheck.simnet.internal.trace;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.LongSupplier;
import java.util.zip.CRC32;
import org.jspecify.annotations.Nullable;

/** A run's rolling hash and, when recording, its stream of events. Recording changes neither the run nor the hash. */
public final class Trace {
    public static final String REMARK = "remark";

    private static final long SPREAD = 0x9e3779b97f4a7c15L;

    private final boolean recording;
    private final LongSupplier clock;
    private final List<Function<TraceEvent.Sent, @Nullable Description>> describers = new ArrayList<>();
    private Consumer<TraceEvent> listeners = event -> {};
    private long hash;
    private @Nullable CRC32 payloads;
    private long lastFault;
    private long lastMessage;

    public Trace(boolean recording, LongSupplier clock) {
        this.recording = recording;
        this.clock = clock;
    }

    /** Whether events are wanted. Ask before building one. */
    public boolean isRecording() {
        return recording;
    }

    /** Covers the time and host of hosts' events, the endpoints and length of every message, and what was mixed in. */
    public long hash() {
        return payloads == null ? hash : hash + payloads.getValue() * SPREAD;
    }

    /** Makes the hash depend on a value. */
    public void mix(long value) {
        hash = ((hash << 23 | hash >>> 41) + value + 1) * SPREAD;
    }

    /** Makes the hash depend on a text. */
    public void mix(String text) {
        mix(text.hashCode());
    }

    /** Makes the hash cover the bytes of messages from now on. */
    public void hashPayloads() {
        if (payloads == null) {
            payloads = new CRC32();
        }
    }

    /** Whether {@link #hashPayloads()} was called. */
    public boolean hashesPayloads() {
        return payloads != null;
    }

    /** Makes the hash depend on the way that some bytes take, on their number and, if that was asked for, on them. */
    public void mix(long way, byte[] bytes, int start, int length) {
        mix(way + length);
        if (payloads != null) {
            payloads.update(bytes, start, length);
        }
    }

    /** Adds a listener to the events from now on. The trace keeps none itself, since a run can have millions. */
    public void listen(Consumer<TraceEvent> listener) {
        listeners = listeners.andThen(listener);
    }

    /** Hands an event to the listeners, if recording. */
    public void add(TraceEvent event) {
        if (recording) {
            listeners.accept(event);
        }
    }

    /** Adds a note at the current time, if recording. Notes are not hashed. */
    public void note(
            @Nullable String host,
            String kind,
            @Nullable String entity,
            @Nullable String key,
            String text,
            @Nullable Object attachment) {
        if (recording) {
            listeners.accept(new TraceEvent.Note(clock.getAsLong(), host, kind, entity, key, text, attachment));
        }
    }

    /** Notes something that is allowed but easily missed, which a failure's report then mentions. */
    public void remark(String host, @Nullable String entity, String text) {
        note(host, REMARK, entity, null, text, null);
    }

    /** Opens a band and returns its id, which is never 0. Hosts and links do this for their own faults. */
    public long faultStarted(String kind, List<String> hosts, String text) {
        mix(kind);
        add(new TraceEvent.FaultStarted(clock.getAsLong(), ++lastFault, kind, List.copyOf(hosts), text));
        return lastFault;
    }

    /** Closes a band. Does nothing for 0. */
    public void faultEnded(long fault) {
        if (fault != 0) {
            mix(fault);
            add(new TraceEvent.FaultEnded(clock.getAsLong(), fault));
        }
    }

    /** Adds a way to describe messages from their bytes, asked only when recording. It returns null for foreign ones. */
    public void addDescriber(Function<TraceEvent.Sent, @Nullable Description> describer) {
        describers.add(describer);
    }

    /** A rule's description, or else the first describer's, or else the length. */
    public Description describe(TraceEvent.Sent sent) {
        Description description = sent.description();
        for (int i = 0; description == null && i < describers.size(); i++) {
            description = describers.get(i).apply(sent);
        }
        return description != null
                ? description
                : new Description(sent.bytes().length + (sent.bytes().length == 1 ? " byte" : " bytes"), "", null);
    }

    /** Takes the next message id. Ids count from 1. */
    public long newMessage() {
        return ++lastMessage;
    }
}
