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
import dev.replicheck.runtime.internal.probe.CopyProbe;
import dev.replicheck.runtime.internal.probe.CopyView;
import dev.replicheck.runtime.internal.probe.DeclaredField;
import dev.replicheck.testkit.check.Version;
import dev.replicheck.testkit.internal.invariant.Change;
import dev.replicheck.testkit.internal.invariant.Copy;
import dev.replicheck.testkit.internal.invariant.EventReplay;
import dev.replicheck.testkit.internal.invariant.StateKey;
import dev.replicheck.testkit.internal.invariant.StateTable.Cell;
import dev.replicheck.testkit.internal.schema.BuildFields;
import dev.replicheck.testkit.internal.schema.Getters;
import dev.replicheck.testkit.internal.schema.WatchedField;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Keeps the ledger's picture of one copy, from the getters and listeners that game code has.
 *
 * <p>A key is read when the probe says so. In case it keeps quiet, the whole copy is read again once enough single
 * reads have paid for that, and at the end of the run.
 */
final class CopyReader implements Copy.Source {
    private static final int READS_PER_AUDITED_KEY = 16;
    private static final int WRITES_PER_SEARCH = 16;

    /** A mutable value as it was when it changed, which is what its event is about even if that comes late. */
    private record Untold(StateKey key, Object live, Object frozen) {}

    final Copy copy;
    private final EntityWatch entity;
    private final CopyView view;
    private final BuildFields fields;
    private final NetBindingComponent binding;

    /** The maps, variables and data sets, in the order of the entity's fields. Null for those that have no object. */
    private final @Nullable Object[] objects;

    /** Where the copy keeps each field, other than a map. */
    private final Cell[] cells;

    /** The keys that have reached a proxy since its last version, up to {@code arrivals}. */
    private StateKey[] received = new StateKey[4];

    private int arrivals;
    private final List<Untold> untold = new ArrayList<>();
    private final Set<StateKey> handedOut = new HashSet<>();
    private final int[] limits;

    /** The most bytes that each map may take. One that came to this authority over its limit may stay so. */
    private final int[] room;

    /** The tick in which each variable was last written, since this copy became the authority. */
    private final long[] writtenIn;

