package dev.replicheck.simnet.internal;

/** Checks the probabilities that users pass. */
public final class Probabilities {
    private Probabilities() {}

    public static double require(String what, double probability) {
        if (!(probability >= 0 && probability <= 1)) {
            throw new IllegalArgumentException(what + " must be from 0 to 1 (0.05 is 5%), but was " + probability);
        }
        return probability;
    }
}
