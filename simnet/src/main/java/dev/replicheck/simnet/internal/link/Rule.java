package dev.replicheck.simnet.internal.link;

import dev.replicheck.simnet.MessageRule;
import io.netty.channel.ChannelHandler;
import java.util.function.Predicate;
import java.util.function.Supplier;

/** The content of a {@link MessageRule}. It has no state, so one rule can serve many runs. */
public record Rule(
        Supplier<? extends ChannelHandler> decoder,
        Predicate<Object> test,
        int port,
        double probability,
        long limit,
        Action action,
        long delayNanos)
        implements MessageRule {
    public static final int ANY_PORT = 0;

    /** What happens to a match. */
    public enum Action {
        SHOW,
        DELAY,
        DROP,
        DUPLICATE,
        RESET
    }
}
