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
import dev.replicheck.testkit.internal.invariant.EventReplay;
import dev.replicheck.testkit.internal.invariant.NoSilentChanges;
import dev.replicheck.testkit.internal.ledger.Change;
import dev.replicheck.testkit.internal.ledger.Copy;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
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
    private record Untold(WatchedField.Key key, Object live, Object frozen) {}

    final Copy copy;
    private final EntityWatch entity;
    private final CopyView view;
    private final NetBindingComponent binding;

    /** The maps, variables and data sets, in the order of the entity's fields. Null for those that have no object. */
    private final @Nullable Object[] objects;

    private final List<WatchedField.Key> received = new ArrayList<>(0);
    private final List<Untold> untold = new ArrayList<>(0);
    private final Set<WatchedField.Key> handedOut = new HashSet<>(0);
    private int reads;
    private boolean isReading;

    CopyReader(EntityWatch entity, NodeWatch node, CopyView view, List<DeclaredField> declared) {
        this.entity = entity;
        this.view = view;
        binding = view.entity().get(NetBindingComponent.class);
        objects = new Object[entity.fields.size()];
        for (DeclaredField info : declared) {
            WatchedField field = entity.field(info.id());
            // An old client's build may have other maps than the cluster's.
            if (field != null && field.fullName.equals(info.name()) && (node.getsMaps || field.keys == null)) {
                objects[entity.fields.indexOf(field)] = info.object();
                listen(field, info.object());
            }
        }
        copy = entity.subject.newCopy(node.name, this::readAll);
        readAll().forEach(copy::stage);
    }

    /** Game code wrote a key, or marked it dirty. Returns whether that changed it. */
    boolean written(WatchedField field, @Nullable Object entry, boolean raisesEvent) {
        WatchedField.Key key = field.keyOf(entry);
        Object value = readChanged(key, entry);
        if (entry != null && requireNonNull(field.keys).custom()) {
            checkKeyIsStable(key, entry);
        }
        if (Change.same(value, copy.get(key))) {
            return false;
        } else if (raisesEvent) {
            copy.wrote(key, value);
        } else {
            copy.wroteSilently(key, value);
        }
        return true;
    }

    /** An accepted write can be read back. */
    void checkHolds(WatchedField field, @Nullable Object entry, @Nullable Object given) {
        WatchedField.Key key = field.keyOf(entry);
        Object expected = WatchedField.freeze(field.values, given);
        if (!field.quantised && !Change.same(copy.get(key), expected)) {
            String problem = copy.node() + " accepted a write to " + entity.name() + ", and does not hold it";
            entity.subject.reportAny(
                    NO_LOST_WRITES,
                    copy.node(),
                    List.of(new Change(key, copy.get(key), expected)),
                    problem,
                    "was written as");
        }
    }

    void received(WatchedField field, @Nullable Object entry) {
        if (!field.loose) {
            received.add(field.keyOf(entry));
        } else {
            copy.sampled(field.whole, readChanged(field.whole, null));
        }
    }

    /** Stages what has reached a proxy. */
    void stageReceived() {
        for (WatchedField.Key key : received) {
            copy.stage(key, readChanged(key, key.field().entryOf(key)));
        }
        received.clear();
        for (WatchedField field : entity.fields) {
            if (field.values == null && !Objects.equals(read(field, null), copy.get(field.whole))) {
                copy.stage(field.whole, read(field, null));
            }
        }
    }

    /** I6: a value that game code has had in its hands is read again a tick later. */
    void handedOut(WatchedField field, @Nullable Object entry) {
        WatchedField.Key key = isReading ? null : field.keyOf(entry);
        if (key != null && handedOut.add(key)) {
            entity.cluster.later.afterATick(() -> {
                handedOut.remove(key);
                suspect(key);
            });
        }
    }

    /** M10: listens as game code would in {@code onNetworkSpawn}, to be told first of all that each map holds. */
    void expectReplay() {
        for (WatchedField field : entity.fields) {
            if (objectOf(field) instanceof NetworkMap<?, ?> map) {
                int size = map.size();
                List<MapChange.Kind> heard = new ArrayList<>();
                Subscription listener = map.onChanged(change -> heard.add(change.kind()));
                entity.cluster.later.afterThisEvent(() -> {
                    listener.cancel();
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
                    entity.report(
                            EVENT_REPLAY, copy.node(), copy.node() + " raised the wrong kind of event: " + change);
                }
                heard(
                        field.keyOf(change.key()),
                        WatchedField.freeze(field.values, change.oldValue()),
                        change.newValue());
            });
        } else if (object instanceof NetworkVariable<?> variable) {
            variable.onChanged((before, after) -> heard(field.whole, WatchedField.freeze(field.values, before), after));
        } else {
            ((DataSet<?>) object).onUpdate((after, time) -> heard(field.whole, new EventReplay.Untold(), after));
        }
    }

    private void heard(WatchedField.Key key, @Nullable Object before, @Nullable Object live) {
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
        copy.raised(key, before, WatchedField.freeze(key.field().values, live));
    }

    private @Nullable Object readChanged(WatchedField.Key key, @Nullable Object entry) {
        if (++reads > READS_PER_AUDITED_KEY * (4 + copy.contents().size())) {
            reads = 0;
            entity.cluster.later.afterThisEvent(this::audit);
        }
        Object live = read(key.field(), entry);
        Object frozen = WatchedField.freeze(key.field().values, live);
        if (key.field().mutable && live != null && frozen != null && !frozen.equals(copy.get(key))) {
            if (untold.isEmpty()) {
                entity.cluster.later.afterThisEvent(untold::clear);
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
        Map<Boolean, List<Change>> byDoubt = Change.between(readAll(), copy.contents(), key -> true).stream()
                .sorted(Comparator.comparing(change -> WatchedField.LAYOUT.keyText(change.key())))
                .collect(Collectors.partitioningBy(
                        it -> WatchedField.of(it.key()).mutable && it.from() != null && it.to() != null));
        NoSilentChanges.report(copy, requireNonNull(byDoubt.get(false)));
        requireNonNull(byDoubt.get(true)).forEach(change -> suspect((WatchedField.Key) change.key()));
    }

    /** A key that differs gets one more tick, since the change may be this tick's, with its setDirty still to come. */
    private void suspect(WatchedField.Key key) {
        Object recorded = copy.get(key);
        if (difference(key) != null) {
            entity.cluster.later.afterATick(() -> {
                Change change = copy.get(key) == recorded ? difference(key) : null;
                NoSilentChanges.report(copy, change == null ? List.of() : List.of(change));
            });
        }
    }

    private @Nullable Change difference(WatchedField.Key key) {
        WatchedField field = key.field();
        Object now = copy.isGone() ? copy.get(key) : WatchedField.freeze(field.values, read(field, field.entryOf(key)));
        return Change.same(now, copy.get(key)) ? null : new Change(key, now, copy.get(key));
    }

    private Map<Object, Object> readAll() {
        Map<Object, Object> state = new HashMap<>();
        for (WatchedField field : entity.fields) {
            if (objectOf(field) instanceof NetworkMap<?, ?> map) {
                isReading = true;
                map.forEach((entry, value) ->
                        Change.set(state, field.keyOf(entry), WatchedField.freeze(field.values, value)));
                isReading = false;
            } else {
                Change.set(state, field.whole, WatchedField.freeze(field.values, read(field, null)));
            }
        }
        return state;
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
        return objects[entity.fields.indexOf(field)];
    }

    /** M17. Only a game's own codec can give equal keys different bytes. */
    private void checkKeyIsStable(WatchedField.Key key, Object entry) {
        WatchedField field = key.field();
        if (copy.get(key) == null && objectOf(field) instanceof NetworkMap<?, ?> map) {
            isReading = true;
            long equalKeys = map.keySet().stream().filter(entry::equals).count();
            isReading = false;
            if (equalKeys > 1 || !key.equals(field.keyOf(entry))) {
                entity.cluster
                        .ledger
                        .world()
                        .fail(new AssertionError("The codec of "
                                + requireNonNull(field.keys).raw().getSimpleName()
                                + " gave different bytes for equal keys, such as "
                                + WatchedField.text(field.keys, requireNonNull(key.entry())) + " in " + field.fullName
                                + ". Equal keys must encode to equal bytes"));
            }
        }
    }
}
