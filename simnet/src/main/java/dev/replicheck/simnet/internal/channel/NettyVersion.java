package dev.replicheck.simnet.internal.channel;

import io.netty.channel.Channel;
import java.util.Objects;

/**
 * What the simulator can do on the Netty that it finds. Netty 4.1 has no {@code Ticker}, so whatever in it reads the time
 * reads the real clock. Code that also runs on 4.1 may name a type of 4.2 in a signature, but must not convert to one or
 * from one: the verifier would load it.
 */
public final class NettyVersion {
    static final boolean HAS_TICKERS = Channel.class.getResource("/io/netty/util/concurrent/Ticker.class") != null;

    private NettyVersion() {}

    /** Fails on Netty 4.1, naming the feature that cannot do without 4.2. */
    public static void require42(String feature) {
        if (!HAS_TICKERS) {
            throw tooOldFor(feature);
        }
    }

    static IllegalStateException tooOldFor(String feature) {
        return new IllegalStateException(feature + " needs Netty 4.2 or later, but the class path has "
                + Objects.requireNonNullElse(Channel.class.getPackage().getImplementationVersion(), "4.1")
                + ": import a later io.netty:netty-bom, or with Spring Boot set netty.version.");
    }
}
