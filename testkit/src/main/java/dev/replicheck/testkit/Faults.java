package dev.replicheck.testkit;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;

import dev.replicheck.simnet.Host;
import dev.replicheck.simnet.Link;
import dev.replicheck.simnet.internal.socket.Network;
import dev.replicheck.testkit.internal.explore.Firing;
import dev.replicheck.testkit.internal.plan.Times;
import dev.replicheck.testkit.internal.run.Run;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;

/**
 * The built-in kinds of fault, for any hosts.
 *
 * <p>{@link #partitions}, {@link #holds}, {@link #pauses} and {@link #stalledReaders} are outages of at most two
 * seconds. No two of them overlap, and each is followed by as long a time without one, so a system with time-outs of
 * several seconds must lose nothing to them. The kinds that can outlast a lease are separate.
 */
public final class Faults {
    private static final Duration BLINK = ofMillis(5);
    private static final Duration SHORT = ofSeconds(2);
    private static final Duration LONG = ofSeconds(20);
    private static final Duration SELDOM = ofSeconds(5);

    /** The time that a heartbeat is given to notice a silent connection before the next outage may start. */
    private static final Duration NOTICE = ofSeconds(4);

    private static final int MOST_DRIFT_PERCENT = 5;

    private Faults() {}

    /** Short partitions: between two hosts, both ways or one way, and of one host from all others. */
    public static Fault partitions() {
        return simulated("partition", step -> partition(step, linked(step), outage(step)))
                .and(simulated("partition one way", step -> {
                    Link link = direction(step, linked(step));
                    Duration length = outage(step);
                    step.describe("lose all packets from " + link.from().name() + " to "
                            + link.to().name() + lasting(length));
                    link.partition();
                    step.undoAfter(length, link::heal);
                }))
                .and(simulated("isolate", step -> isolate(step, step.host(), outage(step))))
                .every(SHORT);
    }

    /** Partitions of 2 to 20 seconds, which can lose a lease. */
    public static Fault longPartitions() {
        return simulated("long partition", step -> partition(step, linked(step), step.duration(SHORT, LONG)))
                .and(simulated("long isolation", step -> isolate(step, step.host(), step.duration(SHORT, LONG))))
                .every(SELDOM.multipliedBy(2));
    }

    /** Resets the connections between two hosts, losing what was under way. */
    public static Fault resets() {
        return simulated("reset", step -> {
            Link link = pair(step, network(step).connectedPairs());
            step.describe("reset the connections between " + ends(link));
            link.reset();
        });
    }

    /** Latency spikes: one direction of a link keeps its packets back for a while, then delivers them all. */
    public static Fault holds() {
        return simulated("hold", step -> {
            Link link = direction(step, linked(step));
            Duration length = outage(step);
            step.describe("hold packets from " + link.from().name() + " to "
                    + link.to().name() + lasting(length));
            link.hold();
            step.undoAfter(length, link::release);
        });
    }

    /** Connections between two hosts go silent for good, and neither end is told. No outage starts for eight seconds. */
    public static Fault halfOpenConnections() {
        return simulated("half-open", step -> {
                    Link link = pair(step, network(step).connectedPairs());
                    Outages outages = outages(step);
                    // It may begin during a short outage, or it would hardly ever get its turn among them.
                    step.assume(now(step) >= outages.nextHalfOpen);
                    outages.nextHalfOpen = now(step) + 2 * NOTICE.toNanos();
                    outages.nextShort = outages.nextHalfOpen;
                    step.describe("silence the connections between " + ends(link));
                    link.halfOpen();
                })
                .every(SELDOM);
    }

    /** A host loses all its memory, and restarts up to 20 seconds later. */
    public static Fault crashes() {
        return simulated("crash", step -> {
                    Host host = step.host();
                    Duration length = step.duration(ofMillis(50), LONG);
                    Run run = Firing.runOf(step);
                    step.describe("crash " + host.name() + lasting(length));
                    host.crash();
                    step.undoAfter(length, () -> {
                        if (!host.isUp() && !run.isRetired(host)) {
                            host.restart();
                        }
                    });
                })
                .every(SELDOM);
    }

    /** A host's process stops for a short while, as in a garbage collection. */
    public static Fault pauses() {
        return simulated("pause", step -> pause(step, step.host(host -> !host.isPaused()), outage(step)));
    }

    /** Pauses of 2 to 20 seconds, which can lose a lease. */
    public static Fault longPauses() {
        return simulated(
                        "long pause",
                        step -> pause(step, step.host(host -> !host.isPaused()), step.duration(SHORT, LONG)))
                .every(SELDOM);
    }

