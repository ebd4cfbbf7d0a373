package dev.replicheck.simnet.internal.channel;

import io.netty.channel.ChannelId;
import java.util.HexFormat;

/** Netty's own ids hold the process id and the time, and a {@code ChannelGroup} iterates in the order of ids. */
record SeededChannelId(long value) implements ChannelId {
    @Override
    public String asShortText() {
        return HexFormat.of().toHexDigits((int) value);
    }

    @Override
    public String asLongText() {
        return HexFormat.of().toHexDigits(value);
    }

    @Override
    public int compareTo(ChannelId other) {
        return asLongText().compareTo(other.asLongText());
    }

    @Override
    public String toString() {
        return asShortText();
    }
}
