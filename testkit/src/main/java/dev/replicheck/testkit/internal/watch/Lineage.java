package dev.replicheck.testkit.internal.watch;

import dev.replicheck.runtime.internal.codec.TypeRef;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** One field of one entity through all the builds that have declared it, under whichever names. */
final class Lineage {
    /** What reports call it in every build, so that its story is one. */
    final String label;

    private final Set<List<TypeRef>> types = new HashSet<>();
    private Names names;

    Lineage(String label, Names names) {
        this.label = label;
        this.names = names;
    }

    Names names() {
        return names;
    }

    void declared(Names now, List<TypeRef> keyAndValue) {
        names = now.after(names);
        types.add(keyAndValue);
    }

    /** A build may save a field that it only carries under its own name for the component. */
    void heldBy(Names component) {
        names = names.alsoWithin(component);
    }

    /** Whether every build gives it the same Java types, so that any of them reads its bytes. */
    boolean hasOneType() {
        return types.size() <= 1;
    }
}
