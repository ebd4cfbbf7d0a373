package dev.replicheck.runtime.internal.state;

import static java.util.Objects.requireNonNull;

import dev.replicheck.runtime.NetworkVariable;
import dev.replicheck.runtime.Subscription;
import dev.replicheck.runtime.binding.DataSet;
import dev.replicheck.runtime.binding.TimeContext;
import dev.replicheck.runtime.codec.ByteReader;
import dev.replicheck.runtime.codec.ByteWriter;
import dev.replicheck.runtime.codec.MalformedDataException;
import dev.replicheck.runtime.codec.ValueTooLargeException;
import dev.replicheck.runtime.internal.codec.Bytes;
import dev.replicheck.runtime.internal.codec.ValueType;
import dev.replicheck.runtime.internal.probe.CopyProbe;
import dev.replicheck.runtime.internal.wire.FieldData;
import dev.replicheck.runtime.internal.wire.FieldKind;
import dev.replicheck.runtime.internal.wire.Viewers;
import java.util.Arrays;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** The core of a {@link NetworkVariable} or a {@link DataSet}. */
@SuppressWarnings("unchecked") // The codec is that of the field's own type argument.
public final class VariableField<T> extends ReplicatedField {
    @Nullable
    ValueType<Object> type;

    private final boolean isDataSet;
    private DataSetTraits traits = DataSetTraits.EXACT;
    // The encoded values of the last ticks. It holds only the changes, so an idle variable costs nothing.
    private @Nullable TreeMap<Long, byte[]> history;

    private T value;
    // What a throttle keeps from the proxies.
    private @Nullable T heldBack;
    private byte[] bytes = Bytes.NONE;
    private byte[] sentBytes = Bytes.NONE;
    private long stamp;
    private long sampledStamp;

    public VariableField(T initial, boolean isDataSet) {
        super(ValueType.MAX_BYTES);
        this.isDataSet = isDataSet;
        value = requireNonNull(initial, "A replicated value cannot be null");
    }

    public DataSetTraits traits() {
        return traits;
    }

    public void setTraits(DataSetTraits changed) {
        if (isPrepared()) {
            throw new IllegalStateException("Set the traits of " + name() + " where it is declared");
        }
        traits = changed;
    }

    /** Adds a listener of a variable's old and new value, or of each value that reaches a data set and its time. */
    public Subscription subscribe(BiConsumer<? super T, ?> code) {
        return listen(code);
    }

    public T get() {
        if (mutable) {
            handedOut(null);
        }
        return heldBack != null ? heldBack : value;
    }

    public void set(T next) {
        requireNoNull(next);
        if (mayWrite()) {
            store(next, true);
            wrote(null, next);
        }
    }

    public boolean trySet(T next) {
        requireNoNull(next);
        if (!canWrite()) {
            return false;
        }
        try {
            store(next, true);
        } catch (ValueTooLargeException e) {
            return false;
        }
        wrote(null, next);
        return true;
    }

    public void setDirty() {
        if (mayWrite() && type != null) {
            bytes = type.encode(value);
            resend = true;
            written();
            probe().touched(id, null, CopyProbe.Touch.MARKED_DIRTY);
        }
    }

    public Optional<T> valueAt(long tick) {
        if (history == null && isPrepared()) {
            throw new IllegalStateException(name() + " needs @SyncHistory to be read by tick");
        }
        if (history == null || replica == null) {
            return Optional.empty();
        }
        long now = replica.host.node().tick();
        return tick > now || tick <= now - layout().historyTicks()
                ? Optional.empty()
                : Optional.ofNullable(history.floorEntry(tick)).map(change -> decode(change.getValue()));
    }

    @Override
    public FieldData whole() {
        return holding(bytes, stamp);
    }

    @Override
    FieldData blank() {
        return holding(defaultBytes, 0);
    }

    private FieldData holding(byte[] encoded, long stamped) {
        if (!traits.unreliable()) {
            return new FieldData(id, FieldKind.VARIABLE, viewers, encoded);
        }
        ByteWriter out = new ByteWriter();
        out.writeLong(stamped);
        out.writeRaw(encoded);
        return new FieldData(id, FieldKind.SAMPLED, viewers, out.toByteArray());
    }

    @Override
    public FieldData saved() {
        return new FieldData(id, FieldKind.VARIABLE, viewers, bytes);
    }

    @Override
    public void restore(FieldKind kind, Viewers savedViewers, byte[] body) {
        requireKind(kind, FieldKind.VARIABLE);
        FieldData sent = holding(body, 0);
        super.restore(sent.kind(), savedViewers, sent.body());
    }

