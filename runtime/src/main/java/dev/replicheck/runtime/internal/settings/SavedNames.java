package dev.replicheck.runtime.internal.settings;

import dev.replicheck.runtime.reflect.SavedAs;
import java.util.ArrayList;
import java.util.List;

/** The names under which files, records and other nodes know a component class. */
public final class SavedNames {
    private SavedNames() {}

    /** Returns the name and then the former names. */
    static List<String> of(Class<?> type) {
        SavedAs savedAs = type.getAnnotation(SavedAs.class);
        List<String> names = new ArrayList<>(List.of(savedAs == null ? type.getSimpleName() : savedAs.value()));
        names.addAll(savedAs == null ? List.of() : List.of(savedAs.formerly()));
        return names;
    }

    /** As {@link #of}, having checked that files can hold them. */
    public static List<String> checked(Class<?> type) {
        List<String> names = of(type);
        for (String name : names) {
            if (!name.matches("\\p{Lu}[\\p{L}0-9_]*")) {
                throw new IllegalArgumentException(type.getName() + " cannot be saved as '" + name + "': a name is a"
                        + " capital letter, then letters, digits and underscores; set one with @SavedAs");
            }
        }
        return names;
    }
}
