package dev.replicheck.testkit.internal.search;

import dev.replicheck.testkit.internal.explore.Outcome;
import dev.replicheck.testkit.internal.explore.RunSpec;
import java.util.function.Function;

/** What a search does after a run. */
sealed interface Move {
    /** Nothing more is needed about this seed or plan. */
    Move ON = new On();

    /** Another run, and what to make of its outcome. */
    record Again(String label, RunSpec spec, Function<Outcome, Move> then) implements Move {}

    record Found(Finding finding) implements Move {}

    record On() implements Move {}
}
