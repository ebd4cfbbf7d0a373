package dev.replicheck.specs.access;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.ByteArrayOutputStream;
import java.io.Closeable;
import java.io.IOException;
import java.net.DatagramPacket;
import java.net.DatagramSocket;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.SocketAddress;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import javax.net.ServerSocketFactory;
import javax.net.SocketFactory;

/** Stands on loopback between a node and a server, and passes on and records what they send. */
final class Relay implements AutoCloseable {
    private static final InetAddress LOOPBACK = InetAddress.getLoopbackAddress();

    /** What goes on to the server in place of each datagram. */
    volatile Function<byte[], List<byte[]>> meddling = List::of;

    final AtomicInteger datagramsToServer = new AtomicInteger();
    private final ByteArrayOutputStream seen = new ByteArrayOutputStream();
    private final List<Closeable> open = new CopyOnWriteArrayList<>();
    private final InetSocketAddress server;
    private final ServerSocket listener;

    Relay(InetSocketAddress server, ServerSocketFactory front, SocketFactory back) throws IOException {
        this.server = server;
        listener = front.createServerSocket(0, 10, LOOPBACK);
        open.add(listener);
        repeat(() -> {
            Socket from = listener.accept();
            Socket to = back.createSocket(server.getAddress(), server.getPort());
            open.addAll(List.of(from, to));
            repeat(() -> copy(from, to));
            repeat(() -> copy(to, from));
        });
    }

    static Relay to(InetSocketAddress server) throws IOException {
        return new Relay(server, ServerSocketFactory.getDefault(), SocketFactory.getDefault());
    }

    Relay withDatagrams() throws IOException {
        DatagramSocket socket = new DatagramSocket(address());
        open.add(socket);
        AtomicReference<SocketAddress> client = new AtomicReference<>();
        repeat(() -> {
            DatagramPacket packet = new DatagramPacket(new byte[2000], 2000);
            socket.receive(packet);
            byte[] bytes = Arrays.copyOf(packet.getData(), packet.getLength());
            seen.writeBytes(bytes);
            if (packet.getSocketAddress().equals(server)) {
                socket.send(new DatagramPacket(bytes, bytes.length, client.get()));
                return;
            }
            client.set(packet.getSocketAddress());
            datagramsToServer.incrementAndGet();
            for (byte[] passed : meddling.apply(bytes)) {
                socket.send(new DatagramPacket(passed, passed.length, server));
            }
        });
        return this;
    }

    InetSocketAddress address() {
        return new InetSocketAddress("localhost", listener.getLocalPort());
    }

    String seen() {
        return seen.toString(ISO_8859_1);
    }

    @Override
    public void close() throws IOException {
        for (Closeable socket : open) {
            socket.close();
        }
    }

    private void copy(Socket from, Socket to) throws IOException {
        byte[] bytes = new byte[8192];
        int count = from.getInputStream().read(bytes);
        if (count < 0) {
            to.close();
            throw new IOException("The stream has ended");
        }
        seen.write(bytes, 0, count);
        to.getOutputStream().write(bytes, 0, count);
    }

    private interface Step {
        void take() throws IOException;
    }

    private static void repeat(Step step) {
        Thread thread = new Thread(() -> {
            try {
                while (true) {
                    step.take();
                }
            } catch (IOException closed) {
                // That is how each of these loops ends.
            }
        });
        thread.setDaemon(true);
        thread.start();
    }
}
