package dev.replicheck.simnet.internal.agent;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What rewritten code reports besides its {@link Hook}s. For each method with no result, the {@link Bridge} gets one of
 * that name without the first parameter, which does nothing on a thread that is not a program's.
 *
 * @param <T> what is {@linkplain Agent#attach attached} to a program's thread
 */
public interface Probes<T> {
    boolean hooksAreOn(T thread);

    /** Begins what is done once for the JVM, and so must take nothing from a run and leave nothing in it. */
    void goOutside(T thread);

    void comeInside(T thread);

    /** In place of a program's {@code monitorenter}. */
    void enterMonitor(T thread, Object monitor);

    /** Ahead of the JDK's {@code monitorenter}, and at the head of its synchronized methods. */
    void enterJdkMonitor(T thread, @Nullable Object monitor);

    /** Null stands for the innermost. */
    void exitMonitor(T thread, @Nullable Object monitor);

    void exitInnermostMonitor(T thread);

    /** At the head of an exception handler, which must not run in a process that has ended. */
    void unwindIfEnded(T thread);

    /** Ahead of the jump back in a loop that cannot end by itself. */
    void idleLoop(T thread);

    /** Where threads synchronise. */
    void switchPoint(T thread);

    /** Where threads would race if they shared something. */
    void plainSwitchPoint(T thread);

    /** Ahead of a call on a collection that may be a concurrent one. */
    void touch(T thread, @Nullable Object collection);

    /** Begins code that holds a lock which is not simulated. */
    void holdSwitches(T thread);

    void allowSwitches(T thread);

    /** At the head of a program's own method of a class loader, which the JDK calls from outside. */
    void comeBackInside(T thread);

    /** At the end of that method. */
    void goBackOutside(T thread);

    /** Follows {@link #comeBackInside}, and enters a monitor for the real lock that the JVM holds while it loads. */
    void enterLoader(T thread, Object loader);

    /** The process's own values of the JDK's static fields. */
    Map<String, @Nullable Object> statics();

    int hashOf(T thread, Object object, int realHash);

    /** For a class or an enum's constant, on any thread. */
    int hashOfConstant(Object constant, int realHash);

    boolean initialise(@Nullable T thread, Class<?> type);
}
