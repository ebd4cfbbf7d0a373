package dev.replicheck.testkit.internal.ledger;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Numbers the keys of one entity, so that each of its many {@link Contents} can be a plain array. */
final class Keys {
    private static final int SLACK = 64;

    /** A key, with the value that was last set for it anywhere. */
    static final class Key {
        final Object name;
        final int number;

        @Nullable
        Object lastValue;

        private Key(Object name, int number) {
            this.name = name;
            this.number = number;
        }
    }

    private final Map<Object, Key> byName = new HashMap<>();
    private final List<Key> byNumber = new ArrayList<>();
    private int removals;

    @Nullable
    Key find(Object name) {
        return byName.get(name);
    }

    Key enter(Object name) {
        Key key = byName.get(name);
        if (key == null) {
            key = new Key(name, byNumber.size());
            byName.put(name, key);
            byNumber.add(key);
        }
        return key;
    }

    Object nameOf(int number) {
        return byNumber.get(number).name;
    }

    int count() {
        return byNumber.size();
    }

    /** Counts a removal that left a copy with so many keys, and says whether enough look dead to start afresh. */
    boolean isWornAfterRemoval(int left) {
        return ++removals > count() / 2 && count() > SLACK + 2 * left;
    }
}
