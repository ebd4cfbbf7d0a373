package dev.replicheck.testkit.internal.invariant;

import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Some fields of one entity, such as those that one build declares. Immutable. */
public final class KnownFields {
    /** For a layer that has only one build. */
    static final KnownFields ANY = new KnownFields(List.of(), field -> false);

    private final Map<StateField, StateField> fields = new LinkedHashMap<>();
    private final Predicate<StateField> converts;

    /** {@code converts} says which fields of other builds the program's own code may turn into anything. */
    public KnownFields(Collection<? extends StateField> declared, Predicate<StateField> converts) {
        declared.forEach(field -> fields.putIfAbsent(field, field));
        this.converts = converts;
    }

    /** The declaration here of a field of any build, or null. */
    @Nullable
    StateField find(StateField field) {
        return this == ANY ? field : fields.get(field);
    }

    boolean has(StateField field) {
        return find(field) != null;
    }

    /** The fields that this build is to take over unchanged, of those that an earlier authority had. */
    KnownFields inherited(KnownFields earlier, boolean throughTheStore) {
        if (earlier == ANY || (earlier == this && !throughTheStore)) {
            return earlier;
        }
        Predicate<StateField> isSaved = field -> field.persisted && fields.getOrDefault(field, field).persisted;
        return new KnownFields(
                earlier.fields.values().stream()
                        .filter(field -> !converts.test(field) && (!throughTheStore || isSaved.test(field)))
                        .toList(),
                converts);
    }

    /** These, and those of the others that are not among them. */
    KnownFields plus(KnownFields others) {
        if (this == ANY || fields.keySet().containsAll(others.fields.keySet())) {
            return this;
        }
        List<StateField> all = new ArrayList<>(fields.values());
        all.addAll(others.fields.values());
        return new KnownFields(all, converts);
    }

    Collection<StateField> all() {
        return fields.values();
    }
}
