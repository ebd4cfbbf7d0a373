package dev.replicheck.testkit.internal.search;

import dev.replicheck.testkit.internal.explore.Outcome;
import java.util.List;

/**
 * Decides which runs come next, and runs nothing itself.
 *
 * <p>Only the first of a batch is certain. The others are guesses at what will be wanted after it, for idle threads to
 * begin. Outcomes are heard one at a time, each for the run that then stands first, and a guess that is no longer
 * proposed is thrown away. So the number of threads changes no result, provided that the first of a batch depends only
 * on the outcomes heard, and not on how large the batches were.
 */
interface Proposer {
    /** Up to {@code most} different runs, or none when it has finished. */
    List<Attempt> propose(int most);

    /** Takes the outcome of the first run proposed. */
    void heard(Outcome outcome);
}
