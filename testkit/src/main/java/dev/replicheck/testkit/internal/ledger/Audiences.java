package dev.replicheck.testkit.internal.ledger;

import java.util.List;

/** Which copies may see which keys, as of one publication. Immutable, and equal to another that says the same. */
public interface Audiences {
    /** Every copy sees every key. */
    Audiences EVERYONE = new Audiences() {
        @Override
        public boolean shows(Copy copy, Object key) {
            return true;
        }

        @Override
        public List<String> hiddenFrom(Copy copy) {
            return List.of();
        }
    };

    boolean shows(Copy copy, Object key);

    /** The names of the fields that a copy may not see. */
    List<String> hiddenFrom(Copy copy);
}
