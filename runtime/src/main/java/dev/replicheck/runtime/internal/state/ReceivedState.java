package dev.replicheck.runtime.internal.state;

import dev.replicheck.runtime.Audience;
import dev.replicheck.runtime.codec.MalformedDataException;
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
    private final Replica replica;
    // The fields that a client can be without.
    private final List<ReplicatedField<?>> restricted = new ArrayList<>(0);

    ReceivedState(Replica replica) {
        this.replica = replica;
        for (ReplicatedField<?> field : replica.allFields()) {
            if (field.layout().audience() != Audience.EVERYONE) {
                restricted.add(field);
            }
        }
    }

    public void apply(Snapshot snapshot) {
        List<FieldData> incoming = new ArrayList<>(0);
        replica.dialect()
                .follow(
                        snapshot.blueprint(),
                        snapshot.envelope().version().line()
                                != replica.version().line())
                .forEach(gone -> incoming.add(gone.blank()));
        incoming.addAll(replica.dialect().inward(snapshot.fields()));
        if (applyState(snapshot.envelope(), snapshot.envelope().owner(), incoming, true)) {
            run(snapshot.events());
            replica.setLastEvent(Math.max(replica.lastEvent(), snapshot.lastEvent()));
        } else {
            replica.setLastEvent(snapshot.lastEvent());
        }
    }

    public void apply(Delta delta) {
        if (!applyState(
                delta.envelope(),
                delta.readdressed() ? delta.envelope().owner() : replica.owner(),
                replica.dialect().inward(delta.fields()),
                false)) {
            replica.setLastEvent(0);
        }
        run(delta.events());
    }

    public void apply(Sample sample) {
        if (sample.line() == replica.version().line()
                && sample.dialect() == replica.dialect().tag()
                && sample.field().kind() == FieldKind.SAMPLED) {
            for (FieldData data : replica.dialect().inward(List.of(sample.field()))) {
                replica.field(data.id()).stage(data, sample.tick(), false).run();
            }
            replica.host().events().drain();
        }
    }

    public void apply(Notice notice) {
        if (runsHere(notice.toGhosts())) {
            runIfDeclared(notice.rpc(), notice.caller(), notice.tick(), notice.arguments());
        }
    }

    /**
     * Decodes all incoming fields, and only then applies them. Returns whether the state continues this copy's line.
     *
     * @param whole whether a field that is absent goes back to its default
     */
    private boolean applyState(Envelope envelope, @Nullable String nextOwner, List<FieldData> incoming, boolean whole) {
        boolean newLine = envelope.version().line() != replica.version().line();
        List<Runnable> steps = new ArrayList<>(incoming.size());
        for (FieldData data : incoming) {
            ReplicatedField<?> field = replica.field(data.id());
            steps.add(
                    data.kind() == FieldKind.HIDDEN
                            ? field.stageHidden(envelope.tick())
                            : field.stage(data, envelope.tick(), newLine));
        }
        if (whole && !restricted.isEmpty()) {
            List<ReplicatedField<?>> absent = new ArrayList<>(restricted);
            incoming.forEach(data -> absent.remove(replica.field(data.id())));
            absent.forEach(field -> steps.add(field.stageHidden(envelope.tick())));
        }
        for (Runnable step : steps) {
            step.run();
        }
        replica.setOwner(nextOwner);
        replica.setVersion(envelope.version());
        replica.probe().reached(CopyProbe.Stage.APPLIED);
        replica.host().events().drain();
        return !newLine;
    }

    private void run(List<RpcEvent> events) {
        for (RpcEvent event : events) {
            if (admit(event) && runsHere(event.toGhosts()) && !replica.isGone()) {
                runIfDeclared(event.rpc(), event.caller(), event.tick(), event.arguments());
            }
        }
    }

    private void runIfDeclared(int id, @Nullable Caller caller, long tick, byte[] arguments) {
        RpcField rpc;
        try {
            rpc = replica.rpc(id);
        } catch (UntranslatableException e) {
            return;
        }
        rpc.runOnProxy(caller, tick, arguments);
    }

    /** Returns whether this proxy has not had the event yet, and counts it as had. */
    private boolean admit(RpcEvent event) {
        boolean fresh = event.number() > replica.lastEvent();
        replica.setLastEvent(Math.max(replica.lastEvent(), event.number()));
        return fresh;
    }

    private boolean runsHere(boolean toGhosts) {
        return toGhosts || replica.host().caller().player();
    }
}
