package dev.replicheck.testkit.internal.watch;

import dev.replicheck.runtime.entity.EntityId;
import dev.replicheck.runtime.internal.codec.Bytes;
import dev.replicheck.runtime.internal.wire.Answer;
import dev.replicheck.runtime.internal.wire.CallMessage.Result;
import dev.replicheck.runtime.internal.wire.Caller;
import dev.replicheck.runtime.internal.wire.EntityVersion;
import dev.replicheck.runtime.internal.wire.Envelope;
import dev.replicheck.runtime.internal.wire.LinkMessage.ClientHello;
import dev.replicheck.runtime.internal.wire.LinkMessage.Goodbye;
import dev.replicheck.runtime.internal.wire.LinkMessage.Refusal;
import dev.replicheck.runtime.internal.wire.Message;
import dev.replicheck.runtime.internal.wire.StateMessage.Snapshot;
import dev.replicheck.runtime.internal.wire.StateMessage.Synced;
import dev.replicheck.runtime.internal.wire.Wire;
import dev.replicheck.testkit.internal.network.HostStream;
import java.io.ByteArrayOutputStream;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Taps a gateway's or a worker's end of a stream, and reads what goes onto the wire. */
final class StreamWatch implements HostStream.Tap {
    private static final EntityId ANY = new EntityId(1);
    private static final byte SNAPSHOT = tagOf(
            new Snapshot(new Envelope(ANY, EntityVersion.NONE, 0, null, null), Bytes.NONE, List.of(), 0, List.of()));
    private static final byte RESULT = tagOf(new Result(ANY, new Caller("", false, 0), 0, Answer.RAN));
    private static final byte SYNCED = tagOf(new Synced());
    private static final byte GOODBYE = tagOf(new Goodbye());

    private final ClusterWatch cluster;
    private final NodeWatch node;
    private final HostStream stream;

    /** The start of what a client has said, until its hello is whole. */
    private @Nullable ByteArrayOutputStream greeting;

    private @Nullable NeedToKnow client;
    private @Nullable SlowReaderWatch slowReader;
    private long key;
    private long heardAt;
    private boolean isParting;
    private boolean isSynced;

    StreamWatch(ClusterWatch cluster, NodeWatch node, HostStream stream) {
        this.cluster = cluster;
        this.node = node;
        this.stream = stream;
        greeting = node.isWorker() ? null : new ByteArrayOutputStream();
    }

    @Override
    public void onRead(byte[] bytes, int from, int to) {
        heardAt = cluster.checks.world.now();
        // A goodbye has no fields, and is the last that a client says.
        isParting = slowReader != null && bytes[to - 1] == GOODBYE;
        if (greeting != null) {
            greeting.write(bytes, from, to - from);
            Frames.read(greeting.toByteArray(), false, (frame, message) -> {
                if (greeting != null && message instanceof ClientHello hello) {
                    greeting = null;
                    key = hello.key();
                    client = new NeedToKnow(cluster, node, stream, hello);
                    node.clients.putIfAbsent(key, client);
                }
            });
        }
    }

    @Override
    public byte[] onWrite(byte[] bytes) {
        for (int body = Wire.LENGTH_BYTES, end; body < bytes.length; body = end + Wire.LENGTH_BYTES) {
            end = Frames.endOf(bytes, body - Wire.LENGTH_BYTES);
            byte tag = bytes[body];
            // No check reads a call's result here. Nor a worker's deltas, whose effect the proxies show.
            if (client != null && tag != RESULT) {
                Message message = node.sent.messageIn(bytes, body, end);
                isParting |= message instanceof Refusal;
                client.sent(message, Wire.LENGTH_BYTES + end - body);
            } else if ((tag == SNAPSHOT || tag == SYNCED || tag == GOODBYE) && node.isWorker()) {
                workerSent(node.sent.messageIn(bytes, body, end));
            }
        }
        return bytes;
    }

    @Override
    public void onFull() {
        if (client != null) {
            client.hasLagged = true;
            slowReader = slowReader != null ? slowReader : watchReads();
        }
    }

    @Override
    public void onClose(boolean byNode) {
        if (client == null) {
            return;
        }
        if (byNode && slowReader != null && !isParting && node.process != null && !node.process.isHalted()) {
            slowReader.dropped(node, client.player, heardAt);
        }
        node.clients.remove(key, client);
    }

    private @Nullable SlowReaderWatch watchReads() {
        NodeWatch reader = receiver();
        HostStream farEnd = reader == null ? null : reader.stream;
        return farEnd != null
                        && farEnd.localAddress().getPort()
                                == stream.remoteAddress().getPort()
                ? new SlowReaderWatch(cluster, farEnd)
                : null;
    }

    private @Nullable NodeWatch receiver() {
        return cluster.node(stream.remoteAddress().getHostString());
    }

    private static byte tagOf(Message sample) {
        return Wire.frame(sample)[Wire.LENGTH_BYTES];
    }

    private void workerSent(Message message) {
        EntityWatch entity = message instanceof Snapshot snapshot
                ? cluster.entity(snapshot.envelope().id())
                : null;
        NodeWatch receiver = entity == null ? null : receiver();
        if (message instanceof Snapshot snapshot && entity != null && (receiver == null || !receiver.isWorker())) {
            EntityVersion version = snapshot.envelope().version();
            if (isSynced && version.sequence() == 1 && !node.hasSkipped) {
                entity.callsOut.opened();
            } else {
                entity.callsOut.passedOver(null, EntityWatch.versionOf(version));
            }
        } else if (message instanceof Goodbye) {
            node.saidGoodbye();
        }
        isSynced |= message instanceof Synced;
    }
}
