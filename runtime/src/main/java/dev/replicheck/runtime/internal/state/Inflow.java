package dev.replicheck.runtime.internal.state;

import dev.replicheck.runtime.codec.MalformedDataException;
import dev.replicheck.runtime.internal.probe.CopyProbe;
import dev.replicheck.runtime.internal.wire.CallMessage.Notice;
import dev.replicheck.runtime.internal.wire.Envelope;
import dev.replicheck.runtime.internal.wire.FieldData;
import dev.replicheck.runtime.internal.wire.FieldKind;
import dev.replicheck.runtime.internal.wire.RpcEvent;
import dev.replicheck.runtime.internal.wire.StateMessage.Delta;
import dev.replicheck.runtime.internal.wire.StateMessage.Sample;
import dev.replicheck.runtime.internal.wire.StateMessage.Snapshot;
import java.util.List;

/**
 * Applies what arrives to a proxy: first all of the state, then the listeners, then the RPCs. Bytes that do not fit throw
 * {@link MalformedDataException} and change nothing. The caller has checked the versions.
 */
public final class Inflow {
    private final Replica replica;

    Inflow(Replica replica) {
        this.replica = replica;
    }

    public void apply(Snapshot snapshot) {
        boolean continues = continuesLine(snapshot.envelope());
        apply(snapshot.envelope(), snapshot.fields(), true);
        if (continues) {
            run(snapshot.events());
        }
        replica.events().skipTo(snapshot.lastEvent());
    }

    public void apply(Delta delta) {
        boolean continues = continuesLine(delta.envelope());
        apply(delta.envelope(), delta.fields(), delta.allVariables());
        if (!continues) {
            replica.events().skipTo(0);
        }
        run(delta.events());
    }

    public void apply(Sample sample) {
        if (sample.line() == replica.version().line() && sample.field().kind() == FieldKind.SAMPLED) {
            replica.fields()
                    .slot(sample.field().id())
                    .stage(sample.field(), new Arrival(sample.tick(), false))
                    .run();
            replica.host().events().drain();
        }
    }

    public void apply(Notice notice) {
        if (runsHere(notice.toGhosts())) {
            replica.rpc(notice.rpc()).runOnProxy(notice.caller(), notice.tick(), notice.arguments());
        }
    }

    /** Puts saved fields into a copy that is loading. */
    public void load(List<FieldData> saved) {
        replica.fields().apply(saved, false, new Arrival(0, true));
    }

    private boolean continuesLine(Envelope envelope) {
        return envelope.version().line() == replica.version().line();
    }

    private void apply(Envelope envelope, List<FieldData> fields, boolean allVariables) {
        Arrival arrival = new Arrival(envelope.tick(), !continuesLine(envelope));
        replica.fields().apply(fields, allVariables, arrival);
        replica.setOwner(envelope.owner());
        replica.setVersion(envelope.version());
        replica.probe().reached(CopyProbe.Stage.APPLIED);
        replica.host().events().drain();
    }

    private void run(List<RpcEvent> events) {
        for (RpcEvent event : events) {
            if (replica.events().admit(event) && runsHere(event.toGhosts()) && !replica.isGone()) {

                replica.rpc(event.rpc()).runOnProxy(event.caller(), event.tick(), event.arguments());
            }
        }
    }

    private boolean runsHere(boolean toGhosts) {
        return toGhosts || replica.host().caller().player();
    }
}
