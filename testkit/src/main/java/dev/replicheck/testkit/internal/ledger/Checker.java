package dev.replicheck.testkit.internal.ledger;

import dev.replicheck.testkit.check.Invariant;
import dev.replicheck.testkit.check.Version;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * One invariant's watch over one entity.
 *
 * <p>In each call the copy already has its new contents, and still has its old version and role. This is a class
 * because every change goes to every checker, and a call through an interface costs more.
 */
public abstract class Checker {
    /** Something that is not right yet. Waiting asks often, so the explanation is built only on demand. */
    public record Unsettled(Invariant invariant, Supplier<Breach> explanation) {}

    /** The arbiter gave a node an epoch, which the node may not know yet. */
    public void granted(String node, long epoch) {}

    public void gained(Copy copy, Version version, List<Change> changes) {}

    public void wrote(Copy copy, Change change) {}

    /** A write that by design raises no event. */
    public void wroteSilently(Copy copy, Change change) {
        wrote(copy, change);
    }

    /** A proxy changed a loose key. */
    public void sampled(Copy copy, Change change) {}

    public void published(Copy copy, Version version) {}

    public void applied(Copy copy, Version version, List<Change> changes) {}

    public void raised(Copy copy, Change event) {}

    public void saving(Copy copy, Version version) {}

    public void saved(Version version) {}

    public void dropped(Copy copy) {}

    /** A node crashed or had its lease revoked, whether or not it holds a copy. */
    public void failed(String node) {}

    /** The simulation's event in which the entity changed has ended. */
    public void eventEnded() {}

    /** What must yet come right once faults have ended, or null. The answer may change only with a report. */
    public @Nullable Unsettled unsettled() {
        return null;
    }

    /** The run has healed and is about to end. */
    public void runEnded() {}
}
