package dev.replicheck.testkit.internal.ledger;

import dev.replicheck.testkit.check.Version;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One invariant's watch over one entity.
 *
 * <p>In each call the copy already has its new contents, and still has its old version and role.
 */
public interface Checker {
    /** The arbiter gave a node an epoch, which the node may not know yet. The node is empty if it has no name yet. */
    default void granted(String node, long epoch) {}

    default void gained(Copy copy, Version version, List<Change> changes) {}

    default void wrote(Copy copy, Change change) {}

    /** A write that by design raises no event. */
    default void wroteSilently(Copy copy, Change change) {
        wrote(copy, change);
    }

    /** A proxy changed a loose key. */
    default void sampled(Copy copy, Change change) {}

    default void published(Copy copy, Version version) {}

    default void applied(Copy copy, Version version, List<Change> changes) {}

    default void raised(Copy copy, Change event) {}

    default void saving(Copy copy, Version version) {}

    default void saved(Version version) {}

    default void dropped(Copy copy) {}

    /** A node crashed or had its lease revoked, whether or not it holds a copy. */
    default void failed(String node) {}

    /** The simulation's event in which the entity changed has ended. */
    default void eventEnded() {}

    /** What must yet come right once faults have ended, or null. The answer may change only with a report. */
    default @Nullable Finding unsettled() {
        return null;
    }

    /** The run has healed and is about to end. */
    default void runEnded() {}
}
