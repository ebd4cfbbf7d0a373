package dev.replicheck.testkit.internal.run;

import dev.replicheck.simnet.Cancellable;
import dev.replicheck.simnet.Host;
import dev.replicheck.simnet.internal.SimHost;
import dev.replicheck.simnet.internal.World;
import dev.replicheck.simnet.internal.scheduler.Scheduler;
import dev.replicheck.testkit.internal.plan.Times;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Healing and settling, and the order in which a run ends: heal, settle, eventual checks, last checks, shutdown. */
public final class Ending {
    public static final long SETTLE_BOUND = 120 * Times.SECOND;
    public static final long EVENTUAL_BOUND = 30 * Times.SECOND;

    private static final long SHORT_SETTLE_BOUND = 15 * Times.SECOND;
    private static final long SHORT_EVENTUAL_BOUND = 2 * Times.SECOND;

    private static final long SHORTEST_POLL = 2 * Times.MILLISECOND;
    private static final double SETTLING_SLOWS = 0.25;

    /** A failed assertion costs far more than a settle condition, and a shrinking test fails hundreds of times. */
    private static final double CHECKING_SLOWS = 1;

    private static final long LONGEST_POLL = 2 * Times.SECOND;

    private record Condition(String name, BooleanSupplier settled, Supplier<String> waitingFor) {}

    private final World world;
    private final RunClock clock;
    private final UnfinishedChains unfinished;
    private final Predicate<Host> isRetired;
    private final List<Runnable> healHooks = new ArrayList<>();
    private final Set<Runnable> undoings = new LinkedHashSet<>();
    private final List<Condition> conditions = new ArrayList<>();
    private final Deque<Runnable> eventuals = new ArrayDeque<>();
    private final List<Runnable> lastChecks = new ArrayList<>();
    private final Deque<Runnable> shutdownHooks = new ArrayDeque<>();
    private @Nullable String expectedFailure;
    private boolean gaveUpEarly;
    private boolean over;

    Ending(World world, RunClock clock, UnfinishedChains unfinished, Predicate<Host> isRetired) {
        this.world = world;
        this.clock = clock;
        this.unfinished = unfinished;
        this.isRetired = isRetired;
    }

    /** Gives the wait of this name only a short bound. A shrinking test would sit out the full one again and again. */
    public void expectToFail(@Nullable String name) {
        expectedFailure = name;
    }

    /** Whether this run is an attempt to shrink a failure of this name. */
    public boolean isShrinking(String name) {
        return name.equals(expectedFailure);
    }

    /** Whether a wait failed that its full bound might have let pass. */
    public boolean gaveUpEarly() {
        return gaveUpEarly;
    }

    /** Runs at each healing, after links and pauses are mended and before the hosts that are still down restart. */
    public void onHeal(Runnable hook) {
        healHooks.add(hook);
    }

    /** Runs code once: after a delay, or at the next healing if that is sooner. */
    public void undoAfter(long delay, Runnable undo) {
        Runnable once = new Runnable() {
            @Override
            public void run() {
                if (undoings.remove(this)) {
                    undo.run();
                }
            }
        };
        undoings.add(once);
        world.at(Scheduler.plus(world.now(), delay), "the end of a fault", once);
    }

    /**
     * Adds to what settling waits for.
     *
     * @param name the failure's identity if the bound runs out
     * @param settled polled, every 2 ms at first and then less often
     * @param waitingFor asked only when the bound has run out
     */
    public void settleWhen(String name, BooleanSupplier settled, Supplier<String> waitingFor) {
        requireNotOver(name);
        conditions.add(new Condition(name, settled, waitingFor));
    }

    public void eventually(String name, long bound, Runnable check) {
        requireNotOver(name);
        eventuals.add(() -> awaitCheck(name, bound, check));
    }

    /** Runs once in a run that has not failed, when it has healed and settled. It may throw or latch. */
    public void lastCheck(Runnable check) {
        lastChecks.add(check);
    }

    /** Runs at the end of every run, failed or not, the latest hook first. What it throws fails a run that passed. */
    public void onShutdown(Runnable hook) {
        shutdownHooks.push(hook);
    }

    public void heal() {
        world.scheduler().checkThread();
        while (!undoings.isEmpty()) {
            undoings.iterator().next().run();
        }
        world.heal();
        List.copyOf(healHooks).forEach(Runnable::run);
        restartThoseDown();
    }

