package dev.replicheck.runtime.internal.state;

import dev.replicheck.runtime.entity.EntityId;
import dev.replicheck.runtime.internal.wire.ShapedValue;

/** What a primary needs from its worker for durable calls. */
public interface DurableHost {
    /** Makes a call part of the sender's state, and returns false if that has no room for it. */
    boolean offer(Replica sender, DurableField field, EntityId target, ShapedValue argument);

    int countUnderWay(Replica sender, DurableField field);
}
