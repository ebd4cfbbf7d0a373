package dev.replicheck.testkit.internal.search;

/** What a guided search holds against a gauge or a topic: the runs spent on it, less what they have paid back. */
final class WastedRuns {
    /** Keeps what has just made progress from taking all the runs. */
    private static final int LEAST = 8;

    private static final double MOST_FORGIVEN = 0.7;
    private static final double FORGIVEN_PER_GROWTH = 4;

    private double runs;

    double runs() {
        return LEAST + runs;
    }

    void spend() {
        runs++;
    }

    /**
     * Notes that a run found new cells. If it was not {@code steered} from here, that counts against: what other runs keep
     * finding by the way needs no help. And one cell more means little where there are many.
     */
    void found(int newCells, int allCells, boolean steered) {
        if (newCells > 0) {
            runs = steered ? runs * (1 - Math.min(MOST_FORGIVEN, FORGIVEN_PER_GROWTH * newCells / allCells)) : runs + 1;
        }
    }
}
