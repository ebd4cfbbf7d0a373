package dev.replicheck.testkit.internal.network;

import dev.replicheck.runtime.internal.node.ByteStream;
import dev.replicheck.simnet.internal.SimHost;
import dev.replicheck.testkit.cluster.RawConnection;
import dev.replicheck.testkit.internal.run.Run;
import java.io.ByteArrayOutputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A bare stream from a host that is no part of the cluster. */
public final class RawStream implements RawConnection, ByteStream.Listener {
    private static final String HOST = "stranger";

    private final SimHost host;
    private final ByteArrayOutputStream received = new ByteArrayOutputStream();
    private final List<Consumer<ByteStream>> waiting = new ArrayList<>();
    private @Nullable ByteStream open;
    private boolean closed;

    private RawStream(SimHost host) {
        this.host = host;
    }

    public static RawConnection connect(Run run, String server) {
        SimHost host = run.world().host(HOST);
        run.retire(host);
        RawStream stream = new RawStream(host);
        host.run(() -> NodeNetwork.of(run, host)
                .connect(NodeNetwork.addressOf(server), stream::opened, () -> stream.closed = true));
        return stream;
    }

    @Override
    public void send(byte[] bytes) {
        byte[] copy = bytes.clone();
        whenOpen(stream -> {
            stream.write(copy);
            stream.flush();
        });
    }

    @Override
    public byte[] received() {
        return received.toByteArray();
    }

    @Override
    public boolean isClosed() {
        return closed;
    }

    @Override
    public void close() {
        whenOpen(stream -> {
            stream.close();
            closed = true;
        });
    }

    @Override
    public void onBytes(byte[] bytes, int from, int to) {
        received.write(bytes, from, to - from);
    }

    @Override
    public void onWritable() {}

    // A server that closes with bytes unread resets the connection, which is one more way to be turned away.
    @Override
    public void onClosed(@Nullable Throwable cause) {
        closed = true;
    }

    private void opened(ByteStream stream) {
        open = stream;
        stream.setListener(this);
        waiting.forEach(use -> use.accept(stream));
        waiting.clear();
    }

    private void whenOpen(Consumer<ByteStream> use) {
        ByteStream stream = open;
        if (stream == null) {
            waiting.add(use);
        } else {
            host.run(() -> use.accept(stream));
        }
    }
}