    /** A host's clock runs up to 5% fast or slow, for up to 20 seconds. */
    public static Fault clockDrift() {
        return simulated("drift", step -> {
                    Host host = step.host();
                    String way = step.pick(List.of("fast", "slow"));
                    int percent = step.between(1, MOST_DRIFT_PERCENT);
                    Duration length = step.duration(ofSeconds(1), LONG);
                    step.describe("run " + host.name() + "'s clock " + percent + "% " + way + lasting(length));
                    host.drift((way.equals("fast") ? percent : -percent) / 100.0);
                    step.undoAfter(length, () -> host.drift(0));
                })
                .every(SELDOM);
    }

    /** One slow party: a host gets to its work up to 250 ms late, for up to five seconds. */
    public static Fault slowHosts() {
        return simulated("slow", step -> {
                    Host host = step.host();
                    Duration lag = step.duration(BLINK, ofMillis(250));
                    Duration length = step.duration(ofMillis(100), SELDOM);
                    step.describe("slow " + host.name() + " by up to " + Times.exact(lag.toNanos()) + lasting(length));
                    host.slow(lag);
                    step.undoAfter(length, () -> host.slow(Duration.ZERO));
                })
                .every(SHORT);
    }

    /** A host stops reading for a short while but goes on writing, so that its peers meet back-pressure. */
    public static Fault stalledReaders() {
        return simulated("stop reading", step -> {
            Host host = step.host();
            Duration length = outage(step);
            step.describe("stop " + host.name() + " from reading" + lasting(length));
            host.stopReading();
            step.undoAfter(length, host::resumeReading);
        });
    }

    private static void partition(Step step, Link link, Duration length) {
        Network network = network(step);
        step.describe("partition " + ends(link) + lasting(length));
        network.partition(link.from(), link.to());
        step.undoAfter(length, () -> network.heal(link.from(), link.to()));
    }

    private static void isolate(Step step, Host host, Duration length) {
        Network network = network(step);
        step.describe("cut " + host.name() + " off" + lasting(length));
        network.isolate(host);
        step.undoAfter(length, () -> network.rejoin(host));
    }

    private static void pause(Step step, Host host, Duration length) {
        step.describe("pause " + host.name() + lasting(length));
        host.pause();
        step.undoAfter(length, host::resume);
    }

    /** On real sockets there is nothing for these to act on. */
    private static Fault simulated(String name, Consumer<Step> strike) {
        return Fault.of(name, step -> {
            step.assume(!Firing.runOf(step).settings().onLoopback());
            strike.accept(step);
        });
    }

    private static Link linked(Step step) {
        return pair(step, network(step).links());
    }

    /** A link from a host that the step may strike to one of its peers. */
    private static Link pair(Step step, List<Link> links) {
        Run run = Firing.runOf(step);
        List<Link> live = new ArrayList<>();
        Set<Host> linked = new HashSet<>();
        for (Link link : links) {
            if (link.from() != link.to() && !run.isRetired(link.from()) && !run.isRetired(link.to())) {
                live.add(link);
                linked.add(link.from());
                linked.add(link.to());
            }
        }
        Host host = step.host(linked::contains);
        Set<Host> peers = new LinkedHashSet<>();
        for (Link link : live) {
            if (link.from() == host || link.to() == host) {
                peers.add(link.from() == host ? link.to() : link.from());
            }
        }
        return network(step).link(host, step.pick(List.copyOf(peers)));
    }

    private static Link direction(Step step, Link link) {
        return step.pick(List.of("out", "in")).equals("out")
                ? link
                : network(step).link(link.to(), link.from());
    }

    /** Draws an outage's length. It must be a step's last draw, since it also books the time. */
    private static Duration outage(Step step) {
        Duration length = step.duration(BLINK, SHORT);
        step.assume(now(step) >= outages(step).nextShort);
        outages(step).nextShort = now(step) + 2 * length.toNanos();
        return length;
    }

    private static Outages outages(Step step) {
        return Firing.runOf(step).attachment(Outages.class, Outages::new);
    }

    private static long now(Step step) {
        return Firing.runOf(step).world().now();
    }

    private static Network network(Step step) {
        return Firing.runOf(step).world().network();
    }

    private static String ends(Link link) {
        return link.from().name() + " and " + link.to().name();
    }

    private static String lasting(Duration length) {
        return " for " + Times.exact(length.toNanos());
    }

    /** The earliest times at which a run's next outages may begin. */
    private static final class Outages {
        long nextShort;
        long nextHalfOpen;
    }
}
