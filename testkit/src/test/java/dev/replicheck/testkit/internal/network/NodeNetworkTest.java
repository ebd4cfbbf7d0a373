package dev.replicheck.testkit.internal.network;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.replicheck.runtime.internal.node.ByteStream;
import dev.replicheck.simnet.internal.SimHost;
import dev.replicheck.simnet.internal.World;
import dev.replicheck.simnet.internal.choice.Overrides;
import java.io.ByteArrayOutputStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;

/** Holds the streams that skip Netty to what those on Netty's channels do. */
class NodeNetworkTest {
    @Nested
    class OnSockets extends Claims {
        @Override
        NodeNetwork networkOf(SimHost host) {
            return new SimulatedNetwork(host);
        }
    }

    @Nested
    class OnNetty extends Claims {
        @Override
        NodeNetwork networkOf(SimHost host) {
            world.useEmbeddedChannels();
            return new EmbeddedNetwork(host);
        }
    }

    abstract static class Claims {
        final World world = new World(7, Overrides.NONE, false);
        private final SimHost a = world.host("a");
        private final SimHost b = world.host("b");
        private final End client = new End();
        private final End server = new End();

        abstract NodeNetwork networkOf(SimHost host);

        @AfterEach
        void close() {
            world.close();
        }

        @Test
        void aStreamFillsAtTheHighWaterMarkAndDrainsInOrderOnceItIsRead() {
            connect();
            b.run(() -> server.stream.setReading(false));
            byte[] all = new byte[1000 * 1000];
            new Random(1).nextBytes(all);
            List<Integer> writableAfter = new ArrayList<>();

            a.run(() -> {
                for (int i = 0; i < 1000; i++) {
                    client.send(Arrays.copyOfRange(all, 1000 * i, 1000 * (i + 1)));
                    if (client.stream.isWritable()) {
                        writableAfter.add(i + 1);
                    }
                }
            });
            pass(1);

            // The two systems hold 131 of them, and 59 more are queued.
            assertThat(writableAfter).hasSize(190).endsWith(190);
            assertThat(client.stream.bytesBeforeWritable()).isBetween(869 * 1096L - 32_768, 869 * 1096L - 32_767);
            assertThat(server.read.size()).isZero();

            b.run(() -> server.stream.setReading(true));
            pass(1);
            assertThat(server.read.toByteArray()).isEqualTo(all);
            assertThat(client.events).containsExactly("writable");
        }

        @Test
        void whatWasFlushedArrivesBeforeTheCloseWhichOnlyTheOtherEndHears() {
            connect();

            a.run(() -> {
                client.send("bye".getBytes(UTF_8));
                client.stream.close();
            });
            pass(1);

            assertThat(server.read.toString(UTF_8)).isEqualTo("bye");
            assertThat(server.events).containsExactly("closed");
            assertThat(server.stream.isWritable()).isFalse();
            assertThat(client.events).isEmpty();
        }

        @Test
        void aClosedStreamNeverBecomesWritable() {
            connect();

            a.run(() -> client.stream.close());
            pass(1);

            assertThat(List.of(client.stream, server.stream))
                    .allMatch(end -> !end.isWritable() && end.bytesBeforeWritable() == Long.MAX_VALUE);
        }

        @Test
        void aCrashIsSilentUntilTheRestartedHostIsWrittenTo() {
            connect();

            b.restart();
            pass(5);
            assertThat(client.events).isEmpty();

            a.run(() -> client.send(new byte[1]));
            pass(1);
            assertThat(client.events).containsExactly("Connection reset");
            assertThat(server.events).isEmpty();
        }

        @Test
        void aResetIsMetByWritingEvenWhileReadingHasStopped() {
            connect();
            a.run(() -> client.stream.setReading(false));
            b.restart();

            a.run(() -> client.send(new byte[1]));
            pass(1);
            assertThat(client.events).isEmpty();

            a.run(() -> client.send(new byte[1]));
            pass(1);
            assertThat(client.events).containsExactly("Connection reset");
        }

        @Test
        void aPausedHostReadsOnlyOnceItResumes() {
            connect();

            b.pause();
            a.run(() -> client.send(new byte[3]));
            pass(1);
            assertThat(server.read.size()).isZero();

            b.resume();
            pass(1);
            assertThat(server.read.size()).isEqualTo(3);
        }

        @Test
        void aDialFailsAtOnceIfItIsRefusedOrTheHostIsUnknownAndNeverInsideTheCall() {
            a.run(() -> {
                dial("b");
                dial("nowhere");
                assertThat(client.events).isEmpty();
            });
            pass(1);

            assertThat(client.events).containsExactly("failed", "failed");
        }

        @Test
        void aDialThatNobodyAnswersFailsOnceAfterHalfAMinute() {
            b.crash();
            a.run(() -> dial("b"));

            pass(29);
            assertThat(client.events).isEmpty();
            pass(2);
            assertThat(client.events).containsExactly("failed");
            b.restart();
            pass(1000);
            assertThat(client.events).containsExactly("failed");
        }

        @Test
        void whatIsBeingReadStaysAsItIsWhenATestMakesThePeerWriteMeanwhile() {
            connect();
            server.beforeRead = () -> {
                server.beforeRead = () -> {};
                a.run(() -> client.send("later".getBytes(UTF_8)));
            };

            a.run(() -> client.send("first, ".getBytes(UTF_8)));
            pass(1);

            assertThat(server.read.toString(UTF_8)).isEqualTo("first, later");
        }

        private void connect() {
            b.run(() -> networkOf(b).listen(server::open));
            a.run(() -> dial("b"));
            pass(1);
        }

        private void dial(String host) {
            networkOf(a).connect(NodeNetwork.addressOf(host), client::open, () -> client.events.add("failed"));
        }

        private void pass(int seconds) {
            world.runUntil(world.now() + ofSeconds(seconds).toNanos());
        }
    }

    private static final class End implements ByteStream.Listener {
        final ByteArrayOutputStream read = new ByteArrayOutputStream();
        final List<String> events = new ArrayList<>();
        Runnable beforeRead = () -> {};
        ByteStream stream;

        void open(ByteStream opened) {
            stream = opened;
            opened.setListener(this);
        }

        void send(byte[] bytes) {
            stream.write(bytes);
            stream.flush();
        }

        @Override
        public void onBytes(byte[] bytes, int from, int to) {
            beforeRead.run();
            read.write(bytes, from, to - from);
        }

        @Override
        public void onWritable() {
            events.add("writable");
        }

        @Override
        public void onClosed(Throwable cause) {
            events.add(cause == null ? "closed" : cause.getMessage());
        }
    }
}
