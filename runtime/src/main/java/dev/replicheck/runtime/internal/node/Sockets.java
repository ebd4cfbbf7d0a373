package dev.replicheck.runtime.internal.node;

import dev.replicheck.runtime.internal.wire.Address;
import java.net.InetSocketAddress;
import java.util.function.BiConsumer;
import java.util.function.Consumer;

/** The network as one node has it: streams of bytes, and one port for datagrams. */
public interface Sockets {
    /** Accepts streams at the node's address. */
    void listen(Consumer<ByteStream> onOpen);

    /** Dials a stream. If it never opens, runs {@code onFailure}. */
    void connect(Address to, Consumer<ByteStream> onOpen, Runnable onFailure);

    /** Takes datagrams, each with its sender, on the port that the node listens on if it does. */
    void openDatagrams(BiConsumer<byte[], InetSocketAddress> receiver);

    /** Sends a datagram from that port, or drops it. The array is never changed again. */
    void sendDatagram(byte[] datagram, InetSocketAddress to);

    /** Returns where datagrams for {@code address} go. It is asked only once a stream to that address is open. */
    InetSocketAddress resolve(Address address);

    /** Stops listening and closes the port. The node has closed its streams and cancelled its timers. */
    void close();
}
