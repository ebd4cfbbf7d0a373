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
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Keeps the invariants' picture of one copy, from the getters and listeners that game code has.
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

    /** In the order of the entity's fields. */
    private final Part[] parts;

    /** The cells of the keys that have reached a proxy since its last version, up to {@code arrivals}. */
    private Cell[] received = new Cell[2];

    private int arrivals;
    private final List<Untold> untold = new ArrayList<>();
    private final Set<StateKey> handedOut = new HashSet<>();
    private int reads;
    private int mapWrites;
    private boolean isReading;

    CopyReader(EntityWatch entity, NodeWatch node, CopyView view, BuildFields fields, List<DeclaredField> declared) {
        this.fields = fields;
        this.entity = entity;
        this.view = view;
        binding = view.entity().get(NetBindingComponent.class);
        parts = new Part[fields.all.size()];
        copy = entity.checked.newCopy(node.name, fields.known, this);
        for (int i = 0; i < fields.declared.length; i++) {
            WatchedField field = fields.declared[i];
            parts[field.index] = new Part(field, node.getsMaps || field.keys == null ? declared.get(i) : null);
        }
        for (WatchedField field : fields.unannounced) {
            parts[field.index] = new Part(field, null);
        }
    }

    @Nullable
    String owner() {
        return (String) parts[0].cellOf(null).value();
    }

    /** The copy is the authority from now on. */
    void gained() {
        for (Part part : parts) {
            if (part.map != null) {
                part.room = Math.max(part.limit, part.map.encodedBytes());
            } else if (part.field.historyTicks > 0) {
                part.writtenIn = view.node().tick();
                part.checkHistory(null);
            }
        }
    }

    Part part(WatchedField field) {
        return parts[field.index];
    }

    void received(WatchedField field, @Nullable Object entry) {
        Part part = parts[field.index];
        Cell cell = part.cellOf(entry);
        if (field.loose) {
            copy.sampled(cell, part.readChanged(null, cell));
            return;
        }
        if (arrivals == received.length) {
            received = Arrays.copyOf(received, 2 * arrivals);
        }
        received[arrivals++] = cell;
    }

    /** A proxy has reached a version, with what it has received. */
    void applied(Version version) {
        for (int i = 0; i < arrivals; i++) {
            StateKey key = received[i].key();
            WatchedField field = (WatchedField) key.field;
            // The table may have let go of a cell that has no value yet.
            Cell cell = received[i].value() != null ? received[i] : copy.contents.cell(key);
            copy.stage(cell, parts[field.index].readChanged(field.thaw(key.entry), cell));
        }
        arrivals = 0;
        for (WatchedField field : fields.unannounced) {
            Part part = parts[field.index];
            Object value = part.read(null);
            if (value != part.cell.value() && !Change.same(value, part.cell.value())) {
                copy.stage(part.cell, value);
            }
        }
        copy.applied(version);
        for (int i = 0; fields.hasHistory && i < parts.length; i++) {
            parts[i].checkHistory(null);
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
        for (Part part : parts) {
            if (part.map != null) {
                entity.checks.afterThisEvent(new LateListener(part.field, part.map));
            }
        }
    }

    @Override
    public void readAll() {
        for (Part part : parts) {
            WatchedField field = part.field;
            if (part.map != null) {
                isReading = true;
                part.map.forEach((entry, value) -> copy.found(field.keyOf(entry), field.freeze(value)));
                isReading = false;
            } else if (field.keys == null) {
                copy.found(field.whole, field.freeze(part.read(null)));
            }
        }
    }

    /** A map's size is judged only if its contents are as reported, since a difference there says more. */
    @Override
    public void confirmed() {
        for (Part part : parts) {
            String flaw =
                    part.map == null ? null : Getters.flawOfMap(copy, part.field, part.map, entity.hasHadOneBuild);
            if (flaw != null) {
                part.reportGetter(flaw);
            }
        }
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
        Object now = copy.isGone() ? copy.get(key) : field.freeze(part(field).read(field.thaw(key.entry)));
        return Change.same(now, copy.get(key)) ? null : new Change(key, now, copy.get(key));
    }

    /** One field of the copy, and the listener that hears of its changes. */
    final class Part implements Consumer<MapChange<?, ?>>, BiConsumer<Object, Object> {
        private final WatchedField field;
        // The owner, a chosen audience and a map that is not sent here have none of the three.
        private final @Nullable NetworkMap<?, ?> map;
        private final @Nullable NetworkVariable<?> variable;
        private final @Nullable DataSet<?> dataSet;
        private final int limit;
        /** The most bytes that a map may take. One that came to this authority over its limit may stay so. */
        private int room;
        /** The tick in which a variable was last written, since this copy became the authority. */
        private long writtenIn;
        /** The field's cell, or in a map that of the entry last asked for, since one change asks several times. */
        private Cell cell;

        private @Nullable Object lastEntry;

        /** Listens to a field of the new copy, and stages what it holds. */
        Part(WatchedField field, @Nullable DeclaredField info) {
            this.field = field;
            Object object = info == null ? null : info.object();
            limit = info == null ? 0 : info.limitBytes();
            map = object instanceof NetworkMap<?, ?> it ? it : null;
            variable = object instanceof NetworkVariable<?> it ? it : null;
            dataSet = object instanceof DataSet<?> it ? it : null;
            cell = copy.contents.cell(field.whole);
            if (map != null) {
                map.onChanged(this);
                isReading = true;
                map.forEach((entry, value) -> copy.stage(copy.contents.cell(field.keyOf(entry)), field.freeze(value)));
                isReading = false;
                return;
            } else if (variable != null) {
                variable.onChanged(this);
            } else if (dataSet != null) {
                dataSet.onUpdate((after, time) -> accept(EventReplay.UNTOLD, after));
            }
            copy.stage(cell, field.freeze(read(null)));
        }

        Cell cellOf(@Nullable Object entry) {
            if (entry != null && (entry != lastEntry || cell.value() == null)) {
                cell = copy.contents.cell(field.keyOf(entry));
                lastEntry = field.hasPlainKeys ? entry : null;
            }
            return cell;
        }

        /** Game code wrote a key, or marked it dirty. Returns whether that changed it. */
        boolean written(@Nullable Object entry, boolean raisesEvent) {
            Object before = cellOf(entry).value();
            Object value = readChanged(entry, cell);
            if (entry != null && before == null && requireNonNull(field.keys).custom()) {
                checkKeyIsStable(entry);
            }
            if (Change.same(value, before)) {
                return false;
            }
            copy.wrote(cell, value, raisesEvent);
            checkHistory(before);
            return true;
        }

        /** What was just {@link #written} can be read back, and keeps its map within the limit. */
        void checkHolds(@Nullable Object entry, @Nullable Object given) {
            Object held = cell.value();
            if (field.rounding == null
                    ? (held != given || !field.hasPlainValues) && !Change.same(held, field.freeze(given))
                    : !Getters.isRounded(field.rounding, held, given)) {
                String problem = copy.node() + " accepted a write to " + entity.name() + ", and does not hold it";
                List<Change> lost = List.of(new Change(cell.key(), held, field.freeze(given)));
                entity.checked.reportAny(NO_LOST_WRITES, copy.node(), lost, problem, "was written as");
            } else if (map != null && map.encodedBytes() > room) {
                reportGetter("has grown to " + map.encodedBytes() + " bytes, past its limit of " + limit);
            } else if (map != null
                    && mapWrites++ % WRITES_PER_SEARCH == 0
                    && !Getters.finds(map, requireNonNull(entry), given)) {
                reportGetter("is wrong about whether it contains " + cell.key());
            }
        }

        @Override
        public void accept(MapChange<?, ?> change) {
            MapChange.Kind kind = change.kind();
            Object before = change.oldValue();
            Object after = change.newValue();
            cellOf(change.key());
            if ((kind == MapChange.Kind.ADDED) != (before == null)
                    || (kind == MapChange.Kind.REMOVED) != (after == null)) {
                entity.blame(EVENT_REPLAY, copy.node(), "wrongly raised " + kind + " for " + cell.key());
            }
            accept(before, after);
        }

        @Override
        public void accept(@Nullable Object before, @Nullable Object after) {
            if (arrivals > 0) {
                String when = " ran on " + copy.node() + " before all of its tick was there";
                entity.report(EVENT_REPLAY, copy.node(), "a listener of " + entity.name() + when);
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

        private @Nullable Object readChanged(@Nullable Object entry, Cell changed) {
            if (++reads > READS_PER_AUDITED_KEY * (4 + copy.contents.size)) {
                reads = 0;
                entity.checks.afterThisEvent(CopyReader.this::audit);
            }
            Object live = read(entry);
            if (field.hasPlainValues || live == null) {
                return live;
            }
            Object frozen = requireNonNull(field.freeze(live));
            if (field.mutable && !frozen.equals(changed.value())) {
                if (untold.isEmpty()) {
                    entity.checks.afterThisEvent(untold::clear);
                }
                untold.add(new Untold(changed.key(), live, frozen));
            }
            return frozen;
        }

        private @Nullable Object read(@Nullable Object entry) {
            if (field.id == CopyProbe.OWNER) {
                return binding.owner().orElse(null);
            } else if (field.values == null) {
                return WatchedField.players(view.chosen(field.id));
            }
            isReading = true;
            Object value = variable != null
                    ? variable.get()
                    : map != null ? map.get(entry) : dataSet != null ? dataSet.get() : null;
            isReading = false;
            return value;
        }

        /** V5: a history gives its value for now, none outside its ticks, and what a write replaced for before. */
        private void checkHistory(@Nullable Object replaced) {
            if (field.historyTicks > 0 && variable != null) {
                long now = view.node().tick();
                long then = Math.max(writtenIn, now - field.historyTicks + 1);
                if (!Getters.recalls(field, variable, now, cell.value())
                        || !Getters.recalls(field, variable, now + 1, null)
                        || !Getters.recalls(field, variable, now - field.historyTicks, null)
                        || (replaced != null && then < now && !Getters.recalls(field, variable, then, replaced))) {
                    reportGetter("has a wrong history in tick " + now);
                }
                writtenIn = now;
            }
        }

        /** M17. Only a game's own codec can give equal keys different bytes. */
        private void checkKeyIsStable(Object entry) {
            isReading = true;
            long equalKeys =
                    requireNonNull(map).keySet().stream().filter(entry::equals).count();
            isReading = false;
            if (equalKeys > 1 || !cell.key().equals(field.keyOf(entry))) {
                entity.checks.world.fail(new AssertionError("The codec of "
                        + requireNonNull(field.keys).raw().getSimpleName()
                        + " gave different bytes for equal keys, such as " + cell.key().entry + " in " + field.fullName
                        + ". Equal keys must encode to equal bytes"));
            }
        }

        private void reportGetter(String flaw) {
            String problem = "on " + copy.node() + ", " + field.name + " of " + entity.name() + " " + flaw;
            entity.report(NO_LOST_WRITES, copy.node(), problem);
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
