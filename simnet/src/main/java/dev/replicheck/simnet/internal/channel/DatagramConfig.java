package dev.replicheck.simnet.internal.channel;

import dev.replicheck.simnet.internal.socket.PacketSocket;
import io.netty.channel.ChannelOption;
import io.netty.channel.socket.DatagramChannel;
import io.netty.channel.socket.DatagramChannelConfig;
import io.netty.channel.socket.DefaultDatagramChannelConfig;
import java.io.UncheckedIOException;
import java.net.DatagramSocket;
import java.net.InetAddress;
import java.net.NetworkInterface;
import java.net.SocketAddress;
import java.net.SocketException;
import org.jspecify.annotations.Nullable;

/** A datagram channel's options, which Netty's own class would keep in a real socket. Only the receive buffer matters. */
final class DatagramConfig extends DefaultDatagramChannelConfig {
    /** As in Netty, a longer datagram is cut short unless the channel is given a larger read buffer. */
    static final int READ_BYTES = 2_048;

    /** The superclass wants one, and never gets to use it. */
    private static final DatagramSocket UNUSED = closedSocket();

    private int sendBufferSize = PacketSocket.DEFAULT_BUFFER_SIZE;
    private int receiveBufferSize = PacketSocket.DEFAULT_BUFFER_SIZE;
    private int trafficClass;
    private int timeToLive = 1;
    private boolean reuseAddress;
    private boolean broadcast;
    private boolean loopbackModeDisabled;
    private @Nullable InetAddress multicastAddress;
    private @Nullable NetworkInterface multicastInterface;

    private @Nullable PacketSocket socket;

    DatagramConfig(DatagramChannel channel) {
        super(channel, UNUSED);
    }

    private static DatagramSocket closedSocket() {
        try (DatagramSocket unbound = new DatagramSocket((SocketAddress) null)) {
            return unbound;
        } catch (SocketException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Whether the channel counts as active before it is bound, so that its first write binds it. */
    @SuppressWarnings("deprecation") // Netty still honours the option.
    boolean isActiveOnRegistration() {
        return getOption(ChannelOption.DATAGRAM_CHANNEL_ACTIVE_ON_REGISTRATION);
    }

    /** Keeps a socket's buffer in step with these options. */
    void applyTo(PacketSocket target) {
        socket = target;
        target.receiveBufferSize(receiveBufferSize);
    }

    @Override
    public int getSendBufferSize() {
        return sendBufferSize;
    }

    @Override
    public DatagramChannelConfig setSendBufferSize(int value) {
        sendBufferSize = value;
        return this;
    }

    @Override
    public int getReceiveBufferSize() {
        return receiveBufferSize;
    }

    @Override
    public DatagramChannelConfig setReceiveBufferSize(int value) {
        receiveBufferSize = StreamOptions.positive(value);
        if (socket != null) {
            applyTo(socket);
        }
        return this;
    }

    @Override
    public int getTrafficClass() {
        return trafficClass;
    }

    @Override
    public DatagramChannelConfig setTrafficClass(int value) {
        trafficClass = value;
        return this;
    }

    @Override
    public int getTimeToLive() {
        return timeToLive;
    }

    @Override
    public DatagramChannelConfig setTimeToLive(int value) {
        timeToLive = value;
        return this;
    }

    @Override
    public boolean isReuseAddress() {
        return reuseAddress;
    }

    @Override
    public DatagramChannelConfig setReuseAddress(boolean value) {
        reuseAddress = value;
        return this;
    }

    @Override
    public boolean isBroadcast() {
        return broadcast;
    }

    @Override
    public DatagramChannelConfig setBroadcast(boolean value) {
        broadcast = value;
        return this;
    }

    @Override
    public boolean isLoopbackModeDisabled() {
        return loopbackModeDisabled;
    }

    @Override
    public DatagramChannelConfig setLoopbackModeDisabled(boolean value) {
        loopbackModeDisabled = value;
        return this;
    }

    @Override
    public @Nullable InetAddress getInterface() {
        return multicastAddress;
    }

    @Override
    public DatagramChannelConfig setInterface(@Nullable InetAddress value) {
        multicastAddress = value;
        return this;
    }

    @Override
    public @Nullable NetworkInterface getNetworkInterface() {
        return multicastInterface;
    }

    @Override
    public DatagramChannelConfig setNetworkInterface(@Nullable NetworkInterface value) {
        multicastInterface = value;
        return this;
    }
}
