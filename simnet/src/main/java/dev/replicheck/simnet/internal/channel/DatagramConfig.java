package dev.replicheck.simnet.internal.channel;

import dev.replicheck.simnet.internal.socket.PacketSocket;
import io.netty.buffer.ByteBufAllocator;
import io.netty.channel.Channel;
import io.netty.channel.ChannelOption;
import io.netty.channel.DefaultChannelConfig;
import io.netty.channel.FixedRecvByteBufAllocator;
import io.netty.channel.MessageSizeEstimator;
import io.netty.channel.RecvByteBufAllocator;
import io.netty.channel.WriteBufferWaterMark;
import io.netty.channel.socket.DatagramChannelConfig;
import java.net.InetAddress;
import java.net.NetworkInterface;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A datagram channel's options. Netty's own class for them needs a real socket. Only the receive buffer matters. */
final class DatagramConfig extends DefaultChannelConfig implements DatagramChannelConfig {
    /** As in Netty, a longer datagram is cut short unless the channel is given a larger read buffer. */
    static final int READ_BYTES = 2_048;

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
    private boolean activeOnRegistration;

    DatagramConfig(Channel channel) {
        super(channel, new FixedRecvByteBufAllocator(READ_BYTES));
    }

    /** Keeps a socket's buffer in step with these options. */
    void applyTo(PacketSocket target) {
        socket = target;
        target.receiveBufferSize(receiveBufferSize);
    }

    /** Whether the channel counts as active before it is bound, so that its first write binds it. */
    boolean isActiveOnRegistration() {
        return activeOnRegistration;
    }

    @Override
    @SuppressWarnings("unchecked") // Each option is paired with a value of its own type.
    public <T> T getOption(ChannelOption<T> option) {
        Map<ChannelOption<?>, Object> own = new HashMap<>();
        own.put(ChannelOption.SO_RCVBUF, receiveBufferSize);
        own.put(ChannelOption.SO_SNDBUF, sendBufferSize);
        own.put(ChannelOption.SO_REUSEADDR, reuseAddress);
        own.put(ChannelOption.SO_BROADCAST, broadcast);
        own.put(ChannelOption.IP_TOS, trafficClass);
        Object value = own.get(option);
        return value != null ? (T) value : super.getOption(option);
    }

    @Override
    @SuppressWarnings("deprecation") // Netty still honours the option to be active on registration.
    public <T> boolean setOption(ChannelOption<T> option, T value) {
        validate(option, value);
        if (option == ChannelOption.SO_RCVBUF) {
            setReceiveBufferSize((Integer) value);
        } else if (option == ChannelOption.DATAGRAM_CHANNEL_ACTIVE_ON_REGISTRATION) {
            activeOnRegistration = (Boolean) value;
        } else if (option == ChannelOption.SO_SNDBUF) {
            sendBufferSize = (Integer) value;
        } else if (option == ChannelOption.SO_REUSEADDR) {
            reuseAddress = (Boolean) value;
        } else if (option == ChannelOption.SO_BROADCAST) {
            broadcast = (Boolean) value;
        } else if (option == ChannelOption.IP_TOS) {
            trafficClass = (Integer) value;
        } else {
            return super.setOption(option, value);
        }
        return true;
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

    @Deprecated
    @Override
    public DatagramChannelConfig setMaxMessagesPerRead(int value) {
        super.setMaxMessagesPerRead(value);
        return this;
    }

    @Override
    public DatagramChannelConfig setWriteSpinCount(int value) {
        super.setWriteSpinCount(value);
        return this;
    }

    @Override
    public DatagramChannelConfig setConnectTimeoutMillis(int value) {
        super.setConnectTimeoutMillis(value);
        return this;
    }

    @Override
    public DatagramChannelConfig setAllocator(ByteBufAllocator value) {
        super.setAllocator(value);
        return this;
    }

    @Override
    public DatagramChannelConfig setRecvByteBufAllocator(RecvByteBufAllocator value) {
        super.setRecvByteBufAllocator(value);
        return this;
    }

    @Override
    public DatagramChannelConfig setAutoRead(boolean value) {
        super.setAutoRead(value);
        return this;
    }

    @Override
    public DatagramChannelConfig setAutoClose(boolean value) {
        super.setAutoClose(value);
        return this;
    }

    @Override
    public DatagramChannelConfig setMessageSizeEstimator(MessageSizeEstimator value) {
        super.setMessageSizeEstimator(value);
        return this;
    }

    @Override
    public DatagramChannelConfig setWriteBufferWaterMark(WriteBufferWaterMark value) {
        super.setWriteBufferWaterMark(value);
        return this;
    }
}
