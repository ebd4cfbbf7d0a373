package dev.replicheck.testkit.internal.probe;

import static dev.replicheck.testkit.internal.probe.EntityWatch.versionOf;

import dev.replicheck.runtime.internal.codec.Bytes;
import dev.replicheck.runtime.internal.probe.CopyProbe;
import dev.replicheck.runtime.internal.probe.CopyView;
import dev.replicheck.runtime.internal.probe.FieldInfo;
import dev.replicheck.runtime.internal.settings.Descriptions;
import dev.replicheck.runtime.internal.wire.Caller;
import dev.replicheck.runtime.internal.wire.RpcEvent;
import dev.replicheck.runtime.internal.wire.Viewers;
import dev.replicheck.runtime.rpc.RpcOutcome;
import dev.replicheck.testkit.check.Invariant;
import dev.replicheck.testkit.check.Version;
import dev.replicheck.testkit.internal.invariant.NeedToKnow;
import dev.replicheck.testkit.internal.invariant.NoIgnoredWrites;
import dev.replicheck.testkit.internal.invariant.NoLeaks;
import dev.replicheck.testkit.internal.ledger.Copy;
import dev.replicheck.testkit.internal.run.Reach;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Hears one copy of the runtime's, and tells the ledger and its entity's checkers. */
final class CopyWatch implements CopyProbe {
    final EntityWatch entity;
    final CopyView view;
    final Copy copy;

    private final ClusterWatch cluster;
    private final NodeWatch node;
    private final Version first;
    private NoLeaks.@Nullable Listeners listeners;

    /** Null when it must be read again. */
    private @Nullable Sight sight;

    CopyWatch(ClusterWatch cluster, NodeWatch node, EntityWatch entity, CopyView view) {
        this.cluster = cluster;
        this.node = node;
        this.entity = entity;
        this.view = view;
        this.first = versionOf(view.version());
        this.copy = entity.subject.newCopy(node.name());
        for (FieldInfo field : fields()) {
            view.contents(field.id()).forEach((key, value) -> copy.stage(new Slot(field.id(), key), value));
        }
        if (first.sequence() > 0) {
            copy.applied(first);
            copy.startListening();
        }
    }

    @Override
    public void wrote(int field, Bytes key, byte @Nullable [] value, boolean silent) {
        if (silent) {
            copy.wroteSilently(new Slot(field, key), value);
        } else {
            copy.wrote(new Slot(field, key), value);
        }
    }

    @Override
    public void viewersChanged(int field, Viewers viewers) {
        sight = null;
    }

    @Override
    public void ownerChanged(@Nullable String owner) {
        sight = null;
        note("owner", entity.subject.name() + " is now owned by " + (owner == null ? "nobody" : owner));
    }

    @Override
    public void ignoredWrite(String what) {
        NoIgnoredWrites.ignored(copy, what);
    }

    @Override
    public void published(dev.replicheck.runtime.internal.wire.EntityVersion published) {
        Version version = versionOf(published);
        if (sight == null) {
            sight = Sight.of(cluster, entity.layout, view);
            entity.sightChanged(version, sight);
        }
        copy.published(version, sight);
    }

    @Override
    public void changed(int field, Bytes key, byte @Nullable [] value) {
        Slot slot = new Slot(field, key);
        if (entity.layout.isLoose(slot)) {
            copy.sampled(slot, value);
        } else {
            copy.stage(slot, value);
        }
    }

    @Override
    public void applied(dev.replicheck.runtime.internal.wire.EntityVersion version) {
        copy.applied(versionOf(version));
        String player = node.player();
        Sight then = player == null || !entity.hasSecrets ? null : entity.sightAt(versionOf(version));
        if (player != null && then != null) {
            then.hiddenVariables(player)
                    .forEach(field ->
                            NeedToKnow.checkHidden(copy, new Slot(field, CopyView.NO_KEY), view.defaultValue(field)));
        }
    }

    @Override
    public void raised(int field, Bytes key, byte @Nullable [] oldValue, byte @Nullable [] newValue) {
        copy.raised(new Slot(field, key), oldValue, newValue);
    }

    @Override
    public void handedOut(int field, Bytes key) {
        if (node.getsMaps() || key.equals(CopyView.NO_KEY)) {
            cluster.loans().lent(this, new Slot(field, key));
        }
    }

    @Override
    public void unstableKey(int field, String keyType, String key) {
        cluster.ledger()
                .world()
                .fail(new AssertionError(
                        "The codec of " + keyType + " gave different bytes for equal keys, such as " + key + " in "
                                + entity.layout.field(field).name() + ". Equal keys must encode to equal bytes"));
    }

