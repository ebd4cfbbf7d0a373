package dev.replicheck.testkit.internal.watch;

import static dev.replicheck.testkit.check.Invariant.NEED_TO_KNOW;
import static dev.replicheck.testkit.check.Invariant.NO_IGNORED_WRITES;
import static dev.replicheck.testkit.check.Invariant.RPC_DELIVERY;
import static java.util.Objects.requireNonNull;

import dev.replicheck.runtime.Audience;
import dev.replicheck.runtime.AudienceComponent;
import dev.replicheck.runtime.PendingSave;
import dev.replicheck.runtime.TransformComponent;
import dev.replicheck.runtime.entity.EntityId;
import dev.replicheck.runtime.entity.EntityRef;
import dev.replicheck.runtime.internal.codec.ValueType;
import dev.replicheck.runtime.internal.probe.CopyProbe;
import dev.replicheck.runtime.internal.probe.CopyView;
import dev.replicheck.runtime.internal.probe.DeclaredDurableRpc;
import dev.replicheck.runtime.internal.probe.DeclaredField;
import dev.replicheck.runtime.internal.probe.DeclaredRpc;
import dev.replicheck.runtime.internal.settings.PlainSettings;
import dev.replicheck.runtime.internal.wire.Caller;
import dev.replicheck.runtime.math.Vec3;
import dev.replicheck.runtime.rpc.RpcCall;
import dev.replicheck.runtime.rpc.RpcContext;
import dev.replicheck.testkit.check.Invariant;
import dev.replicheck.testkit.check.Version;
import dev.replicheck.testkit.internal.call.CallEnding;
import dev.replicheck.testkit.internal.call.Invocation;
import dev.replicheck.testkit.internal.invariant.Change;
import dev.replicheck.testkit.internal.invariant.Copy;
import dev.replicheck.testkit.internal.invariant.StateField;
import dev.replicheck.testkit.internal.invariant.StateTable;
import dev.replicheck.testkit.internal.plan.Times;
import dev.replicheck.testkit.internal.schema.BuildFields;
import dev.replicheck.testkit.internal.schema.WatchedField;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The probe of one copy. It has the copy read when there is reason to, and tells the entity's checkers. */
final class CopyWatch implements CopyProbe {
    final EntityWatch entity;
    final NodeWatch node;
    final CopyView view;
    final BuildFields fields;
    final Copy copy;
    final CallsFromAuthority.Receiver receiver;
    final HookOrder hooks;
    private final CopyReader reader;

    private final @Nullable TransformComponent transform;
    private final @Nullable AudienceComponent audience;
    private final boolean ticks;

    /** On an authority, null when it must be worked out again. On a client, the last that it was checked against. */
    private @Nullable FieldAudiences fieldAudiences;

    /** Whether this authority's worker has known of a session of the present owner. */
    boolean hasSeenOwner;

    boolean isUnloading;
    private boolean isPatrolled;

    CopyWatch(EntityWatch entity, NodeWatch node, CopyView view, List<DeclaredField> declared) {
        this.entity = entity;
        this.node = node;
        this.view = view;
        fields = entity.fieldsOf(requireNonNull(node.game), view, declared);
        reader = new CopyReader(entity, node, view, fields, declared);
        copy = reader.copy;
        if (node.player != null) {
            copy.shutOutWhile(() -> !entity.cluster.operator.takesPart(node.name));
        }
        hooks = new HookOrder(this);
        ticks = node.isWorker() && hooks.ticks();
        receiver = entity.callsOut.new Receiver(this);
        transform = view.entity().find(TransformComponent.class).orElse(null);
        audience = view.entity().find(AudienceComponent.class).orElse(null);
        if (view.version().sequence() > 0) {
            applied();
            copy.startListening();
        }
    }

    @Nullable
    String owner() {
        return reader.owner();
    }

    @Nullable
    Vec3 position() {
        return transform == null ? null : transform.position();
    }

    Version version() {
        return EntityWatch.versionOf(view.version());
    }

