package dev.replicheck.simnet.internal.program;

import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A thread of a program. While it runs it is the simulation's thread, inside an event of its host. */
@SuppressWarnings("DoNotCallSuggester")
public final class ProgramThread {
    /** A time-out that never comes. */
    public static final long FOREVER = Long.MAX_VALUE;

    /** Why {@link #block} returned. */
    public enum Wake {
        WOKEN,
        TIMED_OUT,
        /** The thread's interrupt status is set, and stays so. */
        INTERRUPTED
    }

    /** Code that may throw. */
    @FunctionalInterface
    public interface Call<T extends @Nullable Object, E extends Throwable> {
        T call() throws E;
    }

    private final SimProcess process;

    ProgramThread(SimProcess process) {
        this.process = process;
    }

    /** The calling thread, or null if it is not a program's or is {@link #outside}. */
    public static @Nullable ProgramThread current() {
        return null;
    }

    /** The calling thread, which must be a program's, as it is in a hook. Unwinds it if its process has ended. */
    public static ProgramThread require() {
        throw new IllegalStateException("Only a program's thread can do this");
    }

    /** Runs code with the hooks off, so that it reaches the real JDK. It must not wait for a program's thread. */
    public static <T extends @Nullable Object, E extends Throwable> T outside(Call<T, E> code) throws E {
        return code.call();
    }

    public SimProcess process() {
        return process;
    }

    /**
     * Lets others run until {@link #wake}, the time-out on the host's clock, or an interrupt. Call it on this thread,
     * in a loop that tests the condition. If the process ends meanwhile, it throws an error that must not be caught.
     *
     * @param what ends the sentence "The thread waits for", as in "a connection on port 80"
     */
    public Wake block(Supplier<String> what, long timeoutNanos, boolean interruptible) {
        throw new IllegalStateException("Only a program's thread can do this");
    }

    /** Ends {@link #block}, from any event or thread of the simulation. Does nothing if the thread is not in it. */
    public void wake() {}

    /** Fails the run because the program made a call that cannot be simulated. Throw the result. */
    public Error escape(String call) {
        return new AssertionError(call);
    }
}
