package dev.replicheck.testkit.internal.ledger;

import dev.replicheck.testkit.check.Invariant;
import dev.replicheck.testkit.internal.story.Dispute;
import org.jspecify.annotations.Nullable;

/** A broken invariant. */
public final class Violation extends AssertionError implements Dispute.Source {
    private static final long serialVersionUID = 1;

    private final Invariant invariant;
    private final String problem;
    private final transient @Nullable Dispute dispute;

    public Violation(Invariant invariant, String problem, @Nullable Dispute dispute) {
        super(invariant.id() + " " + invariant + ": " + problem);
        this.invariant = invariant;
        this.problem = problem;
        this.dispute = dispute;
    }

    public Invariant invariant() {
        return invariant;
    }

    /** The message without the invariant's name. */
    public String problem() {
        return problem;
    }

    @Override
    public @Nullable Dispute dispute() {
        return dispute;
    }
}
