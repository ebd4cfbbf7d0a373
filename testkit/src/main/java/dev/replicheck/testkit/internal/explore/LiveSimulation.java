package dev.replicheck.testkit.internal.explore;

import static dev.replicheck.testkit.internal.run.Gauge.Family.NAMED;

import dev.replicheck.simnet.Cancellable;
import dev.replicheck.simnet.Host;
import dev.replicheck.simnet.Link;
import dev.replicheck.simnet.LinkProfile;
import dev.replicheck.simnet.MessageRule;
import dev.replicheck.simnet.internal.World;
import dev.replicheck.simnet.internal.program.ProgramThread;
import dev.replicheck.simnet.internal.socket.Network;
import dev.replicheck.testkit.Explorer;
import dev.replicheck.testkit.Fault;
import dev.replicheck.testkit.Replay;
import dev.replicheck.testkit.SimAwait;
import dev.replicheck.testkit.Simulation;
import dev.replicheck.testkit.check.Invariant;
import dev.replicheck.testkit.history.History;
import dev.replicheck.testkit.history.Model;
import dev.replicheck.testkit.internal.history.LiveHistory;
import dev.replicheck.testkit.internal.plan.Seeds;
import dev.replicheck.testkit.internal.plan.Times;
import dev.replicheck.testkit.internal.run.Assumptions;
import dev.replicheck.testkit.internal.run.CheckFailure;
import dev.replicheck.testkit.internal.run.Coverage;
import dev.replicheck.testkit.internal.run.Ending;
import dev.replicheck.testkit.internal.run.Gauges;
import dev.replicheck.testkit.internal.run.Run;
import dev.replicheck.testkit.internal.run.VirtualAwait;
import io.netty.channel.embedded.EmbeddedChannel;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.BooleanSupplier;
import java.util.function.DoubleSupplier;
import java.util.random.RandomGenerator;

/** The simulation that a test holds: a thin front for the run behind it. */
final class LiveSimulation implements Simulation, Run.Holder {
    private static final String IN_THE_TEST = "Do that in the test.";

    private final Trial trial;
    private final Map<String, History<?>> histories = new TreeMap<>();

    LiveSimulation(Trial trial) {
        this.trial = trial;
    }

    @Override
    public Run run() {
        Run run = trial.begin().run();
        run.world().scheduler().checkThread();
        return run;
    }

    @Override
    public String seed() {
        return Seeds.format(trial.seed());
    }

    @Override
    public Duration now() {
        return Duration.ofNanos(world().now());
    }

    @Override
    public void setCalendar(Instant date) {
        world().setCalendar(date);
    }

    @Override
    public RandomGenerator random(String name) {
        return run().random("test " + name);
    }

    @Override
    public int choose(String name, int min, int max) {
        return run().shape().choose(name, min, max);
    }

    @Override
    public Host host(String name) {
        return world().host(name);
    }

    @Override
    public List<Host> hosts() {
        return List.copyOf(world().hosts());
    }

    @Override
    public void links(LinkProfile profile) {
        world().network().defaultProfile(profile);
    }

    @Override
    public void links(Host host, LinkProfile profile) {
        world().network().profile(host, profile);
    }

    @Override
    public Link link(Host from, Host to) {
        return network("a link").link(from, to);
    }

    @Override
    public Cancellable rule(MessageRule rule) {
        return network("a message rule").rule(rule);
    }

    @Override
    public void connect(Host a, EmbeddedChannel onA, Host b, EmbeddedChannel onB) {
        run().requireSimulatedNetwork("joined channels");
        world().join(a, onA, b, onB);
    }

    @Override
    public void hashPayloads() {
        world().trace().hashPayloads();
    }

    @Override
    public void partition(Host a, Host b) {
        network("a partition").partition(a, b);
    }

    @Override
    public void isolate(Host host) {
        network("a partition").isolate(host);
    }

    @Override
    public void reset(Host a, Host b) {
        network("a reset").reset(a, b);
    }

    @Override
    public void heal(Host a, Host b) {
        world().network().heal(a, b);
    }

    @Override
    public void heal(Host host) {
        world().network().rejoin(host);
    }

    @Override
    public void inject(Fault fault) {
        steps().inject(fault);
    }

    @Override
    public void heal() {
        run().ending().heal();
    }

    @Override
    public void runFor(Duration span) {
        run().clock().advanceBy(Times.nanos(span, "The time to run"));
    }

    @Override
    public void runUntil(String what, BooleanSupplier condition) {
        World world = world();
        boolean[] held = {false};
        BooleanSupplier assuming = Assumptions.falseIfFailed(condition);
        Runnable evaluate = () -> held[0] = assuming.getAsBoolean();
        BooleanSupplier guarded = () -> {
            world.withoutAdvancing(evaluate);
            return held[0];
        };
        if (!run().clock().advanceUntil(guarded, world.now() + Ending.SETTLE_BOUND)) {
            throw new CheckFailure(
                    what, "still not so after " + Times.exact(Ending.SETTLE_BOUND) + " of virtual time", null);
        }
    }

    @Override
    public void settle() {
        run().ending().settle(Ending.SETTLE_BOUND);
    }

    @Override
    public void settle(Duration bound) {
        run().ending().settle(Times.nanos(bound, "The time to settle"));
    }

