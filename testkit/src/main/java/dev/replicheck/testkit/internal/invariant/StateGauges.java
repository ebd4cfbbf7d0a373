package dev.replicheck.testkit.internal.invariant;

import static dev.replicheck.testkit.internal.run.Gauge.Family.STATE;

import dev.replicheck.testkit.internal.run.Gauge.Topic;
import dev.replicheck.testkit.internal.run.Gauges;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Shows a guided search the shape of the state that authorities hold. It checks nothing.
 *
 * <p>Each value is taken apart into {@linkplain Leaf leaves}. The leaves with one path, over all entities and all
 * entries of a map, form a group. The first few members of a group have a gauge each. The group has gauges for the
 * values of any member, for their sum, and for how many are alike. Maps show their sizes, their keys, and which keys they
 * hold together, since one item may be of use only with another.
 */
final class StateGauges {
    private static final int MOST_SINGLE_MEMBERS = 8;

    private static final class Group {
        final Set<String> singles = new HashSet<>();
        final Map<Double, Integer> alike = new HashMap<>();
        int members;
        double sum;
    }

    private final Gauges gauges;
    private final Map<String, Group> groups = new HashMap<>();
    private int entities;

    StateGauges(Gauges gauges) {
        this.gauges = gauges;
    }

    /** The gauges of one entity. */
    final class OfEntity {
        private final String name;
        private final Map<StateKey, List<NumericPart>> held = new HashMap<>();
        private final Map<String, Integer> sizes = new HashMap<>();
        private final Map<String, Long> keySetHashes = new HashMap<>();
        private boolean exists;

        OfEntity(String name) {
            this.name = name;
        }

        /** A new authority may start from an older state. */
        void gained(StateTable state) {
            become(true, state);
        }

        void ended() {
            become(false, new StateTable());
        }

        private void become(boolean existing, StateTable state) {
            if (exists != existing) {
                exists = existing;
                entities += existing ? 1 : -1;
                gauges.holds(STATE.about("entities"), "entities", true, entities, name);
            }
            Set<StateKey> keys = new HashSet<>(held.keySet());
            keys.addAll(state.keys());
            keys.stream().sorted(Comparator.comparing(StateKey::toString)).forEach(key -> set(key, state.get(key)));
        }

        void set(StateKey key, @Nullable Object value) {
            String field = key.field.name;
            Topic topic = STATE.about(field);
            Object entry = key.field.thaw(key.entry);
            List<NumericPart> after = value == null ? List.of() : NumericPart.allOf(field, key.field.thaw(value));
            List<NumericPart> before = value == null ? held.remove(key) : held.put(key, after);
            if (entry != null && (before == null) != (value == null)) {
                int size = sizes.merge(field, value == null ? -1 : 1, Integer::sum);
                gauges.holds(STATE.about(field + " size"), name + " " + field + " size", true, size, name);
                double keyHash = 0;
                for (NumericPart leaf : NumericPart.allOf(field + " key", entry)) {
                    gauges.saw(topic, leaf.path(), leaf.isNumber(), leaf.value(), name);
                    keyHash = Gauges.hash(keyHash + 1, leaf.value());
                }
                long keySet = keySetHashes.merge(field, (long) keyHash, (others, toggled) -> others ^ toggled);
                gauges.saw(STATE.about(field + " keys"), field + " keys", false, (double) keySet, name);
            }
            List<NumericPart> gone = new ArrayList<>(before == null ? List.of() : before);
            List<NumericPart> come =
                    after.stream().filter(leaf -> !gone.remove(leaf)).toList();
            gone.forEach(leaf -> count(leaf, -1));
            come.forEach(leaf -> count(leaf, 1));
            gone.forEach(leaf -> showGroup(leaf));
            for (NumericPart leaf : come) {
                showGroup(leaf);
                showMember(topic, entry == null ? name : name + " " + key, leaf);
            }
        }

        private void count(NumericPart leaf, int change) {
            Group group = groupOf(leaf);
            group.members += change;
            group.sum += change * leaf.value();
            group.alike.merge(leaf.value(), change, (count, more) -> count + more == 0 ? null : count + more);
        }

        private void showMember(Topic topic, String member, NumericPart leaf) {
            Group group = groupOf(leaf);
            if (group.singles.size() < MOST_SINGLE_MEMBERS) {
                group.singles.add(member);
            }
            if (group.singles.contains(member)) {
                gauges.holds(topic, member + " " + leaf.path(), leaf.isNumber(), leaf.value(), name);
            }
            if (group.singles.size() == MOST_SINGLE_MEMBERS) {
                gauges.saw(topic, "any " + leaf.path(), leaf.isNumber(), leaf.value(), name);
            }
        }

        private void showGroup(NumericPart leaf) {
            Group group = groupOf(leaf);
            if (group.members > 1) {
                Topic topic = STATE.about("all " + leaf.path());
                String alike = leaf.path() + (leaf.isConstant() ? " at " + leaf.value() : " alike");
                gauges.saw(topic, alike, true, group.alike.getOrDefault(leaf.value(), 0), name);
                if (leaf.isNumber()) {
                    gauges.saw(topic, "sum of " + leaf.path(), true, group.sum, name);
                }
            }
        }

        private Group groupOf(NumericPart leaf) {
            return groups.computeIfAbsent(leaf.path(), path -> new Group());
        }
    }
}
