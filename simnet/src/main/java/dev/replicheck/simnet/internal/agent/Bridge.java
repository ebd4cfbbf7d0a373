package dev.replicheck.simnet.internal.agent;

import dev.replicheck.simnet.internal.OutsideSimulation;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BiConsumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * What rewritten code calls. The JDK cannot see our classes, so {@link BridgeMaker} copies this class and {@link Probes}
 * into {@code java.lang}, and adds methods for the hooks and probes. Only the copy is ever used, so it may use nothing but the
 * JDK, and nothing there that is hooked.
 *
 * <p>Each monitor and hash of each thread in the JVM comes through here. A thread that is not a program's pays for one
 * look in a table, and never leaves this class. An instance is an entry of that table, and a way to reach it.
 */
@OutsideSimulation("it tells simulated threads from the others")
public final class Bridge implements Function<Thread, @Nullable Object>, BiConsumer<Thread, @Nullable Object> {
    private static final int SLOTS = 1 << 14;
    private static final @Nullable Bridge[] TABLE = new Bridge[SLOTS];
    private static final Probes<?>[] PROBES = new Probes<?>[1];

    /** How many threads are being told to stop spinning. */
    private static final AtomicInteger ALARMS = new AtomicInteger();

    private final Thread thread;
    private final Object attachment;
    private final @Nullable Bridge next;

    private Bridge(Thread thread, Object attachment, @Nullable Bridge next) {
        this.thread = thread;
        this.attachment = attachment;
        this.next = next;
    }

    static Object connect(Probes<?> probes) {
        PROBES[0] = probes;
        return new Bridge(Thread.currentThread(), probes, null);
    }

    static AtomicInteger alarms() {
        return ALARMS;
    }

    @SuppressWarnings("unchecked")
    static Probes<Object> probes() {
        return (Probes<Object>) PROBES[0];
    }

    /** The copy reads the field instead, since a subclass may override the method. */
    private static long idOf(Thread thread) {
        return thread.getId();
    }

    private static @Nullable Object attachedTo(Thread thread) {
        for (Bridge entry = TABLE[(int) idOf(thread) & (SLOTS - 1)]; entry != null; entry = entry.next) {
            if (entry.thread == thread) {
                return entry.attachment;
            }
        }
        return null;
    }

    @Override
    public @Nullable Object apply(Thread wanted) {
        return attachedTo(wanted);
    }

    /** Attaches, or with null detaches. A chain is replaced whole, so that readers need no lock. */
    @Override
    public synchronized void accept(Thread changed, @Nullable Object attached) {
        int slot = (int) idOf(changed) & (SLOTS - 1);
        Bridge chain = attached == null ? null : new Bridge(changed, attached, null);
        for (Bridge entry = TABLE[slot]; entry != null; entry = entry.next) {
            if (entry.thread != changed) {
                chain = new Bridge(entry.thread, entry.attachment, chain);
            }
        }
        TABLE[slot] = chain;
    }

    public static boolean hooksAreOn() {
        Object current = attachedTo(Thread.currentThread());
        return current != null && probes().hooksAreOn(current);
    }

    /** Ahead of a jump back, so that a thread that spins can be stopped. */
    public static void loop() {
        Object current = ALARMS.get() == 0 ? null : attachedTo(Thread.currentThread());
        if (current != null) {
            probes().unwindIfEnded(current);
        }
    }

    /** Whether the hook on a {@link Hook.At#STATIC} field has yet to give this process its first value. */
    static boolean lacksStatic(String field) {
        return !probes().statics().containsKey(field);
    }

    /** Returns the value to use. If the process has none yet, {@code value} is the hook's. */
    public static @Nullable Object readStatic(@Nullable Object value, String field) {
        if (!hooksAreOn()) {
            return value;
        }
        if (lacksStatic(field)) {
            probes().statics().put(field, value);
        }
        return probes().statics().get(field);
    }

    /** Returns what to store in the JVM's field, which a program leaves as it is. */
    public static @Nullable Object writeStatic(@Nullable Object value, @Nullable Object real, String field) {
        if (!hooksAreOn()) {
            return value;
        }
        probes().statics().put(field, value);
        return real;
    }

    /** After {@code hashCode} or {@code identityHashCode}. Returns the hash to use. */
    public static int hashOf(@Nullable Object object, int hash) {
        if (object == null || object instanceof String) {
            return hash;
        }
        if (object instanceof Class || object instanceof Enum) {
            return probes().hashOfConstant(object, hash);
        }
        Object current = attachedTo(Thread.currentThread());
        return current == null ? hash : probes().hashOf(current, object, hash);
    }

    /** In place of a reference to the method {@code hashCode}. */
    public static int hashCodeOf(Object object) {
        return hashOf(object, object.hashCode());
    }

    /** Ahead of a use of a program's class that may not be initialised. Says whether it now is, and not only begun. */
    public static boolean initialise(Class<?> type) {
        return probes().initialise(attachedTo(Thread.currentThread()), type);
    }
}
