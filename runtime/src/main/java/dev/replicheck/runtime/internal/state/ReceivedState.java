package dev.replicheck.runtime.internal.state;

import dev.replicheck.runtime.Audience;
import dev.replicheck.runtime.codec.MalformedDataException;
import dev.replicheck.runtime.internal.codec.Bytes;
import dev.replicheck.runtime.internal.codec.UntranslatableException;
import dev.replicheck.runtime.internal.probe.CopyProbe;
import dev.replicheck.runtime.internal.wire.CallMessage.Notice;
import dev.replicheck.runtime.internal.wire.Caller;
import dev.replicheck.runtime.internal.wire.Envelope;
import dev.replicheck.runtime.internal.wire.FieldData;
import dev.replicheck.runtime.internal.wire.FieldKind;
import dev.replicheck.runtime.internal.wire.RpcEvent;
import dev.replicheck.runtime.internal.wire.StateMessage.Delta;
import dev.replicheck.runtime.internal.wire.StateMessage.Sample;
import dev.replicheck.runtime.internal.wire.StateMessage.Snapshot;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Applies what arrives at a proxy: first all of the state, then the listeners, then the RPCs. Bytes that do not fit throw
 * {@link MalformedDataException} and change nothing. The caller has checked the versions.
 */
public final class ReceivedState {
    private ReceivedState() {}

    public static void apply(Replica replica, Snapshot snapshot) {
        Envelope envelope = snapshot.envelope();
        boolean newLine = envelope.version().line() != replica.version().line();
        List<FieldData> incoming = new ArrayList<>();
        for (ReplicatedField gone : replica.dialect().follow(snapshot.blueprint(), newLine)) {
            incoming.add(gone.blank());
        }
        incoming.addAll(replica.dialect().inward(snapshot.fields()));
        // A field that a client can be without goes back to its default if it is absent.
        for (ReplicatedField field : replica.fields) {
            if (field.layout().audience() != Audience.EVERYONE && !includes(incoming, field)) {
                incoming.add(new FieldData(field.id, FieldKind.HIDDEN, field.viewers, Bytes.NONE));
            }
        }
        applyState(replica, envelope, true, incoming, newLine);
        if (!newLine) {
            run(replica, snapshot.events());
        }
        replica.lastEvent = Math.max(newLine ? 0 : replica.lastEvent, snapshot.lastEvent());
    }

    public static void apply(Replica replica, Delta delta) {
        Envelope envelope = delta.envelope();
        boolean newLine = envelope.version().line() != replica.version().line();
        applyState(replica, envelope, delta.readdressed(), replica.dialect().inward(delta.fields()), newLine);
        if (newLine) {
            replica.lastEvent = 0;
        }
        if (!delta.events().isEmpty()) {
            run(replica, delta.events());
        }
    }

    public static void apply(Replica replica, Sample sample) {
        if (sample.line() == replica.version().line()
                && sample.dialect() == replica.dialect().tag()
                && sample.field().kind() == FieldKind.SAMPLED) {
            for (FieldData data : replica.dialect().inward(List.of(sample.field()))) {
                replica.field(data.id()).stage(data, sample.tick(), false).run();
            }
            replica.events.drain();
        }
    }

    public static void apply(Replica replica, Notice notice) {
        if (runsHere(replica, notice.toGhosts())) {
            runIfDeclared(replica, notice.rpc(), notice.caller(), notice.tick(), notice.arguments());
        }
    }

    /** Decodes all incoming fields, and only then applies them. */
    private static void applyState(
            Replica replica, Envelope envelope, boolean hasOwner, List<FieldData> incoming, boolean newLine) {
        long tick = envelope.tick();
        Runnable[] steps = new Runnable[incoming.size()];
        for (int i = 0; i < steps.length; i++) {
            FieldData data = incoming.get(i);
            ReplicatedField field = replica.field(data.id());
            steps[i] = field.stage(data.kind() == FieldKind.HIDDEN ? field.blank() : data, tick, newLine);
        }
        for (Runnable step : steps) {
            step.run();
        }
        if (hasOwner) {
            replica.setOwner(envelope.owner());
        }
        replica.setVersion(envelope.version());
        replica.probe().reached(CopyProbe.Stage.APPLIED);
        replica.events.drain();
    }

    private static boolean includes(List<FieldData> incoming, ReplicatedField field) {
        for (FieldData data : incoming) {
            if (data.id() == field.id) {
                return true;
            }
        }
        return false;
    }

    private static void run(Replica replica, List<RpcEvent> events) {
        for (RpcEvent event : events) {
            if (admit(replica, event) && runsHere(replica, event.toGhosts()) && !replica.isGone()) {
                runIfDeclared(replica, event.rpc(), event.caller(), event.tick(), event.arguments());
            }
        }
    }

    private static void runIfDeclared(Replica replica, int id, @Nullable Caller caller, long tick, byte[] arguments) {
        RpcField rpc;
        try {
            rpc = replica.rpc(id);
        } catch (UntranslatableException e) {
            return;
        }
        rpc.runOnProxy(caller, tick, arguments);
    }

    /** Returns whether this proxy has not had the event yet, and counts it as had. */
    private static boolean admit(Replica replica, RpcEvent event) {
        boolean fresh = event.number() > replica.lastEvent;
        replica.lastEvent = Math.max(replica.lastEvent, event.number());
        return fresh;
    }

    private static boolean runsHere(Replica replica, boolean toGhosts) {
        return toGhosts || replica.host.caller().player();
    }
}
