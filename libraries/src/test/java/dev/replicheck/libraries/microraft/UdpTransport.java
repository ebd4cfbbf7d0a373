package dev.replicheck.libraries.microraft;

import io.microraft.RaftEndpoint;
import io.microraft.RaftNode;
import io.microraft.model.message.RaftMessage;
import io.microraft.transport.Transport;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.UncheckedIOException;
import java.net.DatagramPacket;
import java.net.DatagramSocket;
import java.net.InetSocketAddress;

/** MicroRaft leaves the network to its user, and lets it lose messages. This sends each as one datagram. */
final class UdpTransport implements Transport {
    private static final int PORT = 7000;

    private final DatagramSocket socket;

    UdpTransport() throws IOException {
        socket = new DatagramSocket(PORT);
    }

    @Override
    public void send(RaftEndpoint target, RaftMessage message) {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (ObjectOutputStream out = new ObjectOutputStream(bytes)) {
            out.writeObject(message);
            out.flush();
            InetSocketAddress address = new InetSocketAddress((String) target.getId(), PORT);
            socket.send(new DatagramPacket(bytes.toByteArray(), bytes.size(), address));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public boolean isReachable(RaftEndpoint endpoint) {
        return true;
    }

    void deliverTo(RaftNode node) {
        byte[] buffer = new byte[65_507];
        try {
            while (true) {
                DatagramPacket packet = new DatagramPacket(buffer, buffer.length);
                socket.receive(packet);
                ObjectInputStream in = new ObjectInputStream(new ByteArrayInputStream(buffer, 0, packet.getLength()));
                node.handle((RaftMessage) in.readObject());
            }
        } catch (IOException | ClassNotFoundException e) {
            throw new IllegalStateException(e);
        }
    }
}
