package dev.replicheck.simnet;

import dev.replicheck.simnet.internal.link.Rule;
import dev.replicheck.simnet.internal.scheduler.Arguments;
import io.netty.channel.ChannelHandler;
import java.time.Duration;
import java.util.function.Predicate;
import java.util.function.Supplier;

/**
 * What a link does to certain messages. A rule reads the bytes on the link with a decoder of its own, so the pipelines
 * under test stay as they are. The timeline shows each message that the decoder yields by its class name.
 *
 * <p>Make rules with {@link #on}; other implementations are refused.
 *
 * <pre>{@code
 * link.rule(MessageRule.on(HttpRequest.class, HttpRequestDecoder::new)
 *         .matching(request -> request.uri().equals("/buy"))
 *         .delay(ofSeconds(2)));
 * }</pre>
 */
public interface MessageRule {
    /**
     * Selects the messages of a type.
     *
     * @param decoder makes a handler that turns {@code ByteBuf}s into messages, or an initializer that adds several.
     *     Each stream and each datagram gets a new one.
     */
    static <M> Selection<M> on(Class<M> type, Supplier<? extends ChannelHandler> decoder) {
        return new Selection<>(type, decoder, message -> true, Rule.ANY_PORT, 1, Long.MAX_VALUE);
    }

    /** The messages that a rule is about. Immutable. */
    final class Selection<M> {
        private final Class<M> type;
        private final Supplier<? extends ChannelHandler> decoder;
        private final Predicate<M> filter;
        private final int port;
        private final double probability;
        private final long limit;

        private Selection(
                Class<M> type,
                Supplier<? extends ChannelHandler> decoder,
                Predicate<M> filter,
                int port,
                double probability,
                long limit) {
            this.type = type;
            this.decoder = decoder;
            this.filter = filter;
            this.port = port;
            this.probability = probability;
            this.limit = limit;
        }

        /** Only those that pass a test. */
        public Selection<M> matching(Predicate<? super M> test) {
            return new Selection<>(type, decoder, filter.and(test), port, probability, limit);
        }

        /** Only those on connections to this port, and in datagrams from or to it. Other bytes are not decoded. */
        public Selection<M> onPort(int number) {
            if (number < 1 || number > 65_535) {
                throw new IllegalArgumentException("A port must be from 1 to 65535, but was " + number);
            }
            return new Selection<>(type, decoder, filter, number, probability, limit);
        }

        /** Only a seeded share of them. The draw is noise, so it shrinks. */
        public Selection<M> withProbability(double share) {
            return new Selection<>(type, decoder, filter, port, Arguments.probability("A rule's share", share), limit);
        }

        /** Only the first few. */
        public Selection<M> first(int count) {
            if (count < 1) {
                throw new IllegalArgumentException("A rule must apply at least once, but the count was " + count);
            }
            return new Selection<>(type, decoder, filter, port, probability, count);
        }

        /** Leaves them alone, so the rule only names messages in the timeline. */
        public MessageRule show() {
            return rule(Rule.Action.SHOW, 0);
        }

        /** Makes them late. On a stream, all that follows waits too. */
        public MessageRule delay(Duration delay) {
            return rule(Rule.Action.DELAY, Arguments.nanos("A delay", delay));
        }

        /** Loses the datagram. A stream cannot lose one message, so a match there fails the run. */
        public MessageRule drop() {
            return rule(Rule.Action.DROP, 0);
        }

        /** Delivers the datagram twice. A stream cannot repeat a message, so a match there fails the run. */
        public MessageRule duplicate() {
            return rule(Rule.Action.DUPLICATE, 0);
        }

        /** Delivers all before the message's write, then resets the connection in its place. A datagram is just lost. */
        public MessageRule reset() {
            return rule(Rule.Action.RESET, 0);
        }

        private MessageRule rule(Rule.Action action, long delayNanos) {
            Predicate<Object> test = message -> type.isInstance(message) && filter.test(type.cast(message));
            return new Rule(decoder, test, port, probability, limit, action, delayNanos);
        }
    }
}