    @Override
    public void reached(Stage stage) {
        switch (stage) {
            case GAINED -> gained();
            case PUBLISHED -> published();
            case APPLIED -> applied();
            case ORPHANED -> entity.cluster.sessions.checkIsOrphan(this);
            case LOST -> {
                entity.records.lost(this);
                entity.callsIn.shipping(this);
                copy.lost();
                hooks.roleChanged(false);
            }
            case SAVING_FOR_CALLS -> entity.records.saveIsDue();
            case DESPAWN_PUT_OFF -> entity.cluster.durableCalls.despawnPutOff(this);
            case DESPAWNING -> {
                if (copy.isAuthority()) {
                    entity.cluster.durableCalls.despawning(this);
                    entity.checked.end();
                }
            }
            case RELINQUISHING -> {
                entity.records.keep(node);
                entity.checked.end();
            }
            case UNLOADING -> {
                isUnloading = true;
                entity.records.saveIsDue();
            }
            case UNLOADED -> {
                entity.cluster.keys.unloaded(this);
                entity.records.keep(node);
                entity.checked.unload();
            }
            case REMOVED -> {
                hooks.removed();
                node.copies.remove(entity.id, this);
                drop("");
            }
        }
    }

    @Override
    public void touched(int id, @Nullable Object key, Touch touch) {
        WatchedField field = fields.withId(id);
        if (field == null || copy.isGone() || (key != null && !node.getsMaps)) {
            return;
        }
        if (touch == Touch.RECEIVED) {
            reader.received(field, key);
        } else if (touch == Touch.HANDED_OUT) {
            reader.handedOut(field, key);
        } else {
            written(field, key, false);
        }
    }

    @Override
    public void wrote(int id, @Nullable Object key, @Nullable Object value) {
        WatchedField field = requireNonNull(fields.withId(id));
        written(field, key, true).checkHolds(key, value);
    }

    @Override
    public void showedTo(int id, Collection<String> players) {
        WatchedField field = requireNonNull(requireNonNull(fields.withId(id)).chosen);
        written(field, null, false).checkHolds(null, WatchedField.players(players));
    }

    @Override
    public void placed(String worker) {
        entity.placement.placed(this, worker);
    }

    @Override
    public void ignoredWrite(String what) {
        Copy authority = entity.checked.authority();
        String why = authority == null
                ? "no node had authority"
                : authority == copy ? "its lease had lapsed or it was stopping" : authority.node() + " had authority";
        entity.blame(
                NO_IGNORED_WRITES,
                node.name,
                "ignored a write to " + what + " in " + entity.name() + ", since " + why
                        + ". If the test means to do that, call sim.ignore(Invariant." + NO_IGNORED_WRITES + ")");
    }

    @Override
    public void run(int chunk, Hook hook, @Nullable Object argument, HookCode code) {
        hooks.running(chunk, hook);
        if (hook == Hook.SPAWN && hooks.isFirstBehaviour(chunk)) {
            reader.expectReplay();
        }
        code.run(hook, argument);
        if (hook == Hook.LOST_AUTHORITY) {
            entity.callsIn.shipping(this);
        }
    }

    @Override
    public RpcCall call(DeclaredRpc rpc, Object[] arguments, @Nullable List<String> chosen, Supplier<RpcCall> send) {
        // A worker can still call through a ghost that it has dropped.
        boolean isInert = copy.isGone() && !(node.isWorker() && rpc.toAuthority());
        Invocation invocation = isInert ? null : Invocation.of(fields, rpc, arguments);
        if (invocation == null) {
            return send.get();
        }
        node.noteActivity();
        note("called", rpc);
        if (!rpc.reliable()) {
            entity.cluster.unreliableCalls.sending(this, invocation, chosen);
        }
        if (rpc.toAuthority()) {
            BuildFields leader = entity.leaderIn(view.version().epoch());
            return entity.callsIn.make(
                    this, (leader == null || leader == fields) ? invocation : invocation.narrowedTo(leader), send);
        }
        boolean isDue = view.canWrite()
                && (chosen != null ? !chosen.isEmpty() : rpc.clients() == Audience.EVERYONE || owner() != null);
        RpcCall call = send.get();
        entity.callsOut.made(this, invocation, chosen, isDue, call.outcome().orElse(null));
        return call;
    }

