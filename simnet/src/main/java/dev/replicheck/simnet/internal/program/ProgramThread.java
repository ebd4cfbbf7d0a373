package dev.replicheck.simnet.internal.program;

import dev.replicheck.simnet.Cancellable;
import dev.replicheck.simnet.internal.OutsideSimulation;
import dev.replicheck.simnet.internal.agent.Agent;
import dev.replicheck.simnet.internal.choice.Mix;
import dev.replicheck.simnet.internal.choice.SeededRandom;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.function.Supplier;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/** A thread of a program. While it runs it is the simulation's thread, inside an event of its host. */
@OutsideSimulation("it is a real thread, which runs only while it has the baton")
public final class ProgramThread implements Agent.Rewriting {
    /** A time-out that never comes. */
    public static final long FOREVER = Long.MAX_VALUE;

    /** A thread that has caught the end of its process so often will never stop. */
    private static final int MOST_UNWINDINGS = 10_000;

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

    enum State {
        READY,
        RUNNING,
        BLOCKED,
        DONE
    }

    final Thread thread;
    final int id;
    final Carrier carrier;
    final HeldMonitors held = new HeldMonitors();
    final Preemption preemption;
    State state = State.READY;

    /** How many pieces of work that are not simulated the thread is inside. */
    int outside;

    /** What {@link #outside} was at the start of each of the program's own class loaders that the thread is in. */
    final Deque<Integer> outsideOfLoaders = new ArrayDeque<>(0);

    volatile boolean leftBehind;

    final SimProcess process;
    private final RandomGenerator random;
    private final Parking parking = new Parking(this);
    private @Nullable Wait wait;
    private @Nullable Cancellable timer;
    private boolean timed;
    private Wake woken = Wake.WOKEN;
    private int unwindings;

    ProgramThread(SimProcess process, Thread thread, int id) {
        this.process = process;
        this.thread = thread;
        this.id = id;
        long key = Mix.of(process.key(), id);
        random = new SeededRandom(key);
        carrier = new Carrier(thread, held, Mix.of(key, "thread-local random"));
        preemption = new Preemption(this, Mix.of(key, "switches"));
    }

    /** The calling thread, or null if it is not a program's or is {@link #outside}. */
    public static @Nullable ProgramThread current() {
        ProgramThread self = of(Thread.currentThread());
        return self == null || self.outside > 0 ? null : self;
    }

    /** Null unless a program has started the thread, and it has yet to end. */
    public static @Nullable ProgramThread of(@Nullable Thread thread) {
        Agent agent = Installation.agentIfInstalled();
        return agent == null || thread == null ? null : (ProgramThread) agent.attachedTo(thread);
    }

    /** The calling thread, which must be a program's, as it is in a hook. Its process may have ended. */
    public static ProgramThread calling() {
        ProgramThread self = of(Thread.currentThread());
        if (self == null) {
            throw new IllegalStateException("Only a program's thread can do this");
        }
        return self;
    }

    /** As {@link #calling()}, but unwinds the thread if its process has ended. */
    public static ProgramThread require() {
        ProgramThread self = calling();
        self.unwindIfEnded();
        return self;
    }

    /** Runs code with the hooks off, so that it reaches the real JDK. It must not wait for a program's thread. */
    public static <T extends @Nullable Object, E extends Throwable> T outside(Call<T, E> code) throws E {
        ProgramThread self = of(Thread.currentThread());
        if (self == null) {
            return code.call();
        }
        self.outside++;
        try {
            return code.call();
        } finally {
            self.outside--;
        }
    }

    /** As {@link #outside}, for code with no result. */
    public static void runOutside(Runnable code) {
        outside(() -> {
            code.run();
            return code;
        });
    }

    public SimProcess process() {
        return process;
    }

    public Thread thread() {
        return thread;
    }

    /** The source of all that this thread takes to be random. */
    public RandomGenerator random() {
        return random;
    }

    public int identityHashOf(Object object) {
        return process.hashes.identityOf(object, outside == 0);
    }

    public Parking parking() {
        return parking;
    }

    public Preemption preemption() {
        return preemption;
    }

    /**
     * Lets others run until {@link #wake}, the time-out on the host's clock, or an interrupt. Call it on this thread,
     * in a loop that tests the condition. If the process ends meanwhile, it throws an error that must not be caught.
     *
     * @param what ends the sentence "The thread waits for", as in "a connection on port 80"
     */
    public Wake block(Supplier<String> what, long timeoutNanos, boolean interruptible) {
        return block(new Wait(Wait.Kind.WORLD, what, interruptible, Wait.NOBODY), timeoutNanos);
    }

