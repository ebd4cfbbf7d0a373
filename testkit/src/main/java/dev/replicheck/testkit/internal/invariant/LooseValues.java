package dev.replicheck.testkit.internal.invariant;

import static dev.replicheck.testkit.check.Invariant.PUBLISHED_STATES;

import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** I1 for keys that travel apart from versions: a proxy may skip values, but takes none that is old or made up. */
final class LooseValues {
    private static final int KEPT = 64;
    private static final int HASH_BITS = 14;

    /** The last values of one key in a ring, and for each proxy the number of the one that it holds. */
    private static final class PastValues {
        final @Nullable Object[] values = new Object[KEPT];
        final Map<Copy, Long> held = new HashMap<>();

        /** The hashes of the values that have left the ring. */
        final BitSet forgotten = new BitSet(0);

        long count;
    }

    private final CheckedEntity checked;
    private final Map<StateKey, PastValues> histories = new HashMap<>();

    LooseValues(CheckedEntity checked) {
        this.checked = checked;
    }

    void written(StateKey key, @Nullable Object value) {
        PastValues history = histories.computeIfAbsent(key, unused -> new PastValues());
        int place = (int) (history.count++ % KEPT);
        if (history.count > KEPT) {
            history.forgotten.set(hashOf(key, history.values[place]));
        }
        history.values[place] = value;
    }

    /** An authority whose state lacks a field of another build's sends that build's proxies back to its default. */
    void gained(Copy authority) {
        forget(authority);
        if (authority.declared.hasLoose) {
            for (StateKey key : authority.contents.keys()) {
                if (key.field.loose) {
                    written(key, authority.get(key));
                }
            }
        }
        for (StateKey key : histories.keySet()) {
            if (!authority.answersFor.has(key.field)) {
                written(key, key.field.fallback());
            }
        }
    }

    void check(Copy copy, Change change) {
        PastValues history = histories.computeIfAbsent(change.key(), unused -> new PastValues());
        long held = history.held.getOrDefault(copy, 0L);
        long oldestKept = history.count - KEPT;
        if (held < oldestKept && history.forgotten.get(hashOf(change.key(), change.to()))) {
            // It may be an occurrence that is forgotten, however recent another is, and so proves nothing.
            return;
        }
        for (long number = Math.max(held, oldestKept); number < history.count; number++) {
            if (change.field().alike(history.values[(int) (number % KEPT)], change.to())) {
                history.held.put(copy, number);
                return;
            }
        }
        String problem = copy.node() + " took " + change.key().text(change.to()) + " for "
                + change.key() + " in " + checked.name()
                + ", which no authority wrote after " + change.key().text(change.from());
        checked.report(PUBLISHED_STATES, copy.node(), List.of(change), problem);
    }

    void forget(Copy copy) {
        if (copy.declared.hasLoose) {
            histories.values().forEach(history -> history.held.remove(copy));
        }
    }

    /** It takes the high bits of a product, since the low bits of all round floats are zero. */
    private static int hashOf(StateKey key, @Nullable Object value) {
        return (0x9E3779B9 * key.field.stableHashOf(value)) >>> (Integer.SIZE - HASH_BITS);
    }
}
