package dev.replicheck.simnet.internal.channel;

import io.netty.channel.Channel;

/**
 * Whether a channel wants to read, as the read bit of its selection key would say. It is set by {@code read()}, and
 * stays set until a round of reads ends with {@code autoRead} off and no further call.
 */
final class ReadInterest {
    private final Channel channel;
    private boolean set;
    private boolean setByAutoRead;
    private boolean unanswered;

    ReadInterest(Channel channel) {
        this.channel = channel;
    }

    void request() {
        set = true;
        unanswered = true;
        setByAutoRead = channel.config().isAutoRead();
    }

    /** Turning {@code autoRead} off withdraws the request that it made. */
    boolean isSet() {
        return set && (!setByAutoRead || channel.config().isAutoRead());
    }

    /** A message, or the end of the input, is about to be handed over. */
    void answered() {
        unanswered = false;
    }

    void roundEnded() {
        if (!unanswered && !channel.config().isAutoRead()) {
            set = false;
        }
    }

    void clear() {
        set = false;
        unanswered = false;
    }
}