    private void restartThoseDown() {
        for (SimHost host : world.hosts()) {
            if (!host.isUp() && !isRetired.test(host)) {
                // A start-up function may wait for a host that is still down. This runs only if it does wait.
                Cancellable theRest = world.at(world.now(), "the end of a crash", this::restartThoseDown);
                host.endEveryCrash();
                theRest.cancel();
            }
        }
    }

    public void settle(long bound) {
        settle(conditions, bound, "not settled after ");
    }

    /** As {@link #settle(long)}, for one condition that is not registered. */
    public void settle(String name, BooleanSupplier settled, Supplier<String> waitingFor) {
        settle(List.of(new Condition(name, settled, waitingFor)), SETTLE_BOUND, "not so after ");
    }

    private void settle(List<Condition> awaited, long bound, String verdict) {
        String failing = poll(bound, SHORT_SETTLE_BOUND, SETTLING_SLOWS, () -> {
            for (Condition condition : awaited) {
                if (!condition.settled().getAsBoolean()) {
                    return condition.name();
                }
            }
            return null;
        });
        if (failing != null) {
            StringBuilder message = new StringBuilder(verdict + Times.exact(bound) + " of virtual time");
            for (Condition condition : awaited) {
                if (!condition.settled().getAsBoolean()) {
                    message.append('\n')
                            .append(condition.waitingFor().get().indent(2).stripTrailing());
                }
            }
            fail(new CheckFailure(failing, message.toString(), null));
        }
    }

    /** Advances until a check passes, and fails the run under its name if the bound runs out first. */
    public void awaitCheck(String name, long bound, Runnable check) {
        Throwable[] last = new Throwable[1];
        String failing = poll(bound, SHORT_EVENTUAL_BOUND, CHECKING_SLOWS, () -> {
            try {
                check.run();
                return null;
            } catch (AssertionError | RuntimeException e) {
                last[0] = e;
                return name;
            }
        });
        if (failing != null) {
            fail(CheckFailure.of(name, last[0]).after(bound));
        }
    }

    /** What follows a test's body that returned normally. */
    public void finish() {
        world.scheduler().throwIfFailed();
        unfinished.requireNone();
        heal();
        world.network().calm();
        settle(SETTLE_BOUND);
        while (!eventuals.isEmpty()) {
            eventuals.remove().run();
        }
        for (Runnable check : List.copyOf(lastChecks)) {
            check.run();
            world.scheduler().throwIfFailed();
        }
    }

    /** Runs every shutdown hook, and latches the first thing that one throws. */
    public void shutDown() {
        over = true;
        while (!shutdownHooks.isEmpty()) {
            try {
                shutdownHooks.pop().run();
            } catch (AssertionError | RuntimeException e) {
                world.fail(e);
            }
        }
    }

    /** Refuses something that would be added too late to be checked. */
    public void requireNotOver(String name) {
        if (over) {
            throw new IllegalStateException("The run is over, so \"" + name
                    + "\" would never be checked. Add it in the test or in a @BeforeEach method.");
        }
    }

    /**
     * Polls until {@code failing} names nothing, or returns what it named last. The gap grows with the wait, so that a
     * short wait ends promptly and a long one costs few polls.
     */
    private @Nullable String poll(long bound, long shortBound, double slowing, Supplier<@Nullable String> failing) {
        @Nullable String[] name = {null};
        Runnable ask = () -> name[0] = failing.get();
        // Refuses a call from inside an event even when there is nothing to wait for.
        clock.advanceUntil(() -> true, world.now());
        RunClock.Wait wait = clock.beginWait(bound);
        while (true) {
            wait.poll(ask);
            long waited = wait.waited();
            if (name[0] == null || waited >= bound) {
                return name[0];
            }
            if (waited >= shortBound && name[0].equals(expectedFailure)) {
                gaveUpEarly = true;
                return name[0];
            }
            long gap = Math.min(LONGEST_POLL, Math.max(SHORTEST_POLL, (long) (waited * slowing)));
            clock.advanceBy(Math.min(gap, bound - waited));
        }
    }

    private void fail(CheckFailure broken) {
        world.fail(broken);
        world.scheduler().throwIfFailed();
    }
}