    @Override
    public void settlesWhen(String what, BooleanSupplier condition) {
        requireTheTest("settlesWhen", IN_THE_TEST);
        run().ending().settleWhen(what, Assumptions.falseIfFailed(condition), () -> "waiting until " + what);
    }

    @Override
    public SimAwait await() {
        return new VirtualAwait(run());
    }

    @Override
    public SimAwait await(String alias) {
        return await().alias(alias);
    }

    @Override
    public void always(String name, Runnable check) {
        requireTheTest("always", "Throw an AssertionError, or do that in the test.");
        World world = world();
        boolean[] applied = {false};
        Runnable latching = () -> {
            try {
                applied[0] |= Assumptions.heldIn(check);
            } catch (AssertionError | RuntimeException e) {
                world.fail(CheckFailure.of(name, e));
            }
        };
        world().afterEachEvent(latching);
        world.withoutAdvancing(latching);
        world.scheduler().throwIfFailed();
        run().ending().lastCheck(latching);
        run().ending().lastCheck(() -> run().coverage().add(Coverage.Kind.CHECKED, name, applied[0] ? 1 : 0));
    }

    @Override
    public void eventually(String name, Runnable check) {
        requireTheTest("eventually", IN_THE_TEST);
        run().ending().eventually(name, Ending.EVENTUAL_BOUND, check);
    }

    @Override
    public void eventually(String name, Duration bound, Runnable check) {
        requireTheTest("eventually", IN_THE_TEST);
        run().ending().eventually(name, Times.nanos(bound, "The bound of \"" + name + "\""), check);
    }

    @Override
    public void sometimes(String name, BooleanSupplier condition) {
        requireTheTest("sometimes with a lambda", "Pass a boolean.");
        BooleanSupplier assuming = Assumptions.falseIfFailed(condition);
        boolean[] reached = {assuming.getAsBoolean()};
        sometimes(name, reached[0]);
        world().afterEachEvent(() -> {
            if (!reached[0] && assuming.getAsBoolean()) {
                reached[0] = true;
                sometimes(name, true);
            }
        });
    }

    @Override
    public void sometimes(String name, boolean reached) {
        ProgramThread.runOutside(() -> {
            run().coverage().sometimes(name, reached);
            if (reached) {
                run().gauges().saw(NAMED.about("sometimes"), "sometimes", false, name.hashCode(), "");
            }
        });
    }

    @Override
    public void maximize(String name, DoubleSupplier number) {
        requireTheTest("maximize with a lambda", "Pass a number.");
        double[] latest = {Double.NaN};
        Runnable read = () -> Assumptions.heldIn(() -> {
            double value = number.getAsDouble();
            if (value != latest[0]) {
                latest[0] = value;
                maximize(name, value);
            }
        });
        // Read in every search, so that a plan does the same in all of them even if this throws.
        world().withoutAdvancing(read);
        world().afterEachEvent(read);
    }

    @Override
    public void maximize(String name, double number) {
        ProgramThread.runOutside(() -> run().gauges().holds(NAMED.about(name), "maximize " + name, true, number, ""));
    }

    @Override
    public <O> History<O> history(String name, Model<?, O> model) {
        requireTheTest("history(name, model)", "Start it in the test, and call history(name) here.");
        History<O> history = new LiveHistory<>(run(), name, model);
        histories.put(name, history);
        return history;
    }

    @Override
    @SuppressWarnings("unchecked") // the model finds out
    public <O> History<O> history(String name) {
        world().scheduler().checkThread();
        History<?> history = histories.get(name);
        if (history == null) {
            throw new IllegalArgumentException("There is no history \"" + name + "\""
                    + (histories.isEmpty() ? "" : ", only " + histories.keySet())
                    + ". Start it in the test with sim.history(name, model), before time passes.");
        }
        return (History<O>) history;
    }

    @Override
    public void ignore(Invariant... invariants) {
        Arrays.stream(invariants).forEach(run()::ignore);
    }

    @Override
    public void moment(String kind, String subject) {
        ProgramThread.runOutside(() -> announce(kind, subject));
    }

    private void announce(String kind, String subject) {
        world().moments().announce(kind, subject);
        Gauges gauges = run().gauges();
        if (gauges.isOn()) {
            gauges.event(NAMED.about("marked moments"), kind, subject);
            gauges.saw(NAMED.about("subjects"), "subject of " + kind, false, subject.hashCode(), subject);
        }
    }

    @Override
    public Explorer explore() {
        return new LiveExplorer(run(), steps());
    }

    @Override
    public void sweep(Fault... faults) {
        steps().sweep(FaultKinds.sources(faults));
    }

    @Override
    public Replay replay(String seed) {
        return trial.paste(Seeds.parse(seed));
    }

    @Override
    public List<String> warnings() {
        return trial.begin().log().warnings();
    }

    @Override
    public String toString() {
        return trial.toString();
    }

    Trial trial() {
        return trial;
    }

    /** The simulation would call the program's code from outside its process, and after its end. */
    private static void requireTheTest(String call, String advice) {
        if (ProgramThread.of(Thread.currentThread()) != null) {
            throw new IllegalStateException("A program cannot call " + call + ". " + advice);
        }
    }

    private Network network(String what) {
        run().requireSimulatedNetwork(what);
        return world().network();
    }

    private World world() {
        return run().world();
    }

    private RunSteps steps() {
        world().scheduler().checkThread();
        return trial.begin().steps();
    }
}
