package dev.replicheck.testkit.internal.run;

import dev.replicheck.simnet.Host;
import dev.replicheck.simnet.internal.World;
import dev.replicheck.simnet.internal.link.Rule;
import dev.replicheck.testkit.Simulation;
import dev.replicheck.testkit.check.Invariant;
import dev.replicheck.testkit.internal.plan.Arguments;
import dev.replicheck.testkit.internal.plan.Plan;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;
import org.opentest4j.TestAbortedException;

/** One run as the layers above the simulation see it: the wiring of its parts. Times are in nanoseconds. */
public final class Run {
    /** A simulation that is backed by a run, which every one is. */
    public interface Holder {
        Run run();
    }

    private final World world;
    private final Settings settings;
    private final Shape shape;
    private final Arguments arguments = new Arguments();
    private final Coverage coverage = new Coverage();
    private final Gauges gauges = new Gauges();
    private final UnfinishedChains unfinished = new UnfinishedChains();
    private final RunClock clock;
    private final Ending ending;
    private final Map<Class<?>, Object> attachments = new HashMap<>();
    private final Map<String, RandomGenerator> randoms = new HashMap<>();
    private final Set<Invariant> ignored;
    private final Set<String> retired = new HashSet<>();

    private boolean checkersDetached;

    public Run(Plan plan, Settings settings, boolean recording) {
        this.settings = settings;
        world = new World(plan.seed(), plan.overrides(), recording);
        clock = new RunClock(world);
        ending = new Ending(world, clock, unfinished, this::isRetired);
        shape = new Shape(plan.shape(), world, settings.strategy() == Settings.Strategy.CALM);
        ignored = EnumSet.noneOf(Invariant.class);
        settings.find(Settings.IGNORE).ifPresent(invariants -> invariants.forEach(this::ignore));
        world.scheduler().tolerate(Assumptions::isFailed);
        ending.onShutdown(world::endPrograms);
        ending.lastCheck(this::coverRules);
        ending.settleWhen("programs at rest", world::programsAreAtRest, world::describeBusyPrograms);
        arguments.name("host", Host.class, Host::name, world::findHost);
    }

    /** A rule on the wrong link, or with the wrong decoder, would otherwise turn its fault off in silence. */
    private void coverRules() {
        world.network().rules().hasMatched().forEach((action, matched) -> {
            if (action != Rule.Action.SHOW) {
                String verb = action.name().toLowerCase(Locale.ROOT);
                coverage.sometimes("a message rule finds a message to " + verb, matched);
            }
        });
    }

    public static Run of(Simulation simulation) {
        if (simulation instanceof Holder holder) {
            return holder.run();
        }
        throw new IllegalArgumentException("Use the Simulation that @SimTest passes in, not a mock or a wrapper.");
    }

    public World world() {
        return world;
    }

    public RunClock clock() {
        return clock;
    }

    public Settings settings() {
        return settings;
    }

    /** Whether this run keeps its full trace, as the last run of a failure does. */
    public boolean isRecording() {
        return world.trace().isRecording();
    }

    /** Where to register named things and codecs, so that plans can store them. */
    public Arguments arguments() {
        return arguments;
    }

    public Shape shape() {
        return shape;
    }

    public Coverage coverage() {
        return coverage;
    }

    public Gauges gauges() {
        return gauges;
    }

    /** Where to register heal hooks, settle conditions, last checks and shutdown hooks. */
    public Ending ending() {
        return ending;
    }

    public UnfinishedChains unfinished() {
        return unfinished;
    }

    /** The run's one object of this class, made on first use. */
    public <T> T attachment(Class<T> type, Supplier<? extends T> maker) {
        Object attachment = attachments.get(type);
        if (attachment == null) {
            attachment = maker.get();
            attachments.put(type, attachment);
        }
        return type.cast(attachment);
    }

    /** The generator of this name. Later calls get the same one, further on. */
    public RandomGenerator random(String name) {
        return randoms.computeIfAbsent(name, world.choices()::random);
    }

    /**
     * Keeps the nodes that start from now on from reporting to the checkers at all, to measure what those cost. Ignoring
     * an invariant is less: its model is still kept, since settling and reports use it.
     */
    public void detachCheckers() {
        checkersDetached = true;
    }

    public boolean areCheckersDetached() {
        return checkersDetached;
    }

    /** Whether a built-in invariant is turned off. A test can do so at any time. */
    public boolean isIgnored(Invariant invariant) {
        return ignored.contains(invariant);
    }

    public void ignore(Invariant invariant) {
        ignored.add(invariant);
        // The network checks its own part of these two.
        if (invariant == Invariant.NO_ESCAPED_EXCEPTIONS) {
            world.scheduler().tolerateEscapes();
        } else if (invariant == Invariant.NO_LEAKS) {
            world.tolerateLeaks();
        }
    }

    /** Latches a failure, unless one is latched already. It is thrown when the event ends, or else when the run does. */
    public void violate(String name, String message, @Nullable Throwable cause) {
        world.fail(new CheckFailure(name, message, cause));
    }

    /** Takes a host out of play, as when its player has left: no fault is drawn for it and healing does not restart it. */
    public void retire(Host host) {
        retired.add(host.name());
    }

    /** Undoes {@link #retire}. */
    public void reinstate(Host host) {
        retired.remove(host.name());
    }

    public boolean isRetired(Host host) {
        return retired.contains(host.name());
    }

    /** Skips the test if it runs on real sockets, where {@code what} cannot be done. */
    public void requireSimulatedNetwork(String what) {
        if (settings.onLoopback()) {
            TestAbortedException skip = new TestAbortedException(
                    "This spec needs the simulated network for " + what + ", but replicheck.network is loopback.");
            world.fail(skip);
            throw skip;
        }
    }

    /** The failure that a test's exception stands for. What was latched comes first, since it came first. */
    public @Nullable Failure failure(@Nullable Throwable thrown) {
        Throwable cause = world.failure() != null ? world.failure() : thrown;
        return cause == null ? null : Failure.of(cause, world.now());
    }
}