    private int reads;
    private int mapWrites;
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
        cells = new Cell[objects.length];
        copy = entity.subject.newCopy(node.name, fields.known, this);
        for (int i = 0; i < fields.declared.length; i++) {
            WatchedField field = fields.declared[i];
            DeclaredField info = declared.get(i);
            if (field.keys == null) {
                cells[field.index] = copy.contents.cell(field.whole);
            }
            if (node.getsMaps || field.keys == null) {
                objects[field.index] = info.object();
                limits[field.index] = info.limitBytes();
                follow(field, info.object());
            }
        }
        for (WatchedField field : fields.unannounced) {
            cells[field.index] = copy.contents.cell(field.whole);
            copy.stage(cells[field.index], read(field, null));
        }
    }

    @Nullable
    String owner() {
        return (String) cells[0].value();
    }

    /** The copy is the authority from now on. */
    void gained() {
        for (WatchedField field : fields.declared) {
            if (objects[field.index] instanceof NetworkMap<?, ?> map) {
                room[field.index] = Math.max(limits[field.index], map.encodedBytes());
            } else if (field.historyTicks > 0) {
                writtenIn[field.index] = view.node().tick();
                checkHistory(field, null);
            }
        }
    }

    Cell cellOf(WatchedField field, @Nullable Object entry) {
        return entry == null ? cells[field.index] : copy.contents.cell(field.keyOf(entry));
    }

    /** Game code wrote a key, or marked it dirty. Returns whether that changed it. */
    boolean written(WatchedField field, @Nullable Object entry, Cell cell, boolean raisesEvent) {
        Object before = cell.value();
        Object value = readChanged(field, entry, cell);
        if (entry != null && before == null && requireNonNull(field.keys).custom()) {
            checkKeyIsStable(field, cell.key(), entry);
        }
        if (Change.same(value, before)) {
            return false;
        }
        copy.wrote(cell, value, raisesEvent);
        if (field.historyTicks > 0) {
            checkHistory(field, before);
        }
        return true;
    }

    /** An accepted write can be read back, and keeps its map within the limit. */
    void checkHolds(WatchedField field, @Nullable Object entry, Cell cell, @Nullable Object given) {
        Object held = cell.value();
        if (field.rounding == null
                ? (held != given || !field.hasPlainValues) && !Change.same(held, field.freeze(given))
                : !Getters.isRounded(field.rounding, held, given)) {
            String problem = copy.node() + " accepted a write to " + entity.name() + ", and does not hold it";
            entity.subject.reportAny(
                    NO_LOST_WRITES,
                    copy.node(),
                    List.of(new Change(cell.key(), held, field.freeze(given))),
                    problem,
                    "was written as");
        } else if (entry != null && objects[field.index] instanceof NetworkMap<?, ?> map) {
            if (map.encodedBytes() > room[field.index]) {
                reportGetter(
                        field,
                        "has grown to " + map.encodedBytes() + " bytes, past its limit of " + limits[field.index]);
            } else if (mapWrites++ % WRITES_PER_SEARCH == 0 && !Getters.finds(map, entry, given)) {
                reportGetter(field, "is wrong about whether it contains " + cell.key());
            }
        }
    }

    void received(WatchedField field, @Nullable Object entry) {
        if (field.loose) {
            copy.sampled(cells[field.index], readChanged(field, null, cells[field.index]));
            return;
        }
        if (arrivals == received.length) {
            received = Arrays.copyOf(received, 2 * arrivals);
        }
        received[arrivals++] = field.keyOf(entry);
    }

    /** A proxy has reached a version, with what it has received. */
    void applied(Version version) {
        for (int i = 0; i < arrivals; i++) {
            StateKey key = received[i];
            WatchedField field = (WatchedField) key.field;
            Cell cell = key.entry == null ? cells[field.index] : copy.contents.cell(key);
            copy.stage(cell, readChanged(field, field.thaw(key.entry), cell));
        }
        arrivals = 0;
        for (WatchedField field : fields.unannounced) {
            Object value = read(field, null);
            Cell cell = cells[field.index];
            if (!Change.same(value, cell.value())) {
                copy.stage(cell, value);
            }
        }
        copy.applied(version);
        for (int i = 0; fields.hasHistory && i < fields.declared.length; i++) {
            checkHistory(fields.declared[i], null);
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
        for (WatchedField field : fields.declared) {
            if (objects[field.index] instanceof NetworkMap<?, ?> map) {
                entity.ledger.afterThisEvent(new LateListener(field, map));
            }
        }
    }

    @Override
    public void readAll() {
        for (WatchedField field : fields.all) {
            if (objects[field.index] instanceof NetworkMap<?, ?> map) {
                isReading = true;
                map.forEach((entry, value) -> copy.found(field.keyOf(entry), field.freeze(value)));
                isReading = false;
            } else if (field.keys == null) {
                copy.found(field.whole, field.freeze(read(field, null)));
            }
        }
    }

    /** A map's size is judged only if its contents are as reported, since a difference there says more. */
    @Override
    public void confirmed() {
        for (WatchedField field : fields.declared) {
            String flaw = objects[field.index] instanceof NetworkMap<?, ?> map
                    ? Getters.flawOfMap(copy, field, map, entity.hasHadOneBuild)
                    : null;
            if (flaw != null) {
                reportGetter(field, flaw);
            }
        }
    }

    /** Listens to a field of the new copy, and stages what it holds. */
    private void follow(WatchedField field, Object object) {
        if (object instanceof NetworkMap<?, ?> map) {
            map.onChanged(change -> heard(field, change));
            isReading = true;
            map.forEach((entry, value) -> copy.stage(copy.contents.cell(field.keyOf(entry)), field.freeze(value)));
            isReading = false;
            return;
        }
        Cell cell = cells[field.index];
        if (object instanceof NetworkVariable<?> variable) {
            variable.onChanged((before, after) -> heard(field, cell, before, after));
        } else {
            ((DataSet<?>) object).onUpdate((after, time) -> heard(field, cell, EventReplay.UNTOLD, after));
        }
        copy.stage(cell, field.freeze(read(field, null)));
    }

    private void heard(WatchedField field, MapChange<?, ?> change) {
        MapChange.Kind kind = change.kind();
        Object before = change.oldValue();
        Object after = change.newValue();
        StateKey key = field.keyOf(change.key());
        if ((kind == MapChange.Kind.ADDED) != (before == null) || (kind == MapChange.Kind.REMOVED) != (after == null)) {
            entity.blame(EVENT_REPLAY, copy.node(), "wrongly raised " + kind + " for " + key);
        }
        heard(field, copy.contents.cell(key), before, after);
    }

    private void heard(WatchedField field, Cell cell, @Nullable Object before, @Nullable Object after) {
        if (arrivals > 0) {
            entity.report(
                    EVENT_REPLAY,
                    copy.node(),
                    "a listener of " + entity.name() + " ran on " + copy.node() + " before all of its tick was there");
        }
        if (field.hasPlainValues) {
            copy.raised(cell, before, after);
            return;
        }
        Object from = before == EventReplay.UNTOLD ? before : field.freeze(before);
        for (int i = 0; i < untold.size(); i++) {
            if (untold.get(i).live() == after && untold.get(i).key().equals(cell.key())) {
                copy.raised(cell, from, untold.remove(i).frozen());
                return;
            }
        }
        copy.raised(cell, from, field.freeze(after));
    }

    private @Nullable Object readChanged(WatchedField field, @Nullable Object entry, Cell cell) {
        if (++reads > READS_PER_AUDITED_KEY * (4 + copy.contents.size)) {
            reads = 0;
            entity.ledger.afterThisEvent(this::audit);
        }
        Object live = read(field, entry);
        if (field.hasPlainValues || live == null) {
            return live;
        }
        Object frozen = requireNonNull(field.freeze(live));
        if (field.mutable && !frozen.equals(cell.value())) {
            if (untold.isEmpty()) {
                entity.ledger.afterThisEvent(untold::clear);
            }
            untold.add(new Untold(cell.key(), live, frozen));
        }
        return frozen;
    }

    /** Only a mutable value that is still there can be explained by a setDirty yet to come. */
    private void audit() {
        List<Change> changes = copy.isGone() ? List.of() : copy.unreported();
        if (!changes.isEmpty()) {
            changes.sort(Comparator.comparing(change -> change.key().toString()));
            Predicate<Change> isInDoubt = it -> it.field().mutable && it.from() != null && it.to() != null;
            copy.reportSilent(changes.stream().filter(isInDoubt.negate()).toList());
            changes.stream().filter(isInDoubt).forEach(change -> suspect(change.key()));
        }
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
        WatchedField field = (WatchedField) key.field;
        Object now = copy.isGone() ? copy.get(key) : field.freeze(read(field, field.thaw(key.entry)));
        return Change.same(now, copy.get(key)) ? null : new Change(key, now, copy.get(key));
    }

    /** V5: a variable with a history gives its value for now, none outside its ticks, and what a write replaced for before. */
    private void checkHistory(WatchedField field, @Nullable Object replaced) {
        if (field.historyTicks > 0 && objects[field.index] instanceof NetworkVariable<?> variable) {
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

    private @Nullable Object read(WatchedField field, @Nullable Object entry) {
        Object object = objects[field.index];
        isReading = true;
        Object value;
        if (object instanceof NetworkVariable<?> variable) {
            value = variable.get();
        } else if (object instanceof NetworkMap<?, ?> map) {
            value = map.get(entry);
        } else if (object instanceof DataSet<?> dataSet) {
            value = dataSet.get();
        } else if (field.id == CopyProbe.OWNER) {
            value = binding.owner().orElse(null);
        } else {
            value = field.keys != null ? null : WatchedField.players(view.chosen(field.id));
        }
        isReading = false;
        return value;
    }

    /** M17. Only a game's own codec can give equal keys different bytes. */
    private void checkKeyIsStable(WatchedField field, StateKey key, Object entry) {
        if (objects[field.index] instanceof NetworkMap<?, ?> map) {
            isReading = true;
            long equalKeys = map.keySet().stream().filter(entry::equals).count();
            isReading = false;
            if (equalKeys > 1 || !key.equals(field.keyOf(entry))) {
                entity.ledger.world.fail(new AssertionError("The codec of "
                        + requireNonNull(field.keys).raw().getSimpleName()
                        + " gave different bytes for equal keys, such as "
                        + key.entry + " in " + field.fullName
                        + ". Equal keys must encode to equal bytes"));
            }
        }
    }

    /** Added in the spawn hook, and run when that event is over. */
    private final class LateListener implements Consumer<MapChange<?, ?>>, Runnable {
        private final WatchedField field;
        private final int size;
        private final Subscription subscription;
        private int told;
        private boolean isReplaying = true;
        private boolean isCancelled;

        LateListener(WatchedField field, NetworkMap<?, ?> map) {
            this.field = field;
            size = map.size();
            subscription = map.onChanged(this);
        }

        @Override
        public void accept(MapChange<?, ?> change) {
            isReplaying &= change.kind() == MapChange.Kind.ADDED;
            told += isReplaying ? 1 : 0;
            if (isCancelled) {
                entity.blame(EVENT_REPLAY, copy.node(), "told a cancelled listener of " + field.keyOf(change.key()));
            }
        }

        @Override
        public void run() {
            subscription.cancel();
            isCancelled = true;
            if (told < size && !copy.isGone()) {
                entity.report(
                        EVENT_REPLAY,
                        copy.node(),
                        "a listener that " + copy.node() + " added in onNetworkSpawn was told of " + told + " of the "
                                + size + " entries in " + field.name + " of " + entity.name());
            }
        }
    }
}
