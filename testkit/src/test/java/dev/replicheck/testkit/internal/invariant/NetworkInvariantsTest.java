package dev.replicheck.testkit.internal.invariant;

import static java.time.Duration.ofMillis;
import static org.assertj.core.api.Assertions.assertThat;

import dev.replicheck.testkit.check.Invariant;
import dev.replicheck.testkit.internal.explore.Trial;
import io.netty.channel.ChannelInboundHandlerAdapter;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** The parts of I11 and I12 that the network checks, with no cluster and no observer. */
class NetworkInvariantsTest {
    @Test
    @Tag("I11")
    void aLeakedBufferFailsTheRunUnlessThatIsIgnored() {
        assertFailsUnlessIgnoring(Invariant.NO_LEAKS, "server leaked 1 ByteBuf", sim -> {
            var channel = sim.host("server").bindDatagrams(9, new ChannelInboundHandlerAdapter());
            sim.host("server").run(() -> channel.alloc().buffer(8));
        });
    }

    @Test
    @Tag("I12")
    void anExceptionOnAHostFailsTheRunUnlessThatIsIgnored() {
        assertFailsUnlessIgnoring(Invariant.NO_ESCAPED_EXCEPTIONS, "out of stock", sim -> {
            sim.host("server").schedule(ofMillis(1), () -> {
                throw new IllegalStateException("out of stock");
            });
            sim.runFor(ofMillis(2));
        });
    }

    private static void assertFailsUnlessIgnoring(Invariant invariant, String words, Trial.Body body) {
        assertThat(Runs.run(body).failure().message()).contains(words);
        Runs.assertPasses(sim -> {
            sim.ignore(invariant);
            body.run(sim);
        });
    }
}
