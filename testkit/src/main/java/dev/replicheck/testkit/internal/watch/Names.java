package dev.replicheck.testkit.internal.watch;

import dev.replicheck.runtime.Persist;
import dev.replicheck.runtime.reflect.SavedAs;
import java.lang.reflect.Field;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.BiPredicate;
import java.util.function.Function;
import java.util.stream.Stream;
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
        List<BiPredicate<Names, Names>> rounds = List.of((a, b) -> a.current.equals(b.current), Names::overlaps);
        for (BiPredicate<Names, Names> isSame : rounds) {
            for (int i = 0; i < ours.size(); i++) {
                for (int j = 0; partners.get(i) == null && j < free.size(); j++) {
                    if (isSame.test(ours.get(i), namesOf.apply(free.get(j)))) {
                        partners.set(i, free.remove(j));
                    }
                }
            }
        }
        return partners;
    }

    public boolean overlaps(Names other) {
        return other.has(current) || former.stream().anyMatch(other::has);
    }

    boolean has(String name) {
        return current.equals(name) || former.contains(name);
    }

    /** A field's names in records, such as {@code Chest.slots}. A former name may have its component already. */
    Names within(Names component) {
        List<String> all = component
                .all()
                .flatMap(holder -> all().map(name -> name.contains(".") ? name : holder + "." + name))
                .distinct()
                .toList();
        return new Names(all.get(0), all.subList(1, all.size()));
    }

    /** These names of a field, and the same within a component's current name if they are within any of its names. */
    Names alsoWithin(Names component) {
        List<String> more = all().filter(name -> component.has(name.substring(0, name.lastIndexOf('.'))))
                .map(name -> component.current + name.substring(name.lastIndexOf('.')))
                .toList();
        return after(new Names(current, more));
    }

    /** These names, with all of the other's among the former ones. */
    Names after(Names earlier) {
        return new Names(
                current,
                Stream.concat(former.stream(), earlier.all()).distinct().toList());
    }

    private Stream<String> all() {
        return Stream.concat(Stream.of(current), former.stream());
    }
}