    @Override
    public Object handle(
            DeclaredRpc rpc, Object[] arguments, @Nullable Caller caller, RpcContext context, Handler handler) {
        Invocation invocation = requireNonNull(Invocation.of(fields, rpc, arguments));
        String name = caller == null ? "" : caller.name();
        note(
                caller == null || !rpc.toAuthority() || !entity.checked.isRecording()
                        ? "ran"
                        : "ran " + name + "'s call of",
                rpc);
        if (!context.caller().equals(name)
                || !context.player().orElse("").equals(caller != null && caller.player() ? name : "")
                || context.isRelayed() != (rpc.toAuthority() && !copy.isAuthority())) {
            entity.blame(RPC_DELIVERY, node.name, "ran " + name + "'s call of " + invocation + " with a wrong context");
        }
        entity.cluster.unreliableCalls.ran(this, invocation);
        if (!rpc.toAuthority() || !copy.isAuthority()) {
            receiver.ran(invocation);
            return handler.run(arguments, context);
        }
        EntityRef<?> sender = context.sender().orElse(null);
        Consumer<CallEnding> ended = sender != null
                ? entity.cluster.durableCalls.running(this, sender.id(), invocation)
                : entity.callsIn.running(this, requireNonNull(caller), invocation);
        Object result;
        try {
            result = handler.run(arguments, context);
        } catch (Throwable e) {
            ended.accept(CallEnding.threw(e));
            throw e;
        }
        ended.accept(CallEnding.returned(rpc.answer(), result));
        if (rpc.answer() == null && (Boolean) result && view.canWrite() && !copy.isGone()) {
            entity.callsOut.sent(this, invocation, null);
        }
        return result;
    }

    @Override
    public void sending(DeclaredDurableRpc rpc, EntityId target, Object argument) {
        node.noteActivity();
        entity.cluster.durableCalls.sending(
                this, rpc, target, requireNonNull(WatchedField.freeze(rpc.argument(), argument)));
    }

    @Override
    public void hearing(
            DeclaredDurableRpc rpc,
            EntityId target,
            Object argument,
            @Nullable ValueType<Object> answer,
            RpcCall call) {
        entity.cluster.durableCalls.hearing(
                this,
                target,
                requireNonNull(WatchedField.freeze(rpc.argument(), argument)),
                CallEnding.told(answer, call));
    }

    @Override
    public void promised(PendingSave save) {
        entity.records.promised(node, save);
    }

    void drop(String why) {
        copy.dropped(why);
        entity.callsOut.forget(this);
        entity.cluster.copyWent(entity);
    }

    private CopyReader.Part written(WatchedField field, @Nullable Object key, boolean raisesEvent) {
        CopyReader.Part part = reader.part(field);
        if (part.written(key, raisesEvent)) {
            entity.records.wrote(field);
            patrol();
            fieldAudiences = field.values == null ? null : fieldAudiences;
            if (field == entity.owner) {
                hasSeenOwner = false;
                entity.ownerChangedAt = entity.checks.world.now();
            }
        }
        return part;
    }

    private void gained() {
        Version opening = version();
        boolean isNew = copy.version() == null;
        if (isNew && entity.checked.isRecording()) {
            String settings = view.entity().components().stream()
                    .map(PlainSettings::describe)
                    .collect(Collectors.joining("\n"));
            entity.checks
                    .world
                    .trace()
                    .note(node.name, "spawn", entity.name(), null, "made " + entity.name(), settings);
        }
        fieldAudiences = null;
        hasSeenOwner = false;
        receiver.close();
        entity.ledBy(fields, opening.epoch());
        entity.cluster.keys.gained(this);
        copy.gained(opening);
        checkNoComponentIsDropped(isNew);
        copy.startListening();
        if (isNew) {
            entity.line = Math.max(entity.line, opening.line());
            entity.records.lineBegan(this, opening);
            entity.cluster.durableCalls.lineBegan(this);
            if (!entity.id.isKeyed() && !entity.cluster.directory.isRestoring(entity.id, opening)) {
                entity.cluster.sessions.spawned(this);
            }
        } else {
            entity.callsIn.handedOver(this);
        }
        if (node.isRevoked) {
            entity.checked.failed(node.name);
        }
        hooks.roleChanged(!isNew);
        reader.gained();
        entity.placement.seenOn(this);
        patrol();
    }

