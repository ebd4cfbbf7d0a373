package dev.replicheck.runtime.internal.state;

import dev.replicheck.runtime.PendingSave;
import dev.replicheck.runtime.internal.wire.CallMessage.Notice;

/** What a primary needs from its worker. */
public interface Authority {
    /** Returns whether a write may be accepted at this instant. */
    boolean canWrite();

    /** Hears that there is something to publish, and whether it must be saved too. */
    void changed(boolean persisted);

    /** Publishes the writes and RPCs so far, ahead of the tick's end. */
    void publishNow();

    /** Sends an unreliable RPC. */
    void notice(Notice notice);

    PendingSave whenSaved();
}
