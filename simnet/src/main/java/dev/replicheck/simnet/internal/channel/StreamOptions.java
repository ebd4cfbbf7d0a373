package dev.replicheck.simnet.internal.channel;

import dev.replicheck.simnet.internal.socket.KeepAlive;
import dev.replicheck.simnet.internal.socket.StreamSocket;
import java.net.Socket;
import java.net.SocketException;
import java.net.SocketImpl;
import org.jspecify.annotations.Nullable;

/** Holds a stream's options in the shape that Netty's config class wants. There is no real socket behind it. */
final class StreamOptions extends Socket {
    private int sendBufferSize = StreamSocket.DEFAULT_BUFFER_SIZE;
    private int receiveBufferSize = StreamSocket.DEFAULT_BUFFER_SIZE;
    private int linger = -1;
    private int trafficClass;
    private boolean noDelay;
    private boolean keepAlive;
    private boolean reuseAddress;
    private @Nullable StreamSocket socket;

    private StreamOptions() throws SocketException {
        super((SocketImpl) null);
    }

    static StreamOptions create() {
        try {
            return new StreamOptions();
        } catch (SocketException e) {
            throw new AssertionError("A socket without an implementation does no I/O", e);
        }
    }

    /** Keeps a socket's buffer sizes and probes in step with these options. */
    void applyTo(@Nullable StreamSocket target) {
        socket = target;
        if (target != null) {
            target.bufferSizes(sendBufferSize, receiveBufferSize);
            target.keepAlive(keepAlive ? KeepAlive.Timing.DEFAULT : null);
        }
    }

    static int positive(int size) {
        if (size <= 0) {
            throw new IllegalArgumentException("A socket buffer's size must be positive, but was " + size);
        }
        return size;
    }

    @Override
    public synchronized int getSendBufferSize() {
        return sendBufferSize;
    }

    @Override
    public synchronized void setSendBufferSize(int value) {
        sendBufferSize = positive(value);
        applyTo(socket);
    }

    @Override
    public synchronized int getReceiveBufferSize() {
        return receiveBufferSize;
    }

    @Override
    public synchronized void setReceiveBufferSize(int value) {
        receiveBufferSize = positive(value);
        applyTo(socket);
    }

    @Override
    public int getSoLinger() {
        return linger;
    }

    @Override
    public void setSoLinger(boolean on, int seconds) {
        linger = on ? seconds : -1;
    }

    @Override
    public int getTrafficClass() {
        return trafficClass;
    }

    @Override
    public void setTrafficClass(int value) {
        trafficClass = value;
    }

    @Override
    public boolean getTcpNoDelay() {
        return noDelay;
    }

    @Override
    public void setTcpNoDelay(boolean value) {
        noDelay = value;
    }

    @Override
    public boolean getKeepAlive() {
        return keepAlive;
    }

    @Override
    public void setKeepAlive(boolean value) {
        keepAlive = value;
        applyTo(socket);
    }

    @Override
    public boolean getReuseAddress() {
        return reuseAddress;
    }

    @Override
    public void setReuseAddress(boolean value) {
        reuseAddress = value;
    }
}
