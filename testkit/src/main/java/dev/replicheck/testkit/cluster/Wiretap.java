package dev.replicheck.testkit.cluster;

import java.util.List;
import org.assertj.core.api.AssertProvider;

/** The messages that nodes have sent since {@link Cluster#tap}, heartbeats aside. Narrowed taps are live views. */
public interface Wiretap extends AssertProvider<WiretapAssert> {
    /** Narrows to what this node sent. */
    Wiretap from(ClusterNode sender);

    /** Narrows to what was sent to this node, whether or not it arrived. */
    Wiretap to(ClusterNode receiver);

    /** Narrows to the state, RPCs and handovers of this entity. */
    Wiretap about(Replicas<?> entity);

    /** Narrows to datagrams. */
    Wiretap datagrams();

    /** The bytes of the messages, with their framing and without the headers of TCP and UDP. */
    long bytes();

    /** The kind of each message in the order sent, such as {@code Snapshot}, {@code Delta} or {@code Despawn}. A snapshot or delta of over 64 KiB goes to a client as several of {@code Piece}, of which the last counts as the whole. Bytes that are no message of this protocol are {@code Undecodable}. */
    List<String> messages();

    /** Whether some message holds this run of bytes. */
    boolean carried(byte[] bytes);

    /** Forgets the messages in this view, and goes on collecting. */
    void clear();
}
