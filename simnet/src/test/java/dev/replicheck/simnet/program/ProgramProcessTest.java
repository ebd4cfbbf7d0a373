package dev.replicheck.simnet.program;

import static dev.replicheck.simnet.program.Runs.*;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.replicheck.simnet.Host;
import dev.replicheck.simnet.Program;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.lang.ref.WeakReference;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.security.SecureRandom;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.util.*;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executors;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.LongSupplier;
import java.util.logging.Logger;
import java.util.random.RandomGenerator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

@SuppressWarnings({"ImmutableEnumChecker", "JavaUtilDate"}) // programs do such things
class ProgramProcessTest {
    private static final long SECOND = 1_000_000_000;

    static class Server {
        static int boots;

        public static void main(String[] args) {
            print("boot " + ++boots + " " + String.join(",", args) + " at " + millis());
            Runtime.getRuntime().addShutdownHook(new Thread(() -> print("hook")));
            Executors.newFixedThreadPool(1).execute(() -> {
                while (true) {
                    try {
                        synchronized (Server.class) {
                            Thread.sleep(1_000);
                        }
                    } catch (Throwable e) {
                        print("caught");
                    } finally {
                        print("tick " + millis());
                    }
                }
            });
        }
    }

    @Test
    void aCrashRunsNoCodeAndARestartRunsMainAfresh() {
        long before = programThreads();
        String output = inWorld(world -> {
            Host host = world.host("a");
            Program server = host.launch(Server.class, "x", "y");
            world.runUntil(3 * SECOND / 2);
            host.crash();
            assertThat(server.isRunning()).isFalse();
            assertThat(programThreads()).isEqualTo(before);
            world.runUntil(5 * SECOND);
            host.restart();
            server.awaitOutput("at 5000", LIMIT);
            server.terminate();
            assertThat(server.awaitExit(LIMIT)).isEqualTo(143);
            return server.output();
        });
        assertThat(output.lines()).containsExactly("boot 1 x,y at 0", "tick 1000", "boot 1 x,y at 5000", "hook");
    }

    private static long programThreads() {
        return Thread.getAllStackTraces().keySet().stream()
                .filter(thread -> String.valueOf(thread.getContextClassLoader()).contains("ProgramLoader"))
                .filter(thread -> thread.getName().matches("main|pool.*"))
                .count();
    }

    @Test
    void pausesAndDriftApply() {
        String output = inWorld(world -> {
            Host host = world.host("a");
            Program server = host.launch(Server.class);
            world.runUntil(1);
            host.pause();
            world.runUntil(3 * SECOND);
            host.resume();
            host.drift(-0.5);
            server.awaitOutput("tick 4000", LIMIT);
            assertThat(world.now()).isEqualTo(5 * SECOND);
            return server.output();
        });
        assertThat(output.lines()).containsExactly("boot 1  at 0", "tick 3000", "tick 4000");
    }

    @Test
    void aSlowHostGetsToItsThreadsLate() {
        String output = inWorld(world -> {
            world.host("a").slow(Duration.ofMillis(200));
            Program server = world.host("a").launch(Server.class);
            server.awaitOutput("tick", LIMIT);
            return server.output();
        });
        assertThat(output.lines()).containsExactly("boot 1  at 200", "tick 1400");
    }

    @Test
    void aHostCanRestartInTheMiddleOfATurn() {
        String output = inWorld(world -> {
            Host host = world.host("a");
            Program program = host.launch(() -> {
                print("boot " + ++Server.boots);
                if (millis() == 0) {
                    Thread.sleep(1);
                    host.restart();
                    print("still here");
                }
            });
            assertThat(program.awaitExit(LIMIT)).isZero();
            return program.output();
        });
        assertThat(output.lines()).containsExactly("boot 1", "boot 1");
    }

    @Test
    void otherThreadsKeepTheRealClockAndSocketsWhileAProgramIsAlive() {
        inWorld(world -> {
            world.host("a").launch(Server.class).awaitOutput("tick 60000", LIMIT);
            long before = System.nanoTime();
            try (ServerSocket listener = new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
                    Socket client = new Socket(listener.getInetAddress(), listener.getLocalPort());
                    Socket accepted = listener.accept()) {
                client.getOutputStream().write(7);
                assertThat(accepted.getInputStream().read()).isEqualTo(7);
                Thread.sleep(2);
            } catch (IOException | InterruptedException e) {
                throw new AssertionError(e);
            }
            assertThat(System.nanoTime() - before).isGreaterThan(1_000_000);
            return assertThat(world.now()).isEqualTo(60 * SECOND);
        });
    }

