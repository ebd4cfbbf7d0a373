package dev.replicheck.testkit.internal.ledger;

import java.util.AbstractMap;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/**
 * One state of an entity. States of one entity share their keys and most of their values, so a copy costs an array, and
 * two equal ones are found equal by looking at those arrays alone.
 */
public final class Contents extends AbstractMap<Object, Object> {
    private final Subject subject;
    private Keys keys;
    private @Nullable Object[] values;
    private int size;

    /** An empty state. */
    public Contents(Subject subject) {
        this.subject = subject;
        keys = subject.keys();
        values = new Object[keys.count()];
    }

    /** A state that starts as another is now. */
    public Contents(Contents other) {
        subject = other.subject;
        keys = other.keys;
        values = other.values.clone();
        size = other.size;
    }

    /** Sets a key, or with null removes it. */
    public Change set(Object name, @Nullable Object value) {
        return set(name, value, false);
    }

    /** As {@link #set}, but may keep an equal value that another state holds in place of this one. */
    Change setOrShare(Object name, @Nullable Object value) {
        return set(name, value, true);
    }

    /** True only if the two are equal. Some that are equal get false. */
    public boolean isPlainlyEqualTo(Contents other) {
        if (size != other.size || keys != other.keys) {
            return false;
        }
        for (int number = 0; number < values.length; number++) {
            if (!Change.same(values[number], other.valueAt(number))) {
                return false;
            }
        }
        return true;
    }

    @Override
    public @Nullable Object get(Object name) {
        Keys.Key key = keys.find(name);
        return key == null ? null : valueAt(key.number);
    }

    @Override
    public boolean containsKey(Object name) {
        return get(name) != null;
    }

    @Override
    public int size() {
        return size;
    }

    @Override
    public void forEach(BiConsumer<? super Object, ? super Object> action) {
        for (int number = 0; number < values.length; number++) {
            Object value = values[number];
            if (value != null) {
                action.accept(keys.nameOf(number), value);
            }
        }
    }

    /** The entries of this instant. */
    @Override
    public Set<Entry<Object, Object>> entrySet() {
        Map<Object, Object> entries = new LinkedHashMap<>();
        forEach(entries::put);
        return entries.entrySet();
    }

    private Change set(Object name, @Nullable Object value, boolean share) {
        if (keys != subject.keys()) {
            renumber();
        }
        if (value == null) {
            return discard(name);
        }
        Keys.Key key = keys.enter(name);
        if (!share || !Change.same(key.lastValue, value)) {
            key.lastValue = value;
        }
        if (key.number >= values.length) {
            values = Arrays.copyOf(values, Math.max(keys.count(), 2 * values.length));
        }
        Object old = values[key.number];
        values[key.number] = key.lastValue;
        size += old == null ? 1 : 0;
        return new Change(key.name, old, key.lastValue);
    }

    private Change discard(Object name) {
        Keys.Key key = keys.find(name);
        Object old = key == null ? null : valueAt(key.number);
        if (key != null && old != null) {
            values[key.number] = null;
            // Or a map whose keys come and go would grow with the length of the run.
            if (keys.isWornAfterRemoval(--size)) {
                subject.forgetKeys();
            }
        }
        return new Change(name, old, null);
    }

    private void renumber() {
        Contents old = new Contents(this);
        keys = subject.keys();
        values = new Object[size];
        size = 0;
        old.forEach(this::set);
    }

    private @Nullable Object valueAt(int number) {
        return number < values.length ? values[number] : null;
    }
}
