package dev.replicheck.testkit.internal.probe;

import dev.replicheck.runtime.internal.probe.CopyView;

/** Says which nodes of a settled cluster should hold an entity. Only the cluster knows its game's rules for that. */
@FunctionalInterface
public interface Interest {
    /** What is expected of one node. */
    enum Expectation {
        HOLDS,
        DOES_NOT_HOLD,
        /** Such as within the margin of a border. */
        EITHER
    }

    /** What is expected of a node that is up, for the entity whose authority this is. */
    Expectation of(String node, CopyView authority);
}
