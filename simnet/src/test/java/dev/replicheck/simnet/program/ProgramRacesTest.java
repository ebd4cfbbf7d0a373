package dev.replicheck.simnet.program;

import static dev.replicheck.simnet.program.Runs.*;
import static org.assertj.core.api.Assertions.assertThat;

import dev.replicheck.simnet.Program;
import dev.replicheck.simnet.internal.choice.Overrides;
import java.io.StringWriter;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.channels.Selector;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

/** Each program prints whether its race happened. */
@SuppressWarnings({"UnnecessaryAsync", "AddressSelection"})
class ProgramRacesTest {
    static int balance = 100;
    static int low;
    static int high;

    private static void assertFound(Program.Main racy) {
        assertThat(outputOf(0, Overrides.CALM, racy)).isEqualTo("false");
        assertThat(LongStream.range(0, 100)
                        .anyMatch(seed -> outputOf(seed, Overrides.NONE, racy).equals("true")))
                .isTrue();
    }

    static int balance() {
        return balance;
    }

    static void setBalance(int amount) {
        balance = amount;
    }

    @Test
    void betweenAGetterAndASetter() {
        assertFound(() -> {
            twice(() -> setBalance(balance() + 1));
            print(balance != 102);
        });
    }

    @Test
    void betweenACheckAndTheNextRead() {
        assertFound(() -> {
            twice(() -> {
                if (balance >= 100) {
                    balance -= 100;
                }
            });
            print(balance < 0);
        });
    }

    @Test
    void betweenTwoWrites() {
        assertFound(() -> {
            start("writer", () -> {
                low = 1;
                high = 1;
            });
            start("reader", () -> print(low > high));
        });
    }

    @Test
    void inAnArray() {
        assertFound(() -> {
            int[] count = {0};
            twice(() -> count[0]++);
            print(count[0] != 2);
        });
        assertFound(() -> {
            boolean[] taken = {false};
            twice(() -> {
                if (!taken[0]) {
                    taken[0] = true;
                    low++;
                }
            });
            print(low == 2);
        });
    }

    @Test
    void betweenCallsOfAPlainCollection() {
        assertFound(() -> {
            Map<String, Integer> counts = new HashMap<>();
            twice(() -> counts.put("n", counts.getOrDefault("n", 0) + 1));
            print(counts.get("n") != 2);
        });
    }

    @Test
    void betweenWritesToAStream() {
        assertFound(() -> {
            StringWriter out = new StringWriter();
            twice(() -> out.append('<').append('>'));
            print(out.toString().equals("<<>>"));
        });
    }

    @Test
    void inAParallelStream() {
        assertFound(() -> {
            IntStream.range(0, 20).parallel().forEach(i -> low++);
            print(low != 20);
        });
    }

    private static boolean losesAnUpdate(long seed, Overrides noise) {
        return inWorld(seed, noise, world -> {
            Program server = world.host("bank").launch(() -> {
                ServerSocket listener = new ServerSocket(80);
                twice(() -> {
                    listener.accept().getInputStream().read();
                    balance++;
                });
                print(balance);
            });
            for (int i = 0; i < 2; i++) {
                int delay = 100 + i;
                world.host("client" + i).launch(() -> {
                    Thread.sleep(50);
                    Socket socket = new Socket("bank", 80);
                    Thread.sleep(delay);
                    socket.getOutputStream().write(1);
                });
            }
            server.awaitExit(LIMIT);
            return !server.output().strip().equals("102");
        });
    }

    @Test
    void betweenHandlersOfRequestsThatArriveAMillisecondApart() {
        assertThat(losesAnUpdate(0, Overrides.CALM)).isFalse();
        assertThat(LongStream.range(0, 100).anyMatch(seed -> losesAnUpdate(seed, Overrides.NONE)))
                .isTrue();
    }

    @Test
    void aServerIsNotHeldUpByItsOwnSelectorWhileItStarts() {
        assertThat(outputsOf(20, () -> {
                    Selector selector = Selector.open();
                    Thread loop = start("loop", () -> {
                        selector.select();
                        balance++;
                    });
                    Thread.sleep(1);
                    selector.wakeup();
                    for (int i = 0; i < 20; i++) {
                        low++;
                    }
                    loop.join();
                    print(millis());
                }))
                .containsExactly("1");
    }

    static final class Tally extends AtomicInteger {}

    @Test
    void inASubclassOfAnAtomic() {
        assertFound(() -> {
            Tally tally = new Tally();
            twice(() -> tally.set(tally.get() + 1));
            print(tally.get() != 2);
        });
    }
}
