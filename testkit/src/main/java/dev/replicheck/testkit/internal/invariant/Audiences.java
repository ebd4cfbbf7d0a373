package dev.replicheck.testkit.internal.invariant;

import java.util.List;

/** Which copies may see which fields, as of one publication. Immutable, and equal to another that says the same. */
public interface Audiences {
    /** Every copy sees every field. */
    Audiences EVERYONE = new Audiences() {
        @Override
        public boolean shows(Copy copy, StateField field) {
            return true;
        }

        @Override
        public List<String> hiddenFrom(Copy copy) {
            return List.of();
        }
    };

    boolean shows(Copy copy, StateField field);

    /** The names of the fields that a copy may not see. */
    List<String> hiddenFrom(Copy copy);
}
