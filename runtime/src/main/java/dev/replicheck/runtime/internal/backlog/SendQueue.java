package dev.replicheck.runtime.internal.backlog;

import static java.util.Objects.requireNonNull;

import dev.replicheck.runtime.internal.wire.FieldData;
import dev.replicheck.runtime.internal.wire.MapBody;
import dev.replicheck.runtime.internal.wire.RpcEvent;
import dev.replicheck.runtime.internal.wire.StateMessage.Delta;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * What one connection is owed, while it cannot take more.
 *
 * <p>An entity waits in one of two queues: for its changes, or for its bulk, which is its whole state or changes that are
 * too large to go at once. What happens to it meanwhile is merged
 * into what waits, and once sent it starts again at the back. So each gets its turn however fast the others change, and
 * the backlog is no larger than the state that it is about. While both queues have entries they share the line equally by
 * bytes, so that neither a long join nor a busy world holds up the other. Bulk may take several turns, in pieces; the
 * entity's changes then wait for the last.
 *
 * <p>RPCs cannot be merged. They, and removed keys, may take 256 KiB; past that, the entity that has the most loses them,
 * and is owed its whole state instead.
 *
 * @param <K> stands for an entity
 */
public final class SendQueue<K> {
    private static final int MAX_SURPLUS_BYTES = 256 << 10;

    private final Set<K> bulky = new LinkedHashSet<>();
    // Those of the bulky that are owed whole.
    private final Set<K> wholes = new HashSet<>();
    private final Set<K> changed = new LinkedHashSet<>();
    // For an entity that is owed whole, this has only the RPCs that are to follow.
    private final Map<K, MergedDelta> merged = new LinkedHashMap<>();
    private @Nullable K inPieces;
    private long surplusBytes;
    // How many more bytes bulk has had than changes, since both began to wait.
    private long lead;

    public boolean isEmpty() {
        return inPieces == null && bulky.isEmpty() && changed.isEmpty();
    }

    public boolean owesWhole(K entity) {
        return !wholes.isEmpty() && wholes.contains(entity);
    }

    public boolean owesChanges(K entity) {
        return merged.containsKey(entity) && !owesWhole(entity);
    }

    public int bulkCount() {
        return bulky.size() + (inPieces == null ? 0 : 1);
    }

    public boolean hasChanges() {
        return !changed.isEmpty();
    }

    public boolean hasEvents(K entity) {
        MergedDelta waiting = merged.get(entity);
        return waiting != null && !waiting.events().isEmpty();
    }

    /** Owes an entity's whole state, in place of any changes and RPCs. */
    public void oweWhole(K entity) {
        takeMerged(entity);
        changed.remove(entity);
        wholes.add(entity);
        bulky.add(entity);
    }

    /** Owes an entity's next delta; or just its RPCs, if the whole state is owed. */
    public void owe(K entity, Delta delta, Function<FieldData, MapBody> bodies) {
        boolean whole = owesWhole(entity);
        if (!bulky.contains(entity) && !entity.equals(inPieces)) {
            changed.add(entity);
        }
        MergedDelta waiting = merged.computeIfAbsent(entity, absent -> new MergedDelta(delta));
        surplusBytes -= waiting.surplusBytes();
        waiting.add(
                whole ? new Delta(delta.envelope(), delta.base(), false, List.of(), delta.events()) : delta, bodies);
        surplusBytes += waiting.surplusBytes();
    }

    /** Returns whether there is too much that cannot be merged. */
    public boolean isOverfull() {
        return surplusBytes > MAX_SURPLUS_BYTES;
    }

    /** If it is overfull, makes the heaviest entity owed whole, and returns it. */
    public @Nullable K shed() {
        if (!isOverfull()) {
            return null;
        }
        K heaviest = null;
        long most = 0;
        for (Map.Entry<K, MergedDelta> entry : merged.entrySet()) {
            if (entry.getValue().surplusBytes() > most) {
                heaviest = entry.getKey();
                most = entry.getValue().surplusBytes();
            }
        }
        if (heaviest != null) {
            oweWhole(heaviest);
        }
        return heaviest;
    }

    /** Returns the entity whose bulk is to go next, or null if none is owed or it is the changes' turn. */
    public @Nullable K bulkInTurn() {
        if (bulkCount() == 0 || (lead > 0 && !changed.isEmpty())) {
            return null;
        }
        return inPieces != null ? inPieces : bulky.iterator().next();
    }

    /** Returns whether bulk has had fewer bytes than changes, since it began to wait. */
    public boolean isBulkBehind() {
        return lead < 0;
    }

    /** Returns the entity whose changes have waited longest, or null. */
    public @Nullable K longestChanged() {
        return changed.isEmpty() ? null : changed.iterator().next();
    }

    /** Makes bulk of the changes that an entity waits with, if they pass that size, and returns whether they do. */
    public boolean deferIfOver(int bytes, K entity) {
        return requireNonNull(merged.get(entity)).bytes() > bytes && changed.remove(entity) && bulky.add(entity);
    }

    /** Stops owing an entity's changes, and returns them, or null if none are owed. */
    public @Nullable Delta takeChanges(K entity) {
        boolean waits = changed.remove(entity) || (!owesWhole(entity) && bulky.remove(entity));
        MergedDelta waiting = waits ? takeMerged(entity) : null;
        return waiting == null ? null : waiting.toDelta();
    }

    /** Stops owing an entity's whole state, and returns the RPCs that are to follow it. */
    public List<RpcEvent> takeWhole(K entity) {
        MergedDelta waiting = wholes.remove(entity) && bulky.remove(entity) ? takeMerged(entity) : null;
        return waiting == null ? List.of() : waiting.events();
    }

    /** Notes that the bulk that was just taken goes in pieces. */
    public void beginPieces(K entity) {
        inPieces = entity;
    }

    /** Notes that the last piece has gone, so that the changes since the first are due; or that the rest never will. */
    public void endPieces(boolean complete) {
        K entity = requireNonNull(inPieces);
        inPieces = null;
        if (!complete) {
            takeMerged(entity);
        } else if (merged.containsKey(entity) && !owesWhole(entity)) {
            changed.add(entity);
        }
    }

    public void sentBulk(int bytes) {
        lead = bulkCount() == 0 ? 0 : (changed.isEmpty() ? Math.min(0, lead) : lead) + bytes;
    }

    public void sentChanges(int bytes) {
        lead = bulkCount() == 0 ? 0 : lead - bytes;
    }

    private @Nullable MergedDelta takeMerged(K entity) {
        MergedDelta waiting = merged.remove(entity);
        surplusBytes -= waiting == null ? 0 : waiting.surplusBytes();
        return waiting;
    }
}