    @Test
    void aNativeLibraryIsRefusedByName() {
        assertThatThrownBy(() -> linesOf(() -> System.loadLibrary("snappy")))
                .hasMessageContaining("cannot load the native library snappy");
    }

    @Test
    void exitRunsTheHooksAndHaltDoesNot() {
        for (boolean halts : new boolean[] {false, true}) {
            String result = inWorld(world -> {
                Program program = world.host("a").launch(() -> {
                    Runtime.getRuntime().addShutdownHook(new Thread(() -> print("hook")));
                    try {
                        if (halts) {
                            Runtime.getRuntime().halt(3);
                        }
                        System.exit(4);
                    } finally {
                        print("finally");
                    }
                });
                return program.awaitExit(LIMIT) + program.output().strip();
            });
            assertThat(result).isEqualTo(halts ? "3" : "4hook");
        }
    }

    @Test
    void onlyThreadsThatAreNotDaemonsKeepAProcess() {
        assertThat(linesOf(() -> {
                    CompletableFuture.runAsync(() -> new CompletableFuture<>().join());
                    start("late", () -> {
                        Thread.sleep(1_000);
                        print("late");
                    });
                }))
                .containsExactly("late");
    }

    @Test
    void anExceptionFromMainIsAnExitCodeAndFailsARunThatNeverLooks() {
        Program.Main throwing = () -> {
            throw new IOException("no luck");
        };
        String result = inWorld(world -> {
            Program program = world.host("a").launch(throwing);
            return program.awaitExit(LIMIT) + program.output();
        });
        assertThat(result).startsWith("1Exception in thread \"main\" java.io.IOException: no luck");
        assertThatThrownBy(() -> inWorld(world -> {
                    world.host("a").launch(throwing);
                    return world.runUntil(() -> false, SECOND);
                }))
                .hasMessageContaining("escaped the main thread of the lambda on a: java.io.IOException: no luck");
    }

    @Test
    void anExceptionFromAnotherThreadFailsTheRunUnlessTheProgramHandlesIt() {
        assertThatThrownBy(() -> linesOf(() -> start("worker", () -> Integer.parseInt("x"))))
                .hasMessageContaining("escaped the thread \"worker\"");
        assertThat(linesOf(() -> {
                    Thread.setDefaultUncaughtExceptionHandler((thread, thrown) -> print(thread.getName()));
                    start("worker", () -> Integer.parseInt("x"));
                }))
                .containsExactly("worker");
    }

    interface Registry {
        List<String> NAMES = new ArrayList<>();
    }

    enum Singleton {
        INSTANCE;

        int uses;
    }

    static final class Plugin {
        static final String NAME = "plugin".toUpperCase(Locale.ROOT);

        static {
            Registry.NAMES.add("loaded");
        }
    }

    @Test
    void eachProcessHasItsOwnStaticsHoweverItReachesThem() {
        assertThat(outputsOf(2, () -> {
                    print(Plugin.class.getDeclaredField("NAME").get(null));
                    print(Registry.class.getField("NAMES").get(null));
                    Class.forName(Plugin.class.getName());
                    print(Registry.NAMES);
                    print(++Singleton.valueOf("INSTANCE").uses + " " + EnumSet.of(Singleton.INSTANCE));
                }))
                .containsExactly("PLUGIN\n[loaded]\n[loaded]\n1 [INSTANCE]");
        assertThat(Registry.NAMES).isEmpty();
    }

    @Test
    void whatAProgramSetsInTheJdkIsItsOwn() {
        assertThat(outputsOf(1, () -> {
                    print(System.setProperty("shop.port", "80") + " " + Integer.getInteger("shop.port"));
                    print(Locale.getDefault().equals(Locale.KOREA));
                    Locale.setDefault(Locale.KOREA);
                    TimeZone.setDefault(TimeZone.getTimeZone("Asia/Seoul"));
                    print(Locale.getDefault() + " " + ZoneId.systemDefault());
                    print(Logger.getLogger("").getHandlers().length);
                    Logger.getLogger("").addHandler(new java.util.logging.ConsoleHandler());
                }))
                .containsExactly("null 80\nfalse\nko_KR Asia/Seoul\n1");
        assertThat(System.getProperty("shop.port")).isNull();
        assertThat(Locale.getDefault()).isNotEqualTo(Locale.KOREA);
    }

    @Test
    void loggersWriteToTheProgramsOutput() {
        assertThat(outputsOf(1, () -> {
                    Logger.getLogger("shop").info("first");
                    System.getLogger("shop").log(System.Logger.Level.WARNING, "second");
                    new Exception("third").printStackTrace();
                }))
                .singleElement()
                .asString()
                .containsSubsequence("202", "first", "second", "third");
    }

