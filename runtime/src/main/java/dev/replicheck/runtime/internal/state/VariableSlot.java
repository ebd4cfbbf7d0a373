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
import dev.replicheck.runtime.internal.probe.FieldInfo;
import dev.replicheck.runtime.internal.wire.FieldData;
import dev.replicheck.runtime.internal.wire.FieldKind;
import dev.replicheck.runtime.internal.wire.NameRule;
import dev.replicheck.runtime.internal.wire.Viewers;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The core of a {@link NetworkVariable} or a {@link DataSet}. */
@SuppressWarnings("unchecked") // The codec is that of the field's own type argument.
public final class VariableSlot<T> extends Slot {
    private static final int MAX_CHOSEN_PLAYERS = 1024;

    /** An event. It has an arrival only on a proxy. */
    public record Change<T>(
            T oldValue, T newValue, @Nullable TimeContext arrival) {}

    private final Listeners<Change<T>> listeners = new Listeners<>();
    private ValueTraits traits = ValueTraits.EXACT;
    private @Nullable ValueType<Object> type;
    private @Nullable History history;
    private Viewers viewers = Viewers.EVERYONE;
    private T value;
    // What a throttle keeps from the proxies.
    private @Nullable T heldBack;
    private byte[] bytes = Bytes.NONE;
    private byte[] defaultBytes = Bytes.NONE;
    private byte[] sentBytes = Bytes.NONE;
    private boolean resend;
    private long stamp;
    private long sampledStamp;

    public VariableSlot(T initial) {
        value = requireNonNull(initial, "A replicated value cannot be null");
    }

    public ValueTraits traits() {
        return traits;
    }

    public void setTraits(ValueTraits changed) {
        if (isPrepared()) {
            throw new IllegalStateException("Set the traits of " + name() + " where it is declared");
        }
        traits = changed;
    }

    public T get() {
        handedOut(null);
        return heldBack != null ? heldBack : value;
    }

