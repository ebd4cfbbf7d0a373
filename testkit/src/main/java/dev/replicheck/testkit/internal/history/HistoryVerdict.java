package dev.replicheck.testkit.internal.history;

import java.util.List;

/** What the check made of a history. */
public sealed interface HistoryVerdict<O> {
    /** Some order explains every answer. */
    record Valid<O>() implements HistoryVerdict<O> {}

    /**
     * No order does.
     *
     * @param culprit the first answer that no order of the operations called before it can explain
     * @param allowed what the model answers in its place, in the orders that explain every earlier answer. It is empty
     *     if the steps ran out on the way to that.
     */
    record Invalid<O>(HistoryEntry<O> culprit, List<Answer> allowed) implements HistoryVerdict<O> {}

    /** The steps ran out on the entries of one key. */
    record Undecided<O>(List<HistoryEntry<O>> entries) implements HistoryVerdict<O> {}
}