    @Override
    public String toString() {
        return String.valueOf(heldBack != null ? heldBack : value);
    }

    @Override
    @Nullable
    FieldData changes() {
        if (!resend && (bytes == sentBytes || Arrays.equals(bytes, sentBytes))) {
            return null;
        }
        seal();
        return whole();
    }

    /** Returns whether an unreliable value has changed since this was last asked. */
    boolean takeSample() {
        boolean fresh = stamp != sampledStamp;
        sampledStamp = stamp;
        if (fresh) {
            // Proxies may now hold this value, so even a return to the one sent reliably must be sent.
            resend = true;
        }
        return fresh;
    }

    /** Writes a value that a throttle has held back, so that it is not lost with this copy. */
    void release() {
        if (heldBack != null) {
            store(heldBack, false);
        }
    }

    /** Notes the present value as that of a tick, and forgets what no tick of the history needs. */
    void recordHistory(long tick) {
        if (history == null) {
            return;
        }
        history.tailMap(tick, true).clear();
        history.put(tick, bytes);
        Long oldestNeeded = history.floorKey(tick - layout().historyTicks());
        if (oldestNeeded != null) {
            history.headMap(oldestNeeded).clear();
        }
    }

    @Override
    Runnable stage(FieldData data, long tick, boolean newLine) {
        ByteReader stamped = traits.unreliable() ? new ByteReader(data.body()) : null;
        requireKind(data.kind(), stamped == null ? FieldKind.VARIABLE : FieldKind.SAMPLED);
        long incomingStamp = stamped == null ? 0 : stamped.readLong();
        byte[] incoming = stamped == null ? data.body() : stamped.readRaw(stamped.remaining());
        byte[] nextBytes = Arrays.equals(incoming, bytes) ? bytes : incoming;
        T next = nextBytes == bytes ? value : decode(incoming);
        return new Runnable() {
            @Override
            public void run() {
                receiveViewers(data);
                if (newLine || incomingStamp >= stamp) {
                    stamp = incomingStamp;
                    receive(nextBytes, next, tick);
                }
            }
        };
    }

    @Override
    void encodeContents() {
        type = traits.applyTo(layout().values(), name());
        bytes = type.encode(value);
        value = traits.quantiser() == null ? value : decode(bytes);
        defaultBytes = bytes;
        history = layout().historyTicks() == 0 ? null : new TreeMap<>();
    }

    @Override
    void seal() {
        sentBytes = bytes;
        sampledStamp = stamp;
        resend = false;
    }

    private void store(T given, boolean throttle) {
        byte[] encoded = type == null ? Bytes.NONE : type.encode(given);
        T next = type == null || traits.quantiser() == null ? given : decode(encoded);
        heldBack = throttle && replica != null && traits.holdsBack(value, next) ? next : null;
        if (heldBack != null) {
            return;
        }
        T previous = value;
        byte[] previousBytes = bytes;
        value = next;
        bytes = encoded;
        handedOut(null);
        if (type == null ? !Objects.deepEquals(previous, next) : !Arrays.equals(previousBytes, encoded)) {
            written();
            raiseUpdate(previous, previousBytes);
        }
    }

    private void written() {
        if (replica != null) {
            stamp += traits.unreliable() ? 1 : 0;
            if (history != null) {
                recordHistory(replica.host.node().tick());
            }
        }
        changed();
    }

    private void receive(byte[] nextBytes, T next, long tick) {
        T previous = value;
        byte[] previousBytes = bytes;
        if (nextBytes != previousBytes) {
            value = next;
            bytes = nextBytes;
            heldBack = null;
            received(null);
            raiseUpdate(previous, previousBytes);
            if (isDataSet && listeners.length > 0) {
                raise(
                        null,
                        next,
                        new TimeContext(tick, requireNonNull(replica).node().now()));
            }
        }
        if (history != null) {
            recordHistory(tick);
        }
    }

    private void raiseUpdate(T previous, byte[] previousBytes) {
        if (!isDataSet && listeners.length > 0) {
            // Game code may have changed the previous value in place.
            raise(null, mutable ? decode(previousBytes) : previous, value);
        }
    }

    private void requireKind(FieldKind given, FieldKind expected) {
        if (given != expected) {
            throw new MalformedDataException(name() + " does not fit data of the kind " + given);
        }
    }

    private T decode(byte[] encoded) {
        return (T) requireNonNull(type).decode(encoded);
    }

    private void requireNoNull(@Nullable T next) {
        if (next == null) {
            throw new NullPointerException("Null cannot be written to " + name());
        }
    }
}
