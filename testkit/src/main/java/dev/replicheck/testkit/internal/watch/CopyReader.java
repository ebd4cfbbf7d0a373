package dev.replicheck.testkit.internal.watch;

import static dev.replicheck.testkit.check.Invariant.EVENT_REPLAY;
import static dev.replicheck.testkit.check.Invariant.NO_LOST_WRITES;
import static java.util.Objects.requireNonNull;

import dev.replicheck.runtime.MapChange;
import dev.replicheck.runtime.NetworkMap;
import dev.replicheck.runtime.NetworkVariable;
import dev.replicheck.runtime.Subscription;
import dev.replicheck.runtime.binding.DataSet;
import dev.replicheck.runtime.binding.NetBindingComponent;
import dev.replicheck.runtime.internal.probe.CopyView;
import dev.replicheck.runtime.internal.probe.DeclaredField;
import dev.replicheck.testkit.internal.invariant.Change;
import dev.replicheck.testkit.internal.invariant.Copy;
import dev.replicheck.testkit.internal.invariant.EventReplay;
import dev.replicheck.testkit.internal.invariant.StateKey;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Keeps the ledger's picture of one copy, from the getters and listeners that game code has.
 *
 * <p>A key is read when the probe says so. In case it keeps quiet, the whole copy is read again once enough single
 * reads have paid for that, and at the end of the run.
 */
final class CopyReader {
    private static final int READS_PER_AUDITED_KEY = 16;

    /** A mutable value as it was when it changed, which is what its event is about even if that comes late. */
    private record Untold(StateKey key, Object live, Object frozen) {}

    final Copy copy;
    private final EntityWatch entity;
    private final CopyView view;
    private final BuildFields fields;
    private final NetBindingComponent binding;

    /** The maps, variables and data sets, in the order of the entity's fields. Null for those that have no object. */
    private final @Nullable Object[] objects;

    private final List<StateKey> received = new ArrayList<>(0);
    private final List<Untold> untold = new ArrayList<>(0);
    private final Set<StateKey> handedOut = new HashSet<>(0);
    private final int[] limits;

    /** The most bytes that each map may take. One that came to this authority over its limit may stay so. */
    private final int[] room;

    /** The tick in which each variable was last written, since this copy became the authority. */
    private final long[] writtenIn;

    private int reads;
    private boolean isReading;

    CopyReader(EntityWatch entity, NodeWatch node, CopyView view, BuildFields fields, List<DeclaredField> declared) {
        this.fields = fields;
        this.entity = entity;
        this.view = view;
        binding = view.entity().get(NetBindingComponent.class);
        objects = new Object[fields.all.size()];
        limits = new int[objects.length];
        room = new int[objects.length];
        writtenIn = new long[objects.length];
        for (DeclaredField info : declared) {
            WatchedField field = requireNonNull(fields.withId(info.id()));
            if (node.getsMaps || field.keys == null) {
                objects[field.index] = info.object();
                limits[field.index] = info.limitBytes();
                listen(field, info.object());
            }
        }
        copy = entity.subject.newCopy(node.name, fields.known, this::readAgain);
        readAll(copy::stage);
    }

    /** The copy is the authority from now on. */
    void gained() {
        for (WatchedField field : fields.all) {
            if (objectOf(field) instanceof NetworkMap<?, ?> map) {
                room[field.index] = Math.max(limits[field.index], map.encodedBytes());
            }
            writtenIn[field.index] = view.node().tick();
            checkHistory(field, null);
        }
    }

    /** Game code wrote a key, or marked it dirty. Returns whether that changed it. */
    boolean written(WatchedField field, @Nullable Object entry, boolean raisesEvent) {
        StateKey key = field.keyOf(entry);
        Object before = copy.get(key);
        Object value = readChanged(key, entry, before);
        if (entry != null && requireNonNull(field.keys).custom()) {
            checkKeyIsStable(key, entry);
        }
        if (Change.same(value, before)) {
            return false;
        }
        copy.wrote(key, value, raisesEvent);
        checkHistory(field, before);
        return true;
    }

    /** An accepted write can be read back, and keeps its map within the limit. */
    void checkHolds(WatchedField field, @Nullable Object entry, @Nullable Object given) {
        StateKey key = field.keyOf(entry);
        Object held = copy.get(key);
        if (field.rounding == null
                ? !Change.same(held, field.freeze(given))
                : !Getters.isRounded(field.rounding, held, given)) {
            String problem = copy.node() + " accepted a write to " + entity.name() + ", and does not hold it";
            entity.subject.reportAny(
                    NO_LOST_WRITES,
                    copy.node(),
                    List.of(new Change(key, held, field.freeze(given))),
                    problem,
                    "was written as");
        } else if (entry != null && objectOf(field) instanceof NetworkMap<?, ?> map) {
            if (map.encodedBytes() > room[field.index]) {
                reportGetter(
                        field,
                        "has grown to " + map.encodedBytes() + " bytes, past its limit of " + limits[field.index]);
            } else if (reads % READS_PER_AUDITED_KEY == 1 && !Getters.finds(map, entry, given)) {
                reportGetter(field, "is wrong about whether it contains " + key);
            }
        }
    }

