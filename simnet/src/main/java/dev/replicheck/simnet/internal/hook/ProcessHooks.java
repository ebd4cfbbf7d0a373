package dev.replicheck.simnet.internal.hook;

import static dev.replicheck.simnet.internal.agent.Hook.At.AFTER;
import static dev.replicheck.simnet.internal.agent.Hook.At.CALL;
import static dev.replicheck.simnet.internal.agent.Hook.At.OUTSIDE;
import static dev.replicheck.simnet.internal.agent.Hook.At.READ;
import static dev.replicheck.simnet.internal.agent.Hook.EVERYWHERE;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.replicheck.simnet.internal.OutsideSimulation;
import dev.replicheck.simnet.internal.agent.Hook;
import dev.replicheck.simnet.internal.disk.SimDisk;
import dev.replicheck.simnet.internal.program.Installation;
import dev.replicheck.simnet.internal.program.ProgramThread;
import dev.replicheck.simnet.internal.program.SimProcess;
import java.io.InputStream;
import java.io.PrintStream;
import java.util.List;
import java.util.Objects;
import java.util.Properties;
import org.jspecify.annotations.Nullable;

/** What a JVM has one of: its streams, properties, defaults and exit, and what it knows of its machine. */
@OutsideSimulation("it gives each process what the JVM has one of")
public final class ProcessHooks {
    private static final int PROCESSORS = 2;
    private static final long HEAP = 1L << 30;

    /** Netty under its own name, and as gRPC ships it. */
    private static final List<String> NETTY = List.of("io.netty.", "io.grpc.netty.shaded.io.netty.");

    private ProcessHooks() {}

    @Hook(
            value = "java.lang.System#out",
            at = READ,
            within = {EVERYWHERE, "java.lang.IO"})
    public static PrintStream out(PrintStream real) {
        return printStream("out");
    }

    @Hook(
            value = "java.lang.System#err",
            at = READ,
            within = {EVERYWHERE, "jdk.internal.logger."})
    public static PrintStream err(PrintStream real) {
        return printStream("err");
    }

    @Hook(value = "java.lang.System#in", at = READ, within = EVERYWHERE)
    public static InputStream in(InputStream real) {
        return SimProcess.local("in", SilentInput::new);
    }

    @Hook("java.lang.System#setOut")
    public static void setOut(PrintStream stream) {
        SimProcess.setLocal("out", stream);
    }

    @Hook("java.lang.System#setErr")
    public static void setErr(PrintStream stream) {
        SimProcess.setLocal("err", stream);
    }

    @Hook("java.lang.System#setIn")
    public static void setIn(InputStream stream) {
        SimProcess.setLocal("in", stream);
    }

    @Hook("java.lang.System#console")
    public static @Nullable Object console() {
        return null;
    }

    @Hook(value = "java.lang.System#props", at = READ)
    public static Properties properties(Properties real) {
        return SimProcess.local("properties", () -> propertiesFrom(real));
    }

    @Hook("java.lang.System#setProperties")
    public static void setProperties(@Nullable Properties properties) {
        SimProcess.setLocal(
                "properties",
                properties != null ? properties : propertiesFrom(ProgramThread.outside(System::getProperties)));
    }

    @Hook("java.lang.Runtime#exit")
    public static void exit(Runtime runtime, int code) {
        SimProcess.current().shutdown().exit(code);
    }

    @Hook("java.lang.Runtime#halt")
    public static void halt(Runtime runtime, int code) {
        SimProcess.current().shutdown().halt(code);
    }

    @Hook("java.lang.Runtime#addShutdownHook")
    public static void addShutdownHook(Runtime runtime, Thread hook) {
        SimProcess.current().shutdown().addHook(hook);
    }

    @Hook("java.lang.Runtime#removeShutdownHook")
    public static boolean removeShutdownHook(Runtime runtime, Thread hook) {
        return SimProcess.current().shutdown().removeHook(Objects.requireNonNull(hook));
    }

    /** A handler would be the whole JVM's, and no signal ever reaches a program. */
    @Hook("jdk.internal.misc.Signal#handle")
    public static Object handleSignal(Object signal, Object handler) {
        return handler;
    }

    @Hook(
            value = "java.lang.Runtime#availableProcessors",
            at = CALL,
            within = {EVERYWHERE, "sun.management."})
    public static int availableProcessors() {
        return PROCESSORS;
    }

    @Hook(value = "java.lang.Runtime#maxMemory", at = CALL)
    @Hook(value = "java.lang.Runtime#totalMemory", at = CALL)
    public static long totalMemory() {
        return HEAP;
    }

    @Hook(value = "java.lang.Runtime#freeMemory", at = CALL)
    public static long freeMemory() {
        return HEAP / 4 * 3;
    }

    @Hook("java.lang.ProcessHandleImpl#pid")
    public static long pid() {
        return 1_000L + Math.floorMod(SimProcess.current().key(), 30_000);
    }

    @Hook("sun.management.RuntimeImpl#getName")
    public static String nameOfTheJvm() {
        return pid() + "@" + SimProcess.current().machine().name();
    }

    @Hook(
            value = "java.lang.ClassLoader#getSystemClassLoader",
            at = CALL,
            within = {"java.lang.ClassLoader", "java.lang.Thread", "java.util.concurrent."})
    public static ClassLoader systemClassLoader() {
        return SimProcess.current().loader();
    }

    @Hook(value = "java.lang.ClassLoader#<init>", at = AFTER)
    public static void adopt(ClassLoader loader, Void unused, String name, ClassLoader parent) {
        Installation.agent().adopt(loader);
    }

    @Hook(value = "java.lang.ClassLoader#loadClass", at = OUTSIDE)
    @Hook(value = "java.net.URLClassLoader#findClass", at = OUTSIDE)
    @Hook(value = "java.nio.Bits#reserveMemory", at = OUTSIDE)
    public static void onceForTheJvm() {}

    private static PrintStream printStream(String name) {
        return SimProcess.local(name, () -> new PrintStream(SimProcess.current().output(), true, UTF_8));
    }

    private static Properties propertiesFrom(Properties real) {
        Properties own = new Properties();
        own.putAll(real);
        own.put("user.dir", SimDisk.WORKING_DIRECTORY);
        own.put("user.home", SimDisk.WORKING_DIRECTORY);
        own.put("java.io.tmpdir", SimDisk.TEMPORARY_DIRECTORY);
        own.put("java.util.concurrent.ForkJoinPool.common.parallelism", String.valueOf(PoolHooks.COMMON_PARALLELISM));
        for (String netty : NETTY) {
            own.put(netty + "transport.noNative", "true");
            own.put(netty + "handler.ssl.noOpenSsl", "true");
            // Flight Recorder would keep every class loader.
            own.put(netty + "jfr.enabled", "false");
        }
        return own;
    }

    /** A terminal at which nobody types. A server that runs until a key is pressed runs on. */
    private static final class SilentInput extends InputStream {
        @Override
        public int read() {
            while (true) {
                ProgramThread.require()
                        .block(() -> "input from System.in, which never comes", ProgramThread.FOREVER, false);
            }
        }

        @Override
        public int read(byte[] into, int offset, int length) {
            return length == 0 ? 0 : read();
        }
    }
}