    /** Ends {@link #block}, from any event or thread of the simulation. Does nothing if the thread is not in it. */
    public void wake() {
        if (isBlockedIn(Wait.Kind.WORLD)) {
            if (of(Thread.currentThread()) == null) {
                process.turns.heard();
            }
            ready(Wake.WOKEN);
        }
    }

    /** Fails the run because the program made a call that cannot be simulated. Throw the result. */
    public Error escape(String call) {
        return fail(new ProgramFailure(this + " called " + call + ", which would leave the simulation."));
    }

    /** Fails the run, and stops the process. Throw the result. */
    Error fail(ProgramFailure failure) {
        if (!process.hasEnded()) {
            process.machine().scheduler().fail(failure);
            process.doom();
        }
        return new ProcessEnded();
    }

    Wake block(Wait what, long timeoutNanos) {
        unwindIfEnded();
        if (what.interruptible() && carrier.isInterrupted()) {
            preemption.spend(Preemption.YIELD);
            return Wake.INTERRUPTED;
        }
        if (timeoutNanos <= 0) {
            preemption.giveWay();
            return Wake.TIMED_OUT;
        }
        wait = what;
        timed = timeoutNanos != FOREVER;
        state = State.BLOCKED;
        if (what.kind() != Wait.Kind.PROCESSOR) {
            preemption.rested();
        }
        timer = timed ? process.machine().schedule(timeoutNanos, 0, false, new TimeOut()) : null;
        try {
            passTheBaton();
        } finally {
            wait = null;
        }
        return woken;
    }

    void cancelTimeOut() {
        if (timer != null) {
            timer.cancel();
            timer = null;
        }
    }

    /** Ends a wait of this kind. */
    void wake(Wait.Kind kind) {
        if (isBlockedIn(kind)) {
            ready(Wake.WOKEN);
        }
    }

    boolean isBlockedIn(Wait.Kind kind) {
        return state == State.BLOCKED && wait != null && wait.kind() == kind;
    }

    /** What the thread is blocked in. */
    @Nullable
    Wait blockedIn() {
        return state == State.BLOCKED ? wait : null;
    }

    boolean isTimed() {
        return timed;
    }

    /** Whether the thread is waiting for the baton, in which case others speak for it. */
    public boolean isSuspended() {
        return !carrier.hasBaton();
    }

    public boolean isInterrupted() {
        return carrier.isInterrupted();
    }

    /** Interrupts a thread that is {@linkplain #isSuspended suspended}. */
    public void interrupt() {
        if (process.hasEnded()) {
            // The JDK's clean-up may go on interrupting until it sees the status.
            carrier.markInterrupted();
            return;
        }
        process.machine().scheduler().checkThread();
        carrier.interrupt();
        if (wait != null && wait.interruptible()) {
            ready(Wake.INTERRUPTED);
        }
    }

    public Thread.State visibleState() {
        Wait what = blockedIn();
        if (what == null || what.kind() == Wait.Kind.WORLD || what.kind() == Wait.Kind.PROCESSOR) {
            return Thread.State.RUNNABLE;
        }
        return what.kind() == Wait.Kind.MONITOR
                ? Thread.State.BLOCKED
                : timed ? Thread.State.TIMED_WAITING : Thread.State.WAITING;
    }

    /** Returns once the thread's turn has come again. */
    void passTheBaton() {
        outside++;
        try {
            carrier.suspend(process.baton);
        } finally {
            outside--;
        }
        unwindIfEnded();
    }

    public void unwindIfEnded() {
        if (process.hasEnded() && outside == 0) {
            if (++unwindings > MOST_UNWINDINGS) {
                outside++;
                process.leaveBehind(this);
                carrier.suspendForEver(process.baton);
            }
            throw new ProcessEnded();
        }
    }

    /** The last thing that the thread does. */
    public void exit() {
        outside++;
        state = State.DONE;
        try {
            process.exited(this);
        } finally {
            Installation.agent().attach(thread, null);
            process.baton.giveBack(carrier);
        }
    }

    private void ready(Wake reason) {
        if (state == State.BLOCKED && !process.hasEnded()) {
            woken = reason;
            cancelTimeOut();
            process.turns.add(this);
        }
    }

    @Override
    public byte @Nullable [] rewrite(ClassLoader definer, String name, byte[] bytes) {
        return process.loader().rewrite(definer, name, bytes);
    }

    /** Its name; virtual threads have none. */
    String name() {
        return thread.getName().isEmpty() ? "#" + id : thread.getName();
    }

    @Override
    public String toString() {
        return "The thread \"" + name() + "\" of " + process;
    }

    private final class TimeOut implements Runnable {
        @Override
        public void run() {
            ready(Wake.TIMED_OUT);
        }
    }
}
