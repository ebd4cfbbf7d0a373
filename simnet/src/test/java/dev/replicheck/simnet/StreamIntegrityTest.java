package dev.replicheck.simnet;

import static dev.replicheck.simnet.Probe.bytes;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.replicheck.simnet.internal.World;
import dev.replicheck.simnet.internal.choice.Overrides;
import dev.replicheck.simnet.internal.trace.TraceEvent;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFutureListener;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.random.RandomGenerator;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

/** Random writes and faults on a hostile link, checked against what TCP promises and against the trace. */
class StreamIntegrityTest {
    private record Outcome(World world, List<TraceEvent> events, String sent, Probe receiver, boolean broken) {}

    private static Outcome play(long seed, Overrides overrides, boolean recording, boolean embedded) {
        World world = new World(seed, overrides, recording);
        List<TraceEvent> events = new ArrayList<>();
        world.trace().listen(events::add);
        world.trace().hashPayloads();
        if (embedded) {
            world.useEmbeddedChannels();
        }
        Host a = world.host("a");
        Host b = world.host("b");
        Probe receiver = new Probe();
        b.listen(80, receiver);
        Channel channel = a.connect("b", 80, new Probe()).syncUninterruptibly().channel();
        world.network().defaultProfile(Links.hostile().withGiveUpAfter(ofMinutes(10)));
        Link there = world.network().link(a, b);
        Link back = world.network().link(b, a);
        List<Runnable> faults = List.of(
                there::hold,
                there::partition,
                back::hold,
                back::partition,
                a::pause,
                b::pause,
                b::stopReading,
                () -> b.slow(ofMillis(80)),
                channel::flush,
                channel::flush,
                world::heal,
                world::heal);
        RandomGenerator random = world.choices().random("script");
        StringBuilder sent = new StringBuilder();
        for (int step = 0; step < 60; step++) {
            String text = (step + ",").repeat(random.nextInt(10) == 0 ? random.nextInt(30_000) : random.nextInt(20));
            sent.append(text);
            channel.write(bytes(text));
            faults.get(random.nextInt(faults.size())).run();
            world.runUntil(world.now() + random.nextLong(100_000_000));
        }
        boolean broken = seed % 4 == 0;
        if (broken) {
            there.reset();
        }
        world.heal();
        world.network().calm();
        channel.writeAndFlush(bytes("")).addListener(ChannelFutureListener.CLOSE);
        world.runUntil(world.now() + ofSeconds(30).toNanos());
        assertThat(receiver.events).contains("inactive");
        world.close();
        return new Outcome(world, events, sent.toString(), receiver, broken);
    }

    @Property(seed = "2", tries = 60)
    void everyByteArrivesOnceAndInOrderUntilAReset(@ForAll long seed, @ForAll boolean embedded) {
        Outcome outcome = play(seed, Overrides.NONE, false, embedded);
        assertThat(outcome.sent.startsWith(outcome.receiver.text())).isTrue();
        assertThat(outcome.broken || outcome.receiver.bytes == outcome.sent.length())
                .isTrue();
    }

    @Property(seed = "3", tries = 25)
    void theTraceGivesEveryMessageExactlyOneFate(@ForAll long seed, @ForAll boolean embedded) {
        Outcome outcome = play(seed, Overrides.NONE, true, embedded);
        Map<Long, TraceEvent.Sent> underWay = new TreeMap<>();
        for (TraceEvent event : outcome.events) {
            if (event instanceof TraceEvent.Sent sent) {
                underWay.put(sent.message(), sent);
            } else if (event instanceof TraceEvent.Delivered delivered) {
                TraceEvent.Sent sent = underWay.remove(delivered.message());
                assertThat(sent.offset() + sent.bytes().length).isLessThanOrEqualTo(outcome.receiver.bytes);
            } else if (event instanceof TraceEvent.Lost lost) {
                TraceEvent.Sent sent = underWay.remove(lost.message());
                assertThat(sent.offset() + sent.bytes().length).isGreaterThan(outcome.receiver.bytes);
            }
        }
        assertThat(underWay).isEmpty();
    }

    @Property(seed = "4", tries = 15)
    void neitherRecordingNorCalmingQuietWindowsChangesARun(@ForAll long seed, @ForAll boolean embedded) {
        World first = play(seed, Overrides.NONE, false, embedded).world;
        Overrides noiseOnly = Overrides.keepingOnly(first.choices().noisyWindows());
        assertThat(play(seed, noiseOnly, true, embedded).world.trace().hash())
                .isEqualTo(first.trace().hash());
        assertThat(play(seed, Overrides.CALM, false, embedded).world.trace().hash())
                .isNotEqualTo(first.trace().hash());
    }

    @Test
    void readsSplitAndMerge() {
        World world = new World(5, Overrides.NONE, false);
        world.network().defaultProfile(Links.hostile());
        Probe receiver = new Probe();
        world.host("b").listen(80, receiver);
        Channel channel = world.host("a")
                .connect("b", 80, new Probe())
                .syncUninterruptibly()
                .channel();
        world.host("a").every(ofMillis(50), () -> channel.writeAndFlush(bytes("0123456789")));
        world.runUntil(ofSeconds(20).toNanos());
        assertThat(receiver.reads).anyMatch(it -> it.length() < 10).anyMatch(it -> it.length() > 10);
    }

    @Test
    void payloadsAreHashedOnlyOnRequest() {
        assertThat(hashOf("payload one", false)).isEqualTo(hashOf("payload two", false));
        assertThat(hashOf("payload", false)).isNotEqualTo(hashOf("payload two", false));
        assertThat(hashOf("payload one", true)).isNotEqualTo(hashOf("payload two", true));
        assertThat(hashOf("one payload", true)).isNotEqualTo(hashOf("two payload", true));
    }

    private static long hashOf(String payload, boolean hashPayloads) {
        World world = new World(1, Overrides.NONE, false);
        if (hashPayloads) {
            world.trace().hashPayloads();
        }
        world.host("b").listen(80, new Probe());
        world.host("a")
                .connect("b", 80, new Probe())
                .syncUninterruptibly()
                .channel()
                .writeAndFlush(bytes(payload));
        return world.trace().hash();
    }
}
