package dev.replicheck.simnet.internal.scheduler;

import dev.replicheck.simnet.Cancellable;
import dev.replicheck.simnet.internal.choice.Choices;
import dev.replicheck.simnet.internal.choice.Overrides;
import dev.replicheck.simnet.internal.trace.Trace;
import java.util.Arrays;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.LongSupplier;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Virtual time: a queue of events, fired one at a time on one thread. Times are in nanoseconds.
 *
 * <p>Time jumps to the earliest event, and stands still while that runs. Events of one instant are ordered by the
 * <em>rank</em> of their hosts, which is a hash of the seed, the host and the instant, and then by their <em>tickets</em>,
 * which count up. So a host's own events keep their order, while the seed decides between hosts, in a way that does not
 * change when the shrinker deletes something else. The test's own events rank first.
 *
 * <p>An event of a host's process may find its {@link Machine} paused or slow, and then waits in that one's backlog.
 * After each event, whatever cannot announce its own work is polled, and then the hooks run: that is when checks look.
 *
 * <p>The first failure is latched: the call that is advancing time throws it, and so does each later one.
 */
public final class Scheduler {

    private Thread thread = Thread.currentThread();
    private final EventQueue queue = new EventQueue();
    private final RunawayGuard runaway = new RunawayGuard();
    private final FaultCallers faultCallers = new FaultCallers(this);
    private final Choices choices;
    private final Trace trace;
    private boolean closing;
    private Runnable[] hooks = {};
    private @Nullable Consumer<@Nullable Machine> poller;
    private long now;
    private long sequence;
    private long eventCount;
    private @Nullable Machine hostOfThisInstant;
    private @Nullable Machine currentHost;
    private @Nullable Machine lastHost;
    private boolean inEvent;
    private boolean toleratesEscapes;
    private Predicate<Throwable> harmless = thrown -> false;
    private volatile @Nullable Throwable failure;

    /** Starts at time 0. {@code recording} keeps the full trace, and not only its hash. */
    public Scheduler(long seed, Overrides overrides, boolean recording) {
        LongSupplier clock = () -> now;
        choices = new Choices(seed, overrides, clock);
        trace = new Trace(recording, clock);
    }

    public long now() {
        return now;
    }

    public Choices choices() {
        return choices;
    }

    public Trace trace() {
        return trace;
    }

    public FaultCallers faultCallers() {
        return faultCallers;
    }

    /** How many events have fired. */
    public long eventCount() {
        return eventCount;
    }

    /** The host whose code is running, or null in the test's own code. */
    public @Nullable Machine current() {
        return currentHost;
    }

    /** For a hook: the host whose event has just ended, or null after the test's own event or call. */
    public @Nullable Machine lastHost() {
        return lastHost;
    }

    /** Whether the running code is an event, a hook or a host's code, and so cannot advance time. */
    public boolean inEvent() {
        return inEvent;
    }

    /** Runs a task of no host at a time, or now if that has passed. It is not hashed, and is first in a tie. */
    public Cancellable at(long nanos, String label, Runnable task) {
        Event event = new Task(this, null, label, task);
        event.scheduleAt(nanos);
        return event;
    }

    /** Adds a hook that runs after each event, and after code that the test ran as a host. What it throws is latched. */
    public void afterEachEvent(Runnable hook) {
        hooks = Arrays.copyOf(hooks, hooks.length + 1);
        hooks[hooks.length - 1] = hook;
    }

    /** Sets who is asked to do a host's work after each of its events, and with null that of all before time advances. */
    public void pollWith(Consumer<@Nullable Machine> newPoller) {
        poller = newPoller;
    }

    /** Sets the runaway limit, which is 2,000,000 at first. */
    public void limitEventsPerSecond(long limit) {
        runaway.limit(limit);
    }

    /** Fires all events due by the deadline, and moves time there. */
    public void runUntil(long deadline) {
        checkMayAdvance();
        for (Event event = queue.takeBy(deadline); event != null; event = queue.takeBy(deadline)) {
            fire(event);
        }
        now = Math.max(now, deadline);
    }

    /** Runs until the condition holds, asking first and after each event. If it never does, ends at the deadline. */
    public boolean runUntil(BooleanSupplier condition, long deadline) {
        checkMayAdvance();
        while (!condition.getAsBoolean()) {
            Event event = queue.takeBy(deadline);
            if (event == null) {
                now = Math.max(now, deadline);
                return condition.getAsBoolean();
            }
            fire(event);
        }
        return true;
    }

    /** Begins the end of the run: the hooks are dropped, and nothing new is opened. */
    public void beginClosing() {
        checkMayAdvance();
        hooks = new Runnable[0];
        closing = true;
    }

    public boolean isClosing() {
        return closing;
    }

    /** Latches a failure as it is, unless there already is one. */
    public void fail(Throwable cause) {
        if (failure == null) {
            failure = cause;
        }
    }

    /** Latches an exception that escaped code: as a {@link HostFailure} on a host, and otherwise as it is. */
    public void escaped(@Nullable Machine host, String where, Throwable cause) {
        if ((host != null && toleratesEscapes) || harmless.test(cause)) {
            trace.note(host == null ? null : host.name(), "warning", null, null, where + " threw " + cause, null);
        } else {
            fail(host == null ? cause : new HostFailure(host.name(), where, cause));
        }
    }

