package dev.replicheck.runtime.internal.link;

import static java.util.Objects.requireNonNullElse;

import dev.replicheck.runtime.internal.codec.Bytes;
import dev.replicheck.runtime.internal.node.NodeLoop;
import dev.replicheck.runtime.internal.node.StoreRequest;
import dev.replicheck.runtime.internal.record.StoreStamp;
import dev.replicheck.runtime.internal.wire.DirectoryMessage.StampRead;
import dev.replicheck.runtime.store.StoredRecord;
import org.jspecify.annotations.Nullable;

/** A worker's half of the proof that it shares the coordinator's store. It only reads, since its store may be another's. */
final class StampReader {
    private final NodeLoop loop;
    private @Nullable StoreRequest<StoredRecord> request;

    StampReader(NodeLoop loop) {
        this.loop = loop;
    }

    void answer(Peer coordinator) {
        abandon();
        request = new StoreRequest<>(
                loop,
                "read the coordinator's stamp",
                store -> store.restore(StoreStamp.ID, 0, 0),
                stored -> coordinator.send(new StampRead(
                        Peer.printable(loop.environment().store().description()),
                        requireNonNullElse(stored.data(), Bytes.NONE))));
        request.attempt();
    }

    void abandon() {
        if (request != null) {
            request.abandon();
            request = null;
        }
    }
}