    /**
     * Looks once a second for as long as a tick or a save is to be expected of this authority. Only a second that ends with
     * it at work counts against it.
     */
    private void patrol() {
        if (!isPatrolled && copy.isAuthority() && (entity.records.isUnsaved(this) || ticks)) {
            isPatrolled = true;
            entity.checks.after(Times.SECOND, () -> {
                isPatrolled = false;
                boolean isAtWork = copy.isAuthority() && view.canWrite() && !node.isPaused();
                hooks.secondPassed(isAtWork
                        && !(node.isLeaving && !node.isDraining)
                        && !entity.cluster.durableCalls.mayBeDespawning(entity.id));
                entity.records.secondPassed(this, isAtWork);
                patrol();
            });
        }
    }

    /** A field may be only carried if the build does not know its component, under any name. */
    private void checkNoComponentIsDropped(boolean isRestored) {
        for (StateField field :
                copy.fields().subList(fields.all.size(), copy.fields().size())) {
            Class<?> missing = fields.missingHolderOf((WatchedField) field);
            // A level decides afresh which components its entities have.
            if (missing != null && !entity.id.isStatic()) {
                entity.blame(
                        isRestored ? Invariant.DURABLE_RECORDS : Invariant.NO_LOST_WRITES,
                        node.name,
                        (isRestored ? "restored " : "took over ") + entity.name() + " without its "
                                + missing.getSimpleName() + ", so that "
                                + ((WatchedField) field).lineage.names().current() + " is absent");
            }
        }
    }

    private void published() {
        Version version = version();
        ClusterWatch cluster = entity.cluster;
        if (fieldAudiences == null || audience != null || cluster.holding.isLimited()) {
            if (fieldAudiences == null) {
                fieldAudiences = FieldAudiences.of(entity, copy);
                entity.hasAudience |= audience != null;
                cluster.holding.published(entity, fieldAudiences.owner());
            }
            entity.published(
                    version,
                    fieldAudiences,
                    EntityAudience.of(audience),
                    cluster.holding.isLimited() ? position() : null);
        }
        hasSeenOwner |=
                fieldAudiences.owner() != null && view.canWrite() && node.players.containsKey(fieldAudiences.owner());
        node.noteActivity();
        copy.published(version, fieldAudiences);
        entity.placement.seenOn(this);
        entity.callsOut.published(this, version);
    }

    private void applied() {
        Version version = version();
        receiver.open(copy.version(), version);
        reader.applied(version);
        if (!entity.hasHadOneBuild) {
            checkUnsetFieldsHaveDefaults(version);
        }
        if (fields.hasSecrets && node.player != null) {
            checkSecretsAreForgotten(node.player, version);
        }
    }

    /** I1: a field that no authority of this line has declared has its default, and not what it was on an earlier line. */
    private void checkUnsetFieldsHaveDefaults(Version version) {
        for (WatchedField field : fields.all) {
            if (field.values != null && copy.isUnset(field)) {
                String problem = " applied " + entity.name() + " " + version + ", which has no " + field.name;
                requireDefaults(Invariant.PUBLISHED_STATES, List.of(field), problem, "should have its default,");
            }
        }
    }

    /** I9: outside a field's audience a client holds its default, and not what it was once shown. */
    private void checkSecretsAreForgotten(String player, Version version) {
        EntityWatch.Placing then = entity.placingAt(version);
        // What arrives while the audiences stay as they are is judged on the wire.
        if (then == null || then.fields().equals(fieldAudiences)) {
            return;
        }
        fieldAudiences = then.fields();
        List<WatchedField> hidden = new ArrayList<>(fields.all);
        hidden.removeIf(
                field -> field.audience == Audience.EVERYONE || then.fields().shows(player, field));
        requireDefaults(NEED_TO_KNOW, hidden, " is not in the audience of a field of " + entity.name(), "should be");
    }

    private void requireDefaults(Invariant invariant, List<WatchedField> unset, String problem, String link) {
        StateTable due = new StateTable();
        for (WatchedField field : unset) {
            if (field.values != null && (field.keys == null || node.getsMaps)) {
                field.readInto(due, field.initial);
            }
        }
        List<Change> differences = Change.between(copy.contents, due, it -> unset.contains(it.field()));
        entity.checked.reportAny(invariant, node.name, differences, node.name + problem, link);
    }

    private void note(String verb, DeclaredRpc rpc) {
        if (entity.checked.isRecording()) {
            entity.note(node.name, "rpc", verb + " " + rpc.name() + " on " + entity.name());
        }
    }
}
