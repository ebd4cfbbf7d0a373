package dev.replicheck.testkit.internal.ledger;

import dev.replicheck.testkit.check.Invariant;
import java.util.function.Supplier;

/** Something that is not right yet. Waiting asks often, so the explanation is built only on demand. */
public record Finding(Invariant invariant, Supplier<Breach> explanation) {}
