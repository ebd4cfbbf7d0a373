package dev.replicheck.testkit.internal.schema;

import dev.replicheck.runtime.internal.codec.TypeRef;
import java.util.List;

/** One field of one entity through all the builds that have declared it, under whichever names. */
public final class Lineage {
    /** What reports call it in every build, so that its story is one. */
    final String label;

    private final List<TypeRef> firstTypes;
    private boolean hasOneType = true;
    private Names names;

    Lineage(String label, Names names, List<TypeRef> types) {
        this.label = label;
        this.names = names;
        firstTypes = types;
    }

    public Names names() {
        return names;
    }

    void declaredAgain(Names now, List<TypeRef> types) {
        names = now.after(names);
        hasOneType &= types.equals(firstTypes);
    }

    /** A build may save a field that it only carries under its own name for the component. */
    void heldBy(Names component) {
        names = names.alsoWithin(component);
    }

    /** Whether every build gives it the same Java types, so that any of them reads its bytes. */
    public boolean hasOneType() {
        return hasOneType;
    }
}
