package dev.replicheck.testkit.store;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.concurrent.atomic.AtomicBoolean;

/** Stands before PostgreSQL, and can close a connection in place of the server's word that it has committed a write. */
final class CuttingProxy implements AutoCloseable {
    private static final InetAddress LOOPBACK = InetAddress.getLoopbackAddress();
    /** ReadyForQuery, outside any transaction. */
    private static final String IDLE = "Z\0\0\0\5I";

    private final ServerSocket listener = new ServerSocket(0, 50, LOOPBACK);
    private final AtomicBoolean isArmed = new AtomicBoolean();

    CuttingProxy(int serverPort) throws IOException {
        inBackground(() -> {
            while (true) {
                Socket client = listener.accept();
                inBackground(() -> relay(client, serverPort));
            }
        });
    }

    int port() {
        return listener.getLocalPort();
    }

    void cutAtTheNextCommit() {
        isArmed.set(true);
    }

    @Override
    public void close() throws IOException {
        listener.close();
    }

    private void relay(Socket client, int serverPort) throws IOException {
        try (client;
                Socket server = new Socket(LOOPBACK, serverPort)) {
            client.setTcpNoDelay(true);
            server.setTcpNoDelay(true);
            inBackground(() -> {
                try (server) {
                    client.getInputStream().transferTo(server.getOutputStream());
                }
            });
            byte[] buffer = new byte[1 << 16];
            for (int length; (length = server.getInputStream().read(buffer)) > 0; ) {
                String said = new String(buffer, 0, length, ISO_8859_1);
                boolean isCommit = said.endsWith(IDLE) && (said.contains("COMMIT\0") || said.contains("INSERT 0 1\0"));
                if (isCommit && isArmed.getAndSet(false)) {
                    return;
                }
                client.getOutputStream().write(buffer, 0, length);
            }
        }
    }

    private interface Task {
        void run() throws IOException;
    }

    private static void inBackground(Task task) {
        Thread thread = new Thread(() -> {
            try {
                task.run();
            } catch (IOException closed) {
                // The other end finds its socket closed, as it would without a proxy.
            }
        });
        thread.setDaemon(true);
        thread.start();
    }
}