    public void set(T next) {
        requireNoNull(next);
        if (mayWrite()) {
            store(next, true);
            probe().wrote(id(), null, next);
            events().drain();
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
        probe().wrote(id(), null, next);
        events().drain();
        return true;
    }

    public void setDirty() {
        if (mayWrite() && type != null) {
            bytes = type.encode(value);
            resend = true;
            written();
            probe().touched(id(), null, CopyProbe.Touch.MARKED_DIRTY);
        }
    }

    public void showTo(Collection<String> players) {
        if (viewers.scope() != Viewers.Scope.CHOSEN) {
            throw new IllegalStateException(
                    isPrepared()
                            ? name() + " needs @VisibleTo(Audience.CHOSEN) to be shown to chosen players"
                            : "An audience cannot be chosen in a constructor: do it in the spawn's initialiser");
        }
        Viewers chosen = Viewers.chosen(players);
        if (chosen.players().size() > MAX_CHOSEN_PLAYERS) {
            throw new ValueTooLargeException(name() + " can be shown to " + MAX_CHOSEN_PLAYERS + " players at most");
        }
        chosen.players().forEach(NameRule::requireValid);
        if (mayWrite() && !chosen.equals(viewers)) {
            viewers = chosen;
            resend = true;
            changed();
        }
        if (canWrite()) {
            probe().showedTo(id(), players);
        }
    }

    public Optional<T> valueAt(long tick) {
        Replica replica = replica();
        if (history == null && isPrepared()) {
            throw new IllegalStateException(name() + " needs @SyncHistory to be read by tick");
        }
        return history == null || replica == null
                ? Optional.empty()
                : history.at(tick, replica.host().node().tick()).map(this::decode);
    }

    public Subscription subscribe(Consumer<Change<T>> code) {
        Replica replica = replica();
        return listeners.add(code, replica != null && replica.isOpen());
    }

    @Override
    public FieldData whole() {
        if (!traits.unreliable()) {
            return new FieldData(id(), FieldKind.VARIABLE, viewers, bytes);
        }
        ByteWriter out = new ByteWriter();
        out.writeLong(stamp);
        out.writeRaw(bytes);
        return new FieldData(id(), FieldKind.SAMPLED, viewers, out.toByteArray());
    }

    @Override
    public String toString() {
        return String.valueOf(heldBack != null ? heldBack : value);
    }

    boolean isUnsent() {
        return resend || !Arrays.equals(bytes, sentBytes);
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

    /** Starts the history of a primary, whose first value has no write. */
    void recordHistory(long tick) {
        if (history != null) {
            history.record(tick, bytes);
        }
    }

    private ValueType<Object> type() {
        return requireNonNull(type);
    }

    /** Returns the step that puts a variable back to its default, on a client that may not see it. */
    Runnable stageHidden(Arrival arrival) {
        return () -> receive(defaultBytes, decode(defaultBytes), arrival);
    }

    @Override
    Runnable stage(FieldData data, Arrival arrival) {
        if (data.kind() != (traits.unreliable() ? FieldKind.SAMPLED : FieldKind.VARIABLE)) {
            throw new MalformedDataException(name() + " does not fit data of the kind " + data.kind());
        }
        ByteReader in = new ByteReader(data.body());
        long incomingStamp = traits.unreliable() ? in.readLong() : 0;
        byte[] incoming = traits.unreliable() ? in.readRaw(in.remaining()) : data.body();
        T decoded = Arrays.equals(incoming, bytes) ? value : decode(incoming);
        return () -> {
            if (viewers.scope() == Viewers.Scope.CHOSEN && data.viewers().scope() == Viewers.Scope.CHOSEN) {
                viewers = data.viewers();
            }
            if (arrival.newLine() || incomingStamp >= stamp) {
                stamp = incomingStamp;
                receive(incoming, decoded, arrival);
            }
        };
    }

    @Override
    void encodeContents() {
        type = traits.applyTo(layout().values(), name());
        bytes = type.encode(value);
        value = traits.quantiser() == null ? value : decode(bytes);
        defaultBytes = bytes;
        history = layout().historyTicks() == 0 ? null : new History(layout().historyTicks());
        viewers = switch (layout().audience()) {
            case EVERYONE -> Viewers.EVERYONE;
            case OWNER -> Viewers.OWNER;
            case WORKERS -> Viewers.WORKERS;
            case CHOSEN -> Viewers.chosen(List.of());
        };
    }

    @Override
    void seal() {
        sentBytes = bytes;
        sampledStamp = stamp;
        resend = false;
    }

    @Override
    int maxBytes() {
        return ValueType.MAX_BYTES;
    }

    @Override
    FieldInfo describe(Object object) {
        return new FieldInfo(
                id(),
                name(),
                layout().field(),
                object,
                null,
                type(),
                defaultBytes,
                traits.unreliable(),
                traits.quantiser() != null,
                traits.threshold());
    }

    @Override
    Listeners<?> listeners() {
        return listeners;
    }

    @Override
    String describeTraits() {
        // Bits rather than text, since JDKs differ in how they print a double.
        Quantiser quantiser = traits.quantiser();
        return traits.unreliable()
                + (quantiser == null
                        ? ""
                        : "/" + Double.doubleToLongBits(quantiser.min()) + "/"
                                + Double.doubleToLongBits(quantiser.max()) + "/" + quantiser.bits());
    }

    private void store(T given, boolean throttle) {
        byte[] encoded = type == null ? Bytes.NONE : type.encode(given);
        T next = type == null || traits.quantiser() == null ? given : decode(encoded);
        heldBack = throttle && replica() != null && traits.holdsBack(value, next) ? next : null;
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
            raise(previous, previousBytes, null);
        }
    }

    private void written() {
        Replica replica = replica();
        if (replica != null) {
            stamp += traits.unreliable() ? 1 : 0;
            if (history != null) {
                history.record(replica.host().node().tick(), bytes);
            }
        }
        changed();
    }

    private void receive(byte[] incoming, T decoded, Arrival arrival) {
        T previous = value;
        byte[] previousBytes = bytes;
        boolean differs = !Arrays.equals(incoming, bytes);
        if (differs) {
            value = decoded;
            bytes = incoming;
            heldBack = null;
            probe().touched(id(), null, CopyProbe.Touch.RECEIVED);
            raise(previous, previousBytes, arrival);
        }
        recordHistory(arrival.tick());
    }

    private void raise(T previous, byte[] previousBytes, @Nullable Arrival arrival) {
        raise(listeners, null, () -> {
            Replica replica = replica();
            return new Change<>(
                    type != null && type.mutable() ? decode(previousBytes) : previous,
                    value,
                    arrival == null || replica == null
                            ? null
                            : new TimeContext(
                                    arrival.tick(), replica.host().node().now()));
        });
    }

    private T decode(byte[] encoded) {
        return (T) type().decode(encoded);
    }

    private void requireNoNull(@Nullable T next) {
        if (next == null) {
            throw new NullPointerException("Null cannot be written to " + name());
        }
    }
}
