package dev.replicheck.testkit;

import dev.replicheck.simnet.Cancellable;
import dev.replicheck.simnet.Host;
import dev.replicheck.simnet.Link;
import dev.replicheck.simnet.LinkProfile;
import dev.replicheck.simnet.MessageRule;
import dev.replicheck.simnet.internal.World;
import dev.replicheck.testkit.check.Invariant;
import dev.replicheck.testkit.history.History;
import dev.replicheck.testkit.history.Model;
import io.netty.channel.embedded.EmbeddedChannel;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.function.DoubleSupplier;
import java.util.random.RandomGenerator;

/**
 * One run of a test: hosts and links in one thread, on virtual time, with every choice drawn from a seed.
 *
 * <p>Time moves only inside {@link #runFor}, {@link #runUntil}, {@link #settle}, {@link #await} and {@link #explore},
 * and only the test's body may call those. When the body returns, the simulation heals, settles and runs the {@link
 * #eventually} checks. Replicheck implements this interface, and may add to it.
 */
public interface Simulation {
    /**
     * The simulation in which the calling {@linkplain Host#launch program} runs, for its {@link #moment}s, {@link
     * #sometimes(String, boolean)} and {@link #history(String) histories}.
     *
     * @throws IllegalStateException on a thread that is not a program's
     */
    static Simulation current() {
        if (World.ownerOfThisProgram() instanceof Simulation simulation) {
            return simulation;
        }
        throw new IllegalStateException("Simulation.current() is for a program that a test has launched."
                + " The test itself takes the Simulation as a parameter.");
    }

    /** The seed, as {@code replicheck.seed} takes it. */
    String seed();

    /** Virtual time since the run began. */
    Duration now();

    /** Sets every host's calendar, which starts at 2027-01-01T00:00Z. No time passes, and no timer moves. */
    void setCalendar(Instant date);

    /** The generator of this name, for the test's own choices. It depends only on the seed and the name. */
    RandomGenerator random(String name);

    /**
     * A number from {@code min} to {@code max} that shapes the run, such as how many servers there are. Each seed has
     * its own, a plan records it, and shrinking lowers it.
     */
    int choose(String name, int min, int max);

    /** The host of this name, made on first use. */
    Host host(String name);

    /** All hosts, oldest first. */
    List<Host> hosts();

    /**
     * Sets the profile of every link that has no other. Until then links are {@code Links.perfect()}, except that those of
     * a host with a program split reads.
     */
    void links(LinkProfile profile);

    /** Sets the profile of all links from and to one host. */
    void links(Host host, LinkProfile profile);

    /** The link in one direction, to change its profile, hold it, partition it one way or make it half-open. */
    Link link(Host from, Host to);

    /** Applies a rule to the messages on every link, until it is cancelled. */
    Cancellable rule(MessageRule rule);

    /** Joins two channels of your own by the link between two hosts. */
    void connect(Host a, EmbeddedChannel onA, Host b, EmbeddedChannel onB);

    /** Makes the determinism check cover the bytes of messages, and not only their times, ends and lengths. */
    void hashPayloads();

    /** Loses all packets between two hosts, both ways, until they are healed. */
    void partition(Host a, Host b);

    /** Cuts a host off from all others until it is healed. */
    void isolate(Host host);

    /** Resets the connections between two hosts. What was under way is lost. */
    void reset(Host a, Host b);

    /** Ends {@link #partition}. One that a step started too lasts until that step's own end. */
    void heal(Host a, Host b);

    /** Ends {@link #isolate}. */
    void heal(Host host);

    /** Strikes once now, with kind, targets and length drawn from the seed. Fails if it has nothing to strike. */
    void inject(Fault fault);

    /** Ends every fault, scripted or drawn, and restarts hosts that are down. Links keep their profiles. */
    void heal();

    /** Advances time. */
    void runFor(Duration span);

    /**
     * Advances time to the first event after which the condition holds, and fails after 120 virtual seconds.
     *
     * @param what what is waited for, as a failure should name it
     */
    void runUntil(String what, BooleanSupplier condition);

    /** Advances time until a cluster has converged and every {@link #settlesWhen} holds, for up to 120 seconds. */
    void settle();

    /** As {@link #settle()}, with another bound. */
    void settle(Duration bound);

    /** Adds a condition of your own to what {@link #settle()} waits for. */
    void settlesWhen(String what, BooleanSupplier condition);

    /** Waits in the manner of Awaitility, on virtual time. */
    SimAwait await();

    /** As {@link #await()}, with a name for the failure. */
    SimAwait await(String alias);

    /** Runs a check now and after every event. If it throws, the run fails under this name, whatever catches it. */
    void always(String name, Runnable check);

    /** As {@link #always(String, Runnable)}, for a condition that must be true. */
    default void always(String name, BooleanSupplier condition) {
        always(name, asCheck(condition));
    }

    /** Requires a check to pass at the end of the run, within 30 virtual seconds of healing and settling. */
    void eventually(String name, Runnable check);

    /** As {@link #eventually(String, Runnable)}, with another bound. */
    void eventually(String name, Duration bound, Runnable check);

    /** As {@link #eventually(String, Runnable)}, for a condition that must come true. */
    default void eventually(String name, BooleanSupplier condition) {
        eventually(name, asCheck(condition));
    }

    /** As {@link #eventually(String, BooleanSupplier)}, with another bound. */
    default void eventually(String name, Duration bound, BooleanSupplier condition) {
        eventually(name, bound, asCheck(condition));
    }

    /** Fails the test unless the condition holds after some event of some seed. */
    void sometimes(String name, BooleanSupplier condition);

    /** Fails the test unless some seed makes this call with {@code true}. */
    void sometimes(String name, boolean reached);

    /**
     * Starts a record of operations and their answers, which must be linearizable by this model when the run ends. The
     * test also fails if no seed records an answer.
     */
    <O> History<O> history(String name, Model<?, O> model);

    /**
     * The history that the test has started under this name, for a program to record in.
     *
     * @throws IllegalArgumentException if there is none
     */
    <O> History<O> history(String name);

    /**
     * Names a number for a guided search to drive up, such as the length of a queue. It is read after each event. It is
     * a hint, and checks nothing. Replicated state needs none, since the search sees that anyway.
     */
    void maximize(String name, DoubleSupplier number);

    /** As {@link #maximize(String, DoubleSupplier)}, for a number that is known now. */
    void maximize(String name, double number);

    /** Turns built-in invariants off for the rest of this run. */
    void ignore(Invariant... invariants);

    /** Marks a moment that faults and actions can be aimed at. The subject names what it is about, such as a host. */
    void moment(String kind, String subject);

    /** Describes a generated workload, which {@link Explorer#runFor} then runs. */
    Explorer explore();

    /**
     * Makes the test try each of these faults, on each of its targets, at each moment from here to the end of the
     * body, one per run, in place of many seeds. Moments of the kind {@code "tick"} count only for a fault that is
     * {@link Fault#aimedAt} them.
     */
    void sweep(Fault... faults);

    /** Replaces the search with one plan. A failure prints this call; paste it before any other use of the simulation. */
    Replay replay(String seed);

    /** The warnings and errors logged through SLF4J since the simulation was first used, each as {@code LEVEL host: message}. */
    List<String> warnings();

    private static Runnable asCheck(BooleanSupplier condition) {
        return () -> {
            if (!condition.getAsBoolean()) {
                throw new AssertionError("the condition is false");
            }
        };
    }
}