    /** From now on an exception that escapes a host's code is only noted in the trace. */
    public void tolerateEscapes() {
        toleratesEscapes = true;
    }

    /** From now on such an exception ends only the event that it escapes from, on a host or not, and is noted. */
    public void tolerate(Predicate<Throwable> isHarmless) {
        harmless = isHarmless;
    }

    /** The latched failure. */
    public @Nullable Throwable failure() {
        return failure;
    }

    /** Throws the latched failure, if there is one. */
    public void throwIfFailed() {
        Throwable latched = failure;
        if (latched instanceof RuntimeException exception) {
            throw exception;
        } else if (latched instanceof Error error) {
            throw error;
        } else if (latched != null) {
            throw new AssertionError(latched.toString(), latched);
        }
    }

    /** Latches and throws a failure unless the caller is on the simulation's thread. */
    public void checkThread() {
        if (Thread.currentThread() != thread) {
            throw latch(ForeignThreads.refusal(Thread.currentThread()));
        }
    }

    /** Whether this is the simulation's thread. */
    public boolean owns(Thread candidate) {
        return candidate == thread;
    }

    /** Whether the running code is an event of this host. */
    public boolean isRunning(Machine host) {
        return currentHost == host && inEvent && Thread.currentThread() == thread;
    }

    /** Makes the caller's thread the simulation's. The one before must have left it. */
    public void moveToThisThread() {
        thread = Thread.currentThread();
    }

    /** Makes a program's thread the simulation's, for one event. */
    public void moveTo(Thread borrower) {
        thread = borrower;
    }

    /** The thread that the simulation is on. Another thread may see an earlier one. */
    public Thread thread() {
        return thread;
    }

    /** A time plus a delay, where a sum that is too large means never. */
    public static long plus(long nanos, long delay) {
        long sum = nanos + delay;
        return delay <= 0 ? nanos : sum < nanos ? Long.MAX_VALUE : sum;
    }

    void enqueue(Event event, long nanos) {
        checkThread();
        if (event.isQueued) {
            queue.remove(event);
        }
        event.time = nanos < now ? now : nanos;
        event.ticket = ++sequence;
        event.rank = Event.UNRANKED;
        queue.add(event);
    }

    /** It throws nothing on a foreign thread, where a test may tidy up after its run. */
    void withdraw(Event event) {
        if (Thread.currentThread() != thread) {
            fail(ForeignThreads.refusal(Thread.currentThread()));
            return;
        }
        if (event.isQueued) {
            queue.remove(event);
        }
        event.ticket = Event.IDLE;
    }

    List<Event> eventsOf(Machine host) {
        return events(event -> event.host == host && event.inProcess);
    }

    /** The waiting events that pass a test, earliest first. */
    List<Event> events(Predicate<Event> filter) {
        return queue.matching(filter);
    }

    /** Runs code as a host or as the test. As an event, it cannot advance time. What it throws goes to the caller. */
    public void runAs(@Nullable Machine host, boolean asEvent, Runnable code) {
        checkThread();
        Machine outerHost = currentHost;
        boolean outerInEvent = inEvent;
        currentHost = host;
        inEvent = asEvent;
        try {
            code.run();
        } finally {
            currentHost = outerHost;
            inEvent = outerInEvent;
        }
    }

    /** Lets the hooks see what the test's own call did, since no event will end after it. */
    public void afterScriptedCall() {
        if (!inEvent) {
            lastHost = null;
            runAs(null, true, this::runHooks);
            throwIfFailed();
        }
    }

    private void fire(Event event) {
        long time = event.time;
        Machine host = event.host;
        if (time != now) {
            now = time;
            hostOfThisInstant = host;
        } else if (host != null && host != hostOfThisInstant) {
            if (hostOfThisInstant != null) {
                choices.noteTie();
            }
            hostOfThisInstant = host;
        }
        if (host != null) {
            if (event.inProcess && host.holdsBack(event)) {
                return;
            }
            trace.mix(time ^ host.key());
        }
        event.ticket = Event.IDLE;
        eventCount++;
        Machine outerHost = currentHost;
        currentHost = host;
        inEvent = true;
        try {
            runaway.count(event, time);
            event.fire();
        } catch (Runaway e) {
            fail(e);
        } catch (Throwable e) {
            escaped(host, event.label(), e);
        }
        if (poller != null) {
            poller.accept(host);
        }
        currentHost = null;
        lastHost = host;
        runHooks();
        currentHost = outerHost;
        inEvent = false;
        if (failure != null) {
            throwIfFailed();
        }
    }

    private void runHooks() {
        try {
            for (Runnable hook : hooks) {
                hook.run();
            }
        } catch (Throwable e) {
            fail(e);
        }
    }

    private void checkMayAdvance() {
        checkThread();
        if (inEvent) {
            throw latch(new IllegalStateException("Time cannot advance inside an action, a check, a timer or a handler"
                    + (currentHost == null ? "" : " (on " + currentHost.name() + ")")
                    + ". Start the work there, and wait for it in the test's body."));
        }
        if (poller != null) {
            poller.accept(null);
        }
        throwIfFailed();
    }

    private IllegalStateException latch(IllegalStateException misuse) {
        fail(misuse);
        return misuse;
    }
}
