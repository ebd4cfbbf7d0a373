package dev.replicheck.runtime.internal.coordinator;

import dev.replicheck.runtime.internal.link.Peer;
import dev.replicheck.runtime.internal.wire.LinkMessage.ServerHello;
import dev.replicheck.runtime.internal.wire.Message;

/** A worker or gateway that is connected to the coordinator. */
final class Party {
    final Peer peer;
    final ServerHello hello;
    /** The worker's incarnation, or 0 for a gateway. */
    final int incarnation;
    /** Whether it has been told that it is admitted. */
    boolean welcomed;

    private final Journal journal;

    Party(Peer peer, ServerHello hello, int incarnation, Journal journal) {
        this.peer = peer;
        this.hello = hello;
        this.incarnation = incarnation;
        this.journal = journal;
    }

    /** Sends a message once all that it may reflect is stored. */
    void tell(Message message) {
        journal.whenStored(() -> peer.send(message));
    }
}
