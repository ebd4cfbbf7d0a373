package dev.replicheck.simnet.internal.link;

import dev.replicheck.simnet.Cancellable;
import dev.replicheck.simnet.MessageRule;
import dev.replicheck.simnet.internal.scheduler.Scheduler;
import dev.replicheck.simnet.internal.trace.Description;
import io.netty.buffer.Unpooled;
import io.netty.buffer.UnpooledByteBufAllocator;
import io.netty.channel.embedded.EmbeddedChannel;
import io.netty.util.ReferenceCountUtil;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The message rules in force in one run. */
public final class Rules {
    /** A rule on one link, or on all. */
    private static final class Installed {
        private final Rule rule;
        private final @Nullable SimLink link;
        private long matches;

        private Installed(Rule rule, @Nullable SimLink link) {
            this.rule = rule;
            this.link = link;
        }
    }

    /** Each rule's decoder for one stream, since a message can span writes, or for one datagram. */
    public static final class Decoders {
        private final Map<Installed, EmbeddedChannel> byRule = new HashMap<>();

        private static EmbeddedChannel newDecoder(Installed entry) {
            EmbeddedChannel channel = new EmbeddedChannel();
            channel.freezeTime();
            // Nothing closes a decoder, so its buffers must be plain garbage.
            channel.config().setAllocator(new UnpooledByteBufAllocator(false, true));
            channel.pipeline().addLast(entry.rule.decoder().get());
            return channel;
        }
    }

    /** What all the rules together make of one write. */
    public static final class Verdict {
        public long delay;
        public boolean drop;
        public boolean duplicate;
        public boolean reset;

        public @Nullable Description description;
    }

    private final Scheduler scheduler;
    private final Map<Rule.Action, Boolean> hasMatched = new EnumMap<>(Rule.Action.class);
    private Installed[] installed = {};

    Rules(Scheduler scheduler) {
        this.scheduler = scheduler;
    }

    public boolean isEmpty() {
        return installed.length == 0;
    }

    /** For each action that some rule has had, whether such a rule has selected a message. */
    public Map<Rule.Action, Boolean> hasMatched() {
        return hasMatched;
    }

    public Cancellable add(MessageRule rule, @Nullable SimLink link) {
        if (!(rule instanceof Rule content)) {
            throw new IllegalArgumentException("Make rules with MessageRule.on(...), not as " + rule.getClass());
        }
        hasMatched.putIfAbsent(content.action(), false);
        Installed entry = new Installed(content, link);
        installed = Stream.concat(Stream.of(installed), Stream.of(entry)).toArray(Installed[]::new);
        return () -> installed = Stream.of(installed).filter(it -> it != entry).toArray(Installed[]::new);
    }

    public Verdict judge(SimLink link, int port, int otherPort, byte[] bytes, Decoders decoders) {
        Verdict verdict = new Verdict();
        for (Installed entry : installed) {
            int wanted = entry.rule.port();
            if ((entry.link == null || entry.link == link)
                    && (wanted == Rule.ANY_PORT || wanted == port || wanted == otherPort)) {
                try {
                    EmbeddedChannel decoder = decoders.byRule.computeIfAbsent(entry, Decoders::newDecoder);
                    decoder.writeInbound(Unpooled.copiedBuffer(bytes));
                    long matchesBefore = entry.matches;
                    for (Object message = decoder.readInbound(); message != null; message = decoder.readInbound()) {
                        apply(entry, link, message, verdict);
                        ReferenceCountUtil.release(message);
                    }
                    if (entry.matches > matchesBefore) {
                        verdict.delay = Scheduler.plus(verdict.delay, entry.rule.delayNanos());
                    }
                } catch (RuntimeException e) {
                    scheduler.fail(new IllegalStateException(
                            "A message rule failed on bytes from " + link + ", port " + port + ": " + e
                                    + ". If they belong to another protocol, narrow the rule with onPort(...).",
                            e));
                }
            }
        }
        return verdict;
    }

    private void apply(Installed entry, SimLink link, Object message, Verdict verdict) {
        Rule rule = entry.rule;
        boolean selected = entry.matches < rule.limit() && rule.test().test(message);
        hasMatched.merge(rule.action(), selected, Boolean::logicalOr);
        boolean match = selected
                && (rule.probability() == 1
                        || scheduler.choices().stream("rules " + link.name()).chance(rule.probability()));
        if (scheduler.trace().isRecording() && (match || verdict.description == null)) {
            verdict.description = new Description(nameOf(message), message.toString(), null);
        }
        if (match) {
            entry.matches++;
            verdict.drop |= rule.action() == Rule.Action.DROP;
            verdict.duplicate |= rule.action() == Rule.Action.DUPLICATE;
            verdict.reset |= rule.action() == Rule.Action.RESET;
        }
    }

    private static String nameOf(Object message) {
        if (message instanceof CharSequence || message instanceof Enum<?>) {
            String text = message.toString();
            return text.length() <= 24 ? text : text.substring(0, 23) + "…";
        }
        String name = message.getClass().getName();
        return name.substring(Math.max(name.lastIndexOf('.'), name.lastIndexOf('$')) + 1);
    }
}
