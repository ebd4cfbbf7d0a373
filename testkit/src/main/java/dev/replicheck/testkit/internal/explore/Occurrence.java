package dev.replicheck.testkit.internal.explore;

import dev.replicheck.testkit.internal.plan.Trigger;

/**
 * One occurrence of a moment. Times count from the start of the exploration.
 *
 * @param kindNumber how many other kinds had come before the first of this one
 * @param number its number among those of this kind and subject
 * @param earlier the last instant before this one at which they came, or -1
 * @param inInstant its number among those of this instant
 */
record Occurrence(String kind, int kindNumber, String subject, long time, int number, long earlier, int inInstant) {
    Occurrence next(long now) {
        return now == time
                ? new Occurrence(kind, kindNumber, subject, now, number + 1, earlier, inInstant + 1)
                : new Occurrence(kind, kindNumber, subject, now, number + 1, time, 1);
    }

    Trigger counted(long offset) {
        return new Trigger(0, new Trigger.Moment(kind, subject, number, offset));
    }

    /** Counts from half-way back to the occurrence before, which leaves both the most room to move. */
    Trigger nearby(long offset) {
        long from = earlier < 0 ? 0 : (earlier + time + 1) / 2;
        return new Trigger(from, new Trigger.Moment(kind, subject, inInstant, offset));
    }
}
