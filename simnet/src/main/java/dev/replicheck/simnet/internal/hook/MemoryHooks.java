package dev.replicheck.simnet.internal.hook;

import static dev.replicheck.simnet.internal.agent.Hook.At.AFTER;
import static dev.replicheck.simnet.internal.agent.Hook.At.BEFORE;
import static dev.replicheck.simnet.internal.agent.Hook.At.CALL;

import dev.replicheck.simnet.internal.OutsideSimulation;
import dev.replicheck.simnet.internal.agent.Hook;
import dev.replicheck.simnet.internal.agent.JdkAccess;
import dev.replicheck.simnet.internal.program.SimProcess;
import java.lang.invoke.MethodHandle;
import java.lang.ref.Cleaner;
import java.nio.Buffer;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/**
 * A process never sees a garbage collection, whose timing no seed decides: its weak references stay, and its cleaners do
 * not run. Memory that it takes outside the heap is freed when it ends.
 */
@OutsideSimulation("it hides the real collector")
public final class MemoryHooks {
    private static final MethodHandle FREE = JdkAccess.unsafe("freeMemory", void.class, long.class);
    private static final MethodHandle COMMON_CLEANER =
            JdkAccess.staticMethod(JdkAccess.type("jdk.internal.ref.CleanerFactory"), "cleaner", Cleaner.class);

    private static final class Leftovers implements SimProcess.Resource {
        final Set<Long> addresses = new HashSet<>();
        final List<Runnable> tasks = new ArrayList<>();

        @Override
        public void release(boolean crashed) {}

        @Override
        public void dispose() {
            addresses.forEach(address -> JdkAccess.call(FREE, address));
            tasks.forEach(Runnable::run);
        }
    }

    private MemoryHooks() {}

    @Hook(value = "java.lang.ref.Reference#<init>", at = BEFORE)
    public static void pin(@Nullable Object referent, Object queue) {
        // The JDK makes references to the last two all the time, and nobody can see them go.
        if (referent != null && !(referent instanceof ThreadLocal) && !(referent instanceof Buffer)) {
            SimProcess.current().pin(referent);
        }
    }

    /** A cleaner of the program's own would have a thread that ends when the collector says so. */
    @Hook("java.lang.ref.Cleaner#create")
    public static Cleaner createCleaner() {
        return (Cleaner) JdkAccess.call(COMMON_CLEANER);
    }

    @Hook(value = "java.lang.ref.Cleaner#register", when = "touchesTheProcess")
    public static Cleaner.Cleanable register(Cleaner cleaner, Object object, Runnable action) {
        AtomicBoolean done = new AtomicBoolean();
        return () -> {
            if (!done.getAndSet(true)) {
                action.run();
            }
        };
    }

    /** The JDK's other actions free real things, such as an inflater's memory. */
    public static boolean touchesTheProcess(Cleaner cleaner, Object object, @Nullable Runnable action) {
        return action != null
                && (!action.getClass().getModule().isNamed()
                        || action.getClass()
                                .getName()
                                .matches("java\\.util\\.(Timer|concurrent\\.).*|jdk\\.internal\\.net\\..*"));
    }

    @Hook(value = "java.lang.System#gc", at = CALL)
    @Hook(value = "java.lang.Runtime#gc", at = CALL)
    @Hook(value = "java.lang.System#runFinalization", at = CALL)
    @Hook(value = "java.lang.Runtime#runFinalization", at = CALL)
    public static void collectNothing() {}

    @Hook(value = "sun.misc.Unsafe#allocateMemory", at = AFTER)
    public static long allocated(long address, Object unsafe, long bytes) {
        leftovers().addresses.add(address);
        return address;
    }

    @Hook(value = "sun.misc.Unsafe#reallocateMemory", at = AFTER)
    public static long reallocated(long address, Object unsafe, long old, long bytes) {
        freed(unsafe, old);
        return allocated(address, unsafe, bytes);
    }

    @Hook(value = "sun.misc.Unsafe#freeMemory", at = BEFORE)
    public static void freed(Object unsafe, long address) {
        leftovers().addresses.remove(address);
    }

    @Hook(value = "java.lang.foreign.Arena#ofShared", at = AFTER, since = 22)
    public static Object opened(Object arena) {
        atTheEnd(() -> {
            try {
                ((AutoCloseable) arena).close();
            } catch (Exception closedByTheProgram) {
                // Then there is nothing to free.
            }
        });
        return arena;
    }

    static void atTheEnd(Runnable task) {
        leftovers().tasks.add(task);
    }

    private static Leftovers leftovers() {
        return SimProcess.current().resource(Leftovers.class, process -> new Leftovers());
    }
}
