package dev.replicheck.testkit.internal.history;

/** The work that a search may still do. Memory is paid for in steps too, so one number bounds both, on any machine. */
final class StepBudget {
    private static final int BYTES_PER_STEP = 4;
    private static final int BYTES_SCANNED_PER_STEP = 16;

    /** Ends a search from wherever it is. */
    static final class Spent extends RuntimeException {
        private static final long serialVersionUID = 1;

        Spent() {
            super(null, null, false, false);
        }
    }

    private long left;

    StepBudget(long steps) {
        left = steps;
    }

    void step() {
        spend(1);
    }

    /** Pays for looking through a value that is not kept. */
    void scan(long bytes) {
        spend(bytes / BYTES_SCANNED_PER_STEP);
    }

    void keep(long bytes) {
        spend(bytes / BYTES_PER_STEP);
    }

    private void spend(long steps) {
        left -= steps;
        if (left < 0) {
            throw new Spent();
        }
    }
}