    void received(WatchedField field, @Nullable Object entry) {
        if (!field.loose) {
            received.add(field.keyOf(entry));
        } else {
            copy.sampled(field.whole, readChanged(field.whole, null, copy.get(field.whole)));
        }
    }

    /** Stages what has reached a proxy. */
    void stageReceived() {
        for (StateKey key : received) {
            copy.stage(
                    key,
                    readChanged(key, WatchedField.of(key).entryOf(key), key.field().mutable ? copy.get(key) : null));
        }
        received.clear();
        for (WatchedField field : fields.all) {
            if (field.values == null) {
                copy.stage(field.whole, read(field, null));
            }
        }
    }

    /** A proxy has reached a version. */
    void applied() {
        for (WatchedField field : fields.all) {
            checkHistory(field, null);
        }
    }

    /** I6: a value that game code has had in its hands is read again a tick later. */
    void handedOut(WatchedField field, @Nullable Object entry) {
        StateKey key = isReading ? null : field.keyOf(entry);
        if (key != null && handedOut.add(key)) {
            entity.cluster.afterATick(() -> {
                handedOut.remove(key);
                suspect(key);
            });
        }
    }

    /** M10: listens as game code would in {@code onNetworkSpawn}, to be told first of all that each map holds. */
    void expectReplay() {
        for (WatchedField field : fields.all) {
            if (objectOf(field) instanceof NetworkMap<?, ?> map) {
                int size = map.size();
                List<MapChange.Kind> heard = new ArrayList<>();
                boolean[] isCancelled = {false};
                Subscription listener = map.onChanged(change -> {
                    heard.add(change.kind());
                    if (isCancelled[0]) {
                        entity.blame(
                                EVENT_REPLAY, copy.node(), "told a cancelled listener of " + field.keyOf(change.key()));
                    }
                });
                entity.ledger.afterThisEvent(() -> {
                    listener.cancel();
                    isCancelled[0] = true;
                    long told = heard.stream()
                            .takeWhile(MapChange.Kind.ADDED::equals)
                            .count();
                    if (told < size && !copy.isGone()) {
                        entity.report(
                                EVENT_REPLAY,
                                copy.node(),
                                "a listener that " + copy.node() + " added in onNetworkSpawn was told of " + told
                                        + " of the " + size + " entries in " + field.name + " of " + entity.name());
                    }
                });
            }
        }
    }

    private void listen(WatchedField field, Object object) {
        if (object instanceof NetworkMap<?, ?> map) {
            map.onChanged(change -> {
                if ((change.kind() == MapChange.Kind.ADDED) != (change.oldValue() == null)
                        || (change.kind() == MapChange.Kind.REMOVED) != (change.newValue() == null)) {
                    entity.blame(
                            EVENT_REPLAY,
                            copy.node(),
                            "wrongly raised " + change.kind() + " for " + field.keyOf(change.key()));
                }
                heard(field.keyOf(change.key()), field.freeze(change.oldValue()), change.newValue());
            });
        } else if (object instanceof NetworkVariable<?> variable) {
            variable.onChanged((before, after) -> heard(field.whole, field.freeze(before), after));
        } else {
            ((DataSet<?>) object).onUpdate((after, time) -> heard(field.whole, new EventReplay.Untold(), after));
        }
    }

    private void heard(StateKey key, @Nullable Object before, @Nullable Object live) {
        if (!received.isEmpty()) {
            entity.report(
                    EVENT_REPLAY,
                    copy.node(),
                    "a listener of " + entity.name() + " ran on " + copy.node() + " before all of its tick was there");
        }
        for (int i = 0; i < untold.size(); i++) {
            if (untold.get(i).live() == live && untold.get(i).key().equals(key)) {
                copy.raised(key, before, untold.remove(i).frozen());
                return;
            }
        }
        copy.raised(key, before, WatchedField.of(key).freeze(live));
    }

    private @Nullable Object readChanged(StateKey key, @Nullable Object entry, @Nullable Object before) {
        if (++reads > READS_PER_AUDITED_KEY * (4 + copy.contents().size())) {
            reads = 0;
            entity.ledger.afterThisEvent(this::audit);
        }
        Object live = read(WatchedField.of(key), entry);
        Object frozen = WatchedField.of(key).freeze(live);
        if (key.field().mutable && live != null && frozen != null && !frozen.equals(before)) {
            if (untold.isEmpty()) {
                entity.ledger.afterThisEvent(untold::clear);
            }
            untold.add(new Untold(key, live, frozen));
        }
        return frozen;
    }

