package dev.replicheck.testkit.history;

/**
 * What callers asked of a system, and what they were told. When the run ends, it must be linearizable: there must be
 * one order of the operations in which the {@link Model} gives the same answers, and in which an operation that ended
 * before another was called comes first. "Before" is the order in which your code records them, also at one instant.
 *
 * @param <O> the type of the operations
 */
public interface History<O> {
    /**
     * Records that an operation begins. Call this before the request is sent, and end the result when the reply comes.
     *
     * @param client names the caller in reports. One client may have several operations under way.
     * @param operation a value that does not change afterwards, such as a record
     */
    Operation call(String client, O operation);

    /**
     * Sets how much work the check may do for each key. Past it the verdict is "undecided", which fails the test. The
     * default is 25 million steps. A step keeps at most about 4 bytes, so this bounds the check's memory too.
     */
    History<O> stepLimit(long steps);
}
