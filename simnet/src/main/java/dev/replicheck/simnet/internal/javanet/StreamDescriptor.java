package dev.replicheck.simnet.internal.javanet;

import dev.replicheck.simnet.internal.socket.Binding;
import dev.replicheck.simnet.internal.socket.ListeningSocket;
import dev.replicheck.simnet.internal.socket.StreamSocket;
import java.io.IOException;
import java.net.ConnectException;
import java.net.InetSocketAddress;
import java.net.SocketException;
import java.net.StandardSocketOptions;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A TCP socket. It may be bound, and then either listens or connects. Errors are reported as Linux reports them. */
final class StreamDescriptor extends SocketDescriptor {
    /** A port that was bound, until a listener or a connection takes it over. */
    private @Nullable Binding bound;

    private @Nullable ListeningSocket listener;
    private @Nullable StreamSocket socket;
    private boolean inputShut;
    private boolean errorReported;

    StreamDescriptor(Descriptors table, boolean dualStack) {
        super(table, dualStack);
    }

    private StreamDescriptor(StreamDescriptor parent, StreamSocket accepted) {
        super(parent);
        attach(accepted);
    }

    private void attach(StreamSocket connection) {
        socket = connection;
        connection.onChange(this::changed);
        applyOptions();
    }

    @Override
    void bind(InetSocketAddress local) throws SocketException {
        if (boundAddress() != null) {
            throw new SocketException("Invalid argument");
        }
        bound = stack.bindStream(local, reuse());
    }

    void listen(int backlog) throws SocketException {
        if (listener == null) {
            listener = stack.listen(Objects.requireNonNull(bound, "The JDK binds before it listens"), backlog);
            bound = null;
            listener.onChange(this::changed);
            applyOptions();
        }
    }

    @Nullable
    StreamDescriptor accept() {
        StreamSocket accepted = listener == null ? null : listener.accept();
        return accepted == null ? null : new StreamDescriptor(this, accepted);
    }

    @Override
    int connect(InetSocketAddress remote) throws SocketException {
        attach(stack.connect(remote, bound));
        bound = null;
        return WOULD_BLOCK;
    }

    /** Whether the handshake has ended well. Throws if it has failed. */
    boolean hasConnected() throws IOException {
        StreamSocket connection = connection();
        IOException error = connection.error();
        if (!connection.hasConnected() && error != null) {
            throw new ConnectException(error.getMessage());
        }
        return connection.hasConnected();
    }

    InetSocketAddress remoteAddress() throws SocketException {
        return nameless(connection().remoteAddress());
    }

    int available() throws SocketException {
        StreamSocket connection = connection();
        return connection.mayRead() ? connection.available() : 0;
    }

    @Override
    int read(NativeMemory.Buffers target) throws IOException {
        StreamSocket connection = connection();
        if (inputShut) {
            return END;
        } else if (!connection.mayRead()) {
            return WOULD_BLOCK;
        } else if (connection.available() > 0) {
            return target.fill(connection.read(Math.min(connection.available(), target.length())));
        }
        IOException error = connection.error();
        if (error == null && !connection.isAtEnd()) {
            return WOULD_BLOCK;
        } else if (error == null || !reportsError(connection)) {
            return END;
        }
        throw isReset(error) ? JdkInternals.connectionReset() : new SocketException(error.getMessage());
    }

    @Override
    int write(NativeMemory.Buffers source, int skipped) throws IOException {
        int length = room(source.length() - skipped);
        if (length == 0) {
            return WOULD_BLOCK;
        }
        connection().send(source.take(skipped, length));
        return length;
    }

    private int room(int wanted) throws IOException {
        StreamSocket connection = connection();
        if (connection.isOpenForWriting()) {
            return connection.room(wanted);
        }
        IOException error = connection.error();
        if (error == null || !reportsError(connection)) {
            throw new IOException("Broken pipe");
        }
        throw new IOException(isReset(error) ? "Connection reset by peer" : error.getMessage());
    }

    /** Only the first call hears why a connection broke, and none hears of a reset that follows the peer's close. */
    private boolean reportsError(StreamSocket connection) {
        boolean first = !errorReported;
        errorReported = true;
        return first && !(connection.hasPeerFinished() && isReset(Objects.requireNonNull(connection.error())));
    }

    private static boolean isReset(IOException error) {
        return "Connection reset".equals(error.getMessage());
    }

    /** A receiver drops urgent data unless it asks to have it inline, so it only tests the connection. */
    int sendUrgent() throws IOException {
        if (room(1) == 0) {
            return WOULD_BLOCK;
        }
        connection().probe();
        return 1;
    }

    @Override
    boolean takesWrites() {
        return socket != null && socket.isOpenForWriting();
    }

    void shutDown(boolean input, boolean output) throws SocketException {
        inputShut |= input;
        if (output) {
            connection().shutdownOutput();
        }
        changed();
    }

    @Override
    int readiness(int wanted) {
        if (listener != null) {
            return listener.canAccept() ? IN : 0;
        } else if (socket == null) {
            return HUNG_UP;
        } else if (!socket.hasConnected()) {
            return socket.error() == null ? 0 : HUNG_UP;
        }
        if (socket.error() != null && socket.mayRead()) {
            return HUNG_UP;
        }
        boolean hasNews = socket.available() > 0 || socket.hasPeerFinished();
        boolean readable = (wanted & IN) != 0 && (inputShut || (hasNews && socket.mayRead()));
        boolean writable = (wanted & OUT) != 0 && (!socket.isOpenForWriting() || socket.room(1) > 0);
        return (readable ? IN : 0) | (writable ? OUT : 0);
    }

    /** Closing with bytes unread resets the connection, as does a linger of 0. */
    @Override
    void release() {
        if (socket != null) {
            socket.close(number(StandardSocketOptions.SO_LINGER) == 0 || socket.available() > 0);
        } else if (listener != null) {
            listener.close();
        } else if (bound != null) {
            bound.release();
        }
    }

    @Override
    @Nullable
    InetSocketAddress boundAddress() {
        if (socket != null) {
            return socket.localAddress();
        }
        return listener != null ? listener.localAddress() : bound != null ? bound.address() : null;
    }

    @Override
    int defaultBufferSize() {
        return StreamSocket.DEFAULT_BUFFER_SIZE;
    }

    @Override
    void applyOptions() {
        if (socket != null) {
            socket.bufferSizes(number(StandardSocketOptions.SO_SNDBUF), number(StandardSocketOptions.SO_RCVBUF));
            socket.keepAlive(keepAlive());
        } else if (listener != null) {
            listener.receiveBufferSize(number(StandardSocketOptions.SO_RCVBUF));
        }
    }

    @Override
    String awaited(int wanted) {
        if (socket == null) {
            return "a connection on port " + localAddress().getPort();
        }
        String peer = socket.remoteAddress().getHostString() + ":"
                + socket.remoteAddress().getPort();
        return (!socket.hasConnected() ? "a connection to " : wanted == IN ? "bytes from " : "room to write to ")
                + peer;
    }

    private StreamSocket connection() throws SocketException {
        if (socket == null) {
            throw new SocketException("Transport endpoint is not connected");
        }
        return socket;
    }
}
