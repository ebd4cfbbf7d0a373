package dev.replicheck.testkit.internal.invariant;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Some fields of one entity, such as those that one build declares. Immutable. */
public final class KnownFields {
    /** For a layer that has only one build. */
    static final KnownFields ANY = new KnownFields(List.of(), field -> false);

    final List<StateField> all;
    final boolean hasLoose;
    private final Predicate<StateField> converts;

    /** {@code converts} says which fields of other builds the program's own code may turn into anything. */
    public KnownFields(List<? extends StateField> declared, Predicate<StateField> converts) {
        all = List.copyOf(declared);
        this.converts = converts;
        boolean isAnyLoose = false;
        for (StateField field : all) {
            isAnyLoose |= field.loose;
        }
        hasLoose = isAnyLoose;
    }

    /** The declaration here of a field of any build, or null. */
    @Nullable
    StateField find(StateField field) {
        int index = all.indexOf(field);
        return index >= 0 ? all.get(index) : this == ANY ? field : null;
    }

    boolean has(StateField field) {
        return find(field) != null;
    }

    /** The fields that this build is to take over unchanged, of those that an earlier authority had. */
    KnownFields inherited(KnownFields earlier, boolean throughTheStore) {
        if (earlier == ANY || (earlier == this && !throughTheStore)) {
            return earlier;
        }
        List<StateField> kept = new ArrayList<>();
        for (StateField field : earlier.all) {
            StateField own = find(field);
            boolean isSaved = field.persisted && (own == null || own.persisted);
            if ((!throughTheStore || isSaved) && (own == field || !converts.test(field))) {
                kept.add(field);
            }
        }
        return new KnownFields(kept, converts);
    }

    /** These, and those of the others that are not among them. */
    KnownFields plus(KnownFields others) {
        if (this == ANY || this == others || all.containsAll(others.all)) {
            return this;
        }
        return new KnownFields(
                Stream.concat(all.stream(), others.all.stream()).distinct().toList(), converts);
    }
}