    @Test
    void everyClockIsTheHosts() {
        assertThat(linesOf(() -> {
                    Thread.sleep(1_500);
                    LongSupplier reference = System::nanoTime;
                    print(reference.getAsLong());
                    print(Instant.now());
                    print(new Date().toInstant());
                    print(Calendar.getInstance().toInstant());
                    print(ManagementFactory.getRuntimeMXBean().getUptime());
                }))
                .containsExactly(
                        "1500000000",
                        "2027-01-01T00:00:01.500Z",
                        "2027-01-01T00:00:01.500Z",
                        "2027-01-01T00:00:01.500Z",
                        "1500");
    }

    @Test
    void everySourceOfRandomnessFollowsTheSeed() {
        Program.Main[] sources = {
            () -> print(new Random().nextLong()),
            () -> print(Math.random()),
            () -> print(ThreadLocalRandom.current().nextLong()),
            () -> print(new SplittableRandom().nextLong()),
            () -> print(RandomGenerator.getDefault().nextLong()),
            () -> print(RandomGenerator.of("Xoshiro256PlusPlus").nextLong()),
            () -> print(new SecureRandom().nextLong()),
            () -> print(SecureRandom.getInstance("SHA1PRNG").nextLong()),
            () -> print(Arrays.toString(SecureRandom.getSeed(8))),
            () -> print(UUID.randomUUID()),
            () -> print(Set.of(1, 2, 3, 4, 5, 6, 7, 8, 9)),
            () -> print(new Object() + " " + new Server() + " " + System.identityHashCode(new int[0])),
            () -> print(Stream.of(new Server()).map(Object::hashCode).toList()),
            () -> print(Stream.of("text", new ArrayList<>())
                    .map(System::identityHashCode)
                    .toList()),
            () -> print(new ArrayDeque<>().hashCode()),
            () -> print(ProcessHandle.current().pid()),
            () -> {
                List<Integer> numbers =
                        new ArrayList<>(IntStream.range(0, 20).boxed().toList());
                Collections.shuffle(numbers);
                print(numbers);
            },
            () -> {
                Set<LongSupplier> listeners = new HashSet<>();
                IntStream.range(0, 20).forEach(i -> listeners.add(() -> i));
                print(listeners.stream().map(LongSupplier::getAsLong).toList());
            }
        };
        for (Program.Main source : sources) {
            assertThat(outputsOf(3, source)).hasSizeGreaterThan(1);
        }
    }

    @Test
    void aProcessNeverSeesACollection() {
        String output = inWorld(world -> {
            Program program = world.host("a").launch(() -> {
                WeakReference<Object> weak = new WeakReference<>(new Object());
                Thread.sleep(1);
                print(weak.get() != null);
            });
            world.runUntil(1);
            System.gc();
            program.awaitExit(LIMIT);
            return program.output();
        });
        assertThat(output.strip()).isEqualTo("true");
    }

    @Test
    void aChildProcessFailsTheRunEvenIfTheProgramCatchesEverything() {
        assertThatThrownBy(() -> linesOf(() -> {
                    try {
                        new ProcessBuilder("true").start();
                    } catch (Throwable e) {
                        print("never mind");
                    }
                }))
                .hasMessageContaining("called java.lang.ProcessBuilder.start to start a child process");
    }

    static final class Counter {
        int count;
    }

    record Order(String item, Singleton kind) {}

    @Test
    void aLambdaSharesTheJdksObjectsAndCopiesRecords() {
        Order order = new Order("tea", Singleton.INSTANCE);
        List<String> seen = new ArrayList<>();
        linesOf(() -> seen.add(order.toString()));
        assertThat(seen).containsExactly(order.toString());
        Counter counter = new Counter();
        assertThatThrownBy(() -> linesOf(() -> counter.count++))
                .isInstanceOf(IllegalArgumentException.class)
                .hasMessageContaining("uses a " + Counter.class.getName());
    }

    @Test
    void mistakesAreRefusedAtOnce() {
        assertThatThrownBy(() -> inWorld(world -> world.host("a").launch(Order.class)))
                .hasMessageContaining("has no main method");
        assertThatThrownBy(() ->
                        inWorld(world -> world.host("a").launch(Server.class).awaitExit(Duration.ofSeconds(2))))
                .hasMessageStartingWith("Expected Server on a to exit within 2 s.")
                .hasMessageContaining("\"pool-1-thread-1\" waits for the end of a sleep")
                .hasMessageContaining("tick 1000");
    }
}
