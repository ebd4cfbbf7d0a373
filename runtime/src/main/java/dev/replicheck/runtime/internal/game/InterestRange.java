package dev.replicheck.runtime.internal.game;

/** The distances at which a client gains and loses an entity. */
public record InterestRange(float enter, float leave) {
    public InterestRange {
        if (!(enter > 0 && enter <= leave && Float.isFinite(leave))) {
            throw new IllegalArgumentException(
                    "Interest needs 0 < enter <= leave, but enter is " + enter + " and leave is " + leave);
        }
    }
}