    /** Only a mutable value that is still there can be explained by a setDirty yet to come. */
    private void audit() {
        if (copy.isGone()) {
            return;
        }
        List<Change> changes = copy.unreported();
        changes.sort(Comparator.comparing(change -> change.key().toString()));
        Predicate<Change> isInDoubt = it -> it.field().mutable && it.from() != null && it.to() != null;
        copy.reportSilent(changes.stream().filter(isInDoubt.negate()).toList());
        changes.stream().filter(isInDoubt).forEach(change -> suspect(change.key()));
    }

    /** A key that differs gets one more tick, since the change may be this tick's, with its setDirty still to come. */
    private void suspect(StateKey key) {
        Object recorded = copy.get(key);
        if (difference(key) != null) {
            entity.cluster.afterATick(() -> {
                Change change = copy.get(key) == recorded ? difference(key) : null;
                copy.reportSilent(change == null ? List.of() : List.of(change));
            });
        }
    }

    private @Nullable Change difference(StateKey key) {
        WatchedField field = WatchedField.of(key);
        Object now = copy.isGone() ? copy.get(key) : field.freeze(read(field, field.entryOf(key)));
        return Change.same(now, copy.get(key)) ? null : new Change(key, now, copy.get(key));
    }

    /** V5: a variable with a history gives its value for now, none outside its ticks, and what a write replaced for before. */
    private void checkHistory(WatchedField field, @Nullable Object replaced) {
        if (field.historyTicks > 0 && objectOf(field) instanceof NetworkVariable<?> variable) {
            long now = view.node().tick();
            long then = Math.max(writtenIn[field.index], now - field.historyTicks + 1);
            if (!Getters.recalls(field, variable, now, copy.get(field.whole))
                    || !Getters.recalls(field, variable, now + 1, null)
                    || !Getters.recalls(field, variable, now - field.historyTicks, null)
                    || (replaced != null && then < now && !Getters.recalls(field, variable, then, replaced))) {
                reportGetter(field, "has a wrong history in tick " + now);
            }
            writtenIn[field.index] = now;
        }
    }

    private void reportGetter(WatchedField field, String flaw) {
        entity.report(
                NO_LOST_WRITES,
                copy.node(),
                "on " + copy.node() + ", " + field.name + " of " + entity.name() + " " + flaw);
    }

    /** A map's size is judged only if its contents are as reported, since a difference there says more. */
    private Map<StateKey, Object> readAgain() {
        Map<StateKey, Object> state = new HashMap<>(2 * copy.contents().size());
        readAll((key, value) -> Change.set(state, key, value));
        boolean isAsReported = state.equals(copy.contents());
        for (WatchedField field : fields.all) {
            String flaw = isAsReported && objectOf(field) instanceof NetworkMap<?, ?> map
                    ? Getters.flawOfMap(copy, field, map)
                    : null;
            if (flaw != null) {
                reportGetter(field, flaw);
            }
        }
        return state;
    }

    private void readAll(BiConsumer<StateKey, @Nullable Object> reader) {
        for (WatchedField field : fields.all) {
            if (objectOf(field) instanceof NetworkMap<?, ?> map) {
                isReading = true;
                map.forEach((entry, value) -> reader.accept(field.keyOf(entry), field.freeze(value)));
                isReading = false;
            } else {
                reader.accept(field.whole, field.freeze(read(field, null)));
            }
        }
    }

    private @Nullable Object read(WatchedField field, @Nullable Object entry) {
        Object object = objectOf(field);
        isReading = true;
        Object value = switch (field.kind) {
            case MAP -> object == null ? null : ((NetworkMap<?, ?>) object).get(entry);
            case VARIABLE -> object == null ? null : ((NetworkVariable<?>) object).get();
            case DATA_SET -> object == null ? null : ((DataSet<?>) object).get();
            case OWNER -> binding.owner().orElse(null);
            case CHOSEN_PLAYERS -> WatchedField.players(view.chosen(field.id));
        };
        isReading = false;
        return value;
    }

    private @Nullable Object objectOf(WatchedField field) {
        return objects[field.index];
    }

    /** M17. Only a game's own codec can give equal keys different bytes. */
    private void checkKeyIsStable(StateKey key, Object entry) {
        WatchedField field = WatchedField.of(key);
        if (copy.get(key) == null && objectOf(field) instanceof NetworkMap<?, ?> map) {
            isReading = true;
            long equalKeys = map.keySet().stream().filter(entry::equals).count();
            isReading = false;
            if (equalKeys > 1 || !key.equals(field.keyOf(entry))) {
                entity.ledger.world.fail(new AssertionError("The codec of "
                        + requireNonNull(field.keys).raw().getSimpleName()
                        + " gave different bytes for equal keys, such as "
                        + WatchedField.text(field.keys, requireNonNull(key.entry())) + " in " + field.fullName
                        + ". Equal keys must encode to equal bytes"));
            }
        }
    }
}