    @Override
    public void gained(int line, int epoch) {
        Version opening = new Version(line, epoch, 0);
        boolean isNew = !copy.listens();
        node.finishRestore(entity, opening);
        if (isNew && cluster.isRecording()) {
            String components = String.join("\n", Descriptions.of(view.entity()));
            cluster.note(node.name(), "spawn", entity, "made " + entity.subject.name(), components);
        }
        sight = null;
        copy.gained(opening);
        copy.startListening();
        if (node.isRevoked()) {
            entity.subject.failed(node.name());
        }
        if (!isNew) {
            NoLeaks.Listeners watched = listeners == null ? new NoLeaks.Listeners() : listeners;
            listeners = watched;
            watched.gained(copy, view.listenerCount());
            cluster.agenda().afterThisEvent(() -> watched.hooksRan(view.listenerCount()));
        }
    }

    @Override
    public void lost(Loss cause) {
        copy.lost();
        if (cause == Loss.STOP && node.draining && !view.isPersistent() && !entity.id.isStatic()) {
            String problem = node.name() + " ended its drain without handing over " + entity.subject.name();
            entity.subject.report(Invariant.NO_LOST_WRITES, node.name(), List.of(), problem);
        }
        if (cause == Loss.DESPAWN) {
            entity.subject.end();
        } else if (cause != Loss.HANDOVER) {
            entity.subject.failed(node.name());
        }
    }

    @Override
    public void called(Caller caller, long number, int rpc, int line) {
        node.calledAs(caller);
        cluster.ledger().run().reach().add(Reach.Kind.CALLED, view.rpcName(rpc), 1);
        entity.calls.called(caller, number, view.rpcName(rpc), line);
        noteRpc("called", rpc, caller, number);
    }

    @Override
    public void refusedCall(Caller caller, int rpc) {
        cluster.ledger().run().reach().add(Reach.Kind.REFUSED, view.rpcName(rpc), 1);
        if (cluster.isRecording()) {
            entity.subject.remark(
                    node.name(),
                    "refused " + view.rpcName(rpc) + " on " + entity.subject.name() + " to " + caller.name()
                            + ", who may not call it: see fromAnyClient()");
        }
    }

    @Override
    public void ranCall(Caller caller, long number, int rpc, int line) {
        noteRpc("ran", rpc, caller, number);
        cluster.ledger().run().reach().add(Reach.Kind.RAN, view.rpcName(rpc), 1);
        entity.calls.ran(node.name(), caller, number, view.rpcName(rpc), line);
    }

    @Override
    public void callEnded(Caller caller, long number, RpcOutcome outcome) {
        if (cluster.isRecording()) {
            note("rpc", caller.name() + "'s call " + number + " ended as " + outcome);
        }
        entity.calls.ended(caller, number, outcome);
    }

    @Override
    public void sentEvent(int line, RpcEvent event) {
        noteRpc("sent", event.rpc(), null, event.number());
        cluster.rpcSent();
        String owner = view.owner();
        Viewers viewers = event.viewers();
        Version after = versionOf(view.version());
        ClusterWatch nodes = cluster;
        entity.events.sent(after, event.number(), view.rpcName(event.rpc()), receiver -> {
            NodeWatch holder = nodes.node(receiver.node());
            String player = holder == null ? null : holder.player();
            return player != null && viewers.includes(player, owner);
        });
    }

    @Override
    public void ranEvent(int line, RpcEvent event) {
        noteRpc("ran", event.rpc(), null, event.number());
        entity.events.ran(copy, first, line, event.number(), view.rpcName(event.rpc()));
    }

    @Override
    public void removed() {
        node.removed(this);
        drop("");
    }

    void drop(String why) {
        copy.dropped(why);
        entity.events.forget(copy);
        cluster.entities().copyWent(entity);
    }

    /** The fields that are replicated to this copy. An old client's build may have other maps than the cluster's. */
    List<FieldInfo> fields() {
        List<FieldInfo> all = entity.layout.fields();
        return node.getsMaps()
                ? all
                : all.stream().filter(field -> field.keys() == null).toList();
    }

    /** The last checks, once nothing is in flight. */
    void settled() {
        entity.events.settled(copy, first);
    }

    private void noteRpc(String verb, int rpc, @Nullable Caller caller, long number) {
        if (cluster.isRecording()) {
            String which = caller == null ? "number " + number : caller.name() + "'s call " + number;
            note("rpc", verb + " " + view.rpcName(rpc) + " on " + entity.subject.name() + " (" + which + ")");
        }
    }

    private void note(String kind, String text) {
        cluster.note(node.name(), kind, entity, text, null);
    }
}
