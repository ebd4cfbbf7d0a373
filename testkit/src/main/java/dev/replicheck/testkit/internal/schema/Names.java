package dev.replicheck.testkit.internal.schema;

import dev.replicheck.runtime.Persist;
import dev.replicheck.runtime.reflect.SavedAs;
import java.lang.reflect.Field;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * What a component, a field, a record's component or a constant is called, and was called before. These are read from
 * the annotations here, and not asked of the runtime, whose use of them is in doubt.
 */
public record Names(String current, List<String> former) {
    public static Names ofComponent(Class<?> type) {
        SavedAs named = type.getAnnotation(SavedAs.class);
        return named == null
                ? new Names(type.getSimpleName(), List.of())
                : new Names(named.value(), List.of(named.formerly()));
    }

    public static Names ofMember(Field member) {
        Persist persist = member.getAnnotation(Persist.class);
        return new Names(member.getName(), persist == null ? List.of() : List.of(persist.formerly()));
    }

    /**
     * For each of {@code ours}, the one of {@code theirs} that is the same thing, or null. Current names are paired
     * first, since one thing's former name can be another's current one.
     */
    public static <T> List<@Nullable T> pair(List<Names> ours, List<T> theirs, Function<T, Names> namesOf) {
        List<T> free = new ArrayList<>(theirs);
        List<@Nullable T> partners = new ArrayList<>(Collections.nCopies(ours.size(), null));
        for (int round = 0; round < 2 && !free.isEmpty(); round++) {
            for (int i = 0; i < ours.size(); i++) {
                for (int j = 0; j < free.size() && partners.get(i) == null; j++) {
                    Names other = namesOf.apply(free.get(j));
                    if (round == 0
                            ? ours.get(i).current.equals(other.current)
                            : ours.get(i).overlaps(other)) {
                        partners.set(i, free.remove(j));
                    }
                }
            }
        }
        return partners;
    }

    public boolean overlaps(Names other) {
        return other == this || other.has(current) || (!former.isEmpty() && !Collections.disjoint(former, other.all()));
    }

    boolean has(String name) {
        return current.equals(name) || former.contains(name);
    }

    /** A field's names in records, such as {@code Chest.slots}. A former name may have its component already. */
    Names within(Names component) {
        List<String> all = new ArrayList<>();
        for (String holder : component.all()) {
            for (String name : all()) {
                all.add(name.contains(".") ? name : holder + "." + name);
            }
        }
        return of(all);
    }

    /** These names of a field, and the same within a component's current name if they are within any of its names. */
    Names alsoWithin(Names component) {
        if (component.former.isEmpty()) {
            return this;
        }
        List<String> all = all();
        for (String name : all()) {
            int dot = name.lastIndexOf('.');
            if (component.has(name.substring(0, dot))) {
                all.add(component.current + name.substring(dot));
            }
        }
        return of(all);
    }

    /** These names, with all of the other's among the former ones. */
    Names after(Names earlier) {
        if (earlier.former.isEmpty() && has(earlier.current)) {
            return this;
        }
        List<String> all = all();
        all.addAll(earlier.all());
        return of(all);
    }

    /** The first is the current one. */
    private static Names of(List<String> all) {
        List<String> distinct = List.copyOf(new LinkedHashSet<>(all));
        return new Names(distinct.get(0), distinct.subList(1, distinct.size()));
    }

    public List<String> all() {
        List<String> all = new ArrayList<>(former);
        all.add(0, current);
        return all;
    }
}
