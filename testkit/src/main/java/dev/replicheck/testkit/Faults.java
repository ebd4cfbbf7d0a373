package dev.replicheck.testkit;

import static dev.replicheck.testkit.internal.explore.FaultKinds.strike;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;

import dev.replicheck.simnet.Host;
import dev.replicheck.simnet.Link;
import dev.replicheck.simnet.internal.SimHost;
import dev.replicheck.simnet.internal.link.SimLink;
import dev.replicheck.simnet.internal.socket.Network;
import dev.replicheck.testkit.internal.explore.FaultCost;
import dev.replicheck.testkit.internal.explore.FaultKinds;
import dev.replicheck.testkit.internal.explore.LiveStep;
import dev.replicheck.testkit.internal.plan.Times;
import dev.replicheck.testkit.internal.run.Run;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/**
 * The built-in kinds of fault, for any hosts.
 *
 * <p>{@link #partitions}, {@link #holds}, {@link #pauses} and {@link #stalledReaders} are outages of at most two
 * seconds. No two of them overlap, and each is followed by as long a time without one, so a system with time-outs of
 * several seconds must lose nothing to them. The kinds that can outlast a lease are separate.
 *
 * <p>All the faults that one exploration draws share a budget of downtime, which leaves room for work between outages.
 */
public final class Faults {
    private static final Duration BLINK = ofMillis(5);
    private static final Duration SHORT = ofSeconds(2);
    private static final Duration LONG = ofSeconds(20);
    private static final Duration QUICKEST_RESTART = ofMillis(50);

    private static final Duration ALL_THE_TIME = ofSeconds(1);
    private static final Duration OFTEN = ofSeconds(2);
    private static final Duration SELDOM = ofSeconds(5);
    private static final Duration RARELY = ofSeconds(10);

    /** The time that peers are given to connect again, after an outage that ended their connections. */
    private static final Duration REDIAL = ofSeconds(1);

    private static final FaultCost BRIEF = FaultCost.outage(BLINK, Duration.ZERO);
    private static final FaultCost LENGTHY = FaultCost.outage(SHORT, REDIAL);

    /** The time that a heartbeat is given to notice a silent connection before the next outage may start. */
    private static final Duration NOTICE = ofSeconds(4);

    private static final int THINNEST_KILOBYTES = 16;
    private static final int MOST_DRIFT_PERCENT = 5;

    private Faults() {}

    /** Short partitions: between two hosts, both ways or one way, and of one host from all others. */
    public static Fault partitions() {
        Fault both = kind("partition", OFTEN, BRIEF, step -> partition(step, linked(step), outage(step)));
        Fault oneWay = kind("partition one way", OFTEN, BRIEF, step -> {
            Link link = direction(step, linked(step));
            strike(step, "lose all packets " + way(link), outage(step), link::partition, link::heal);
        });
        return both.and(oneWay).and(kind("isolate", OFTEN, BRIEF, step -> isolate(step, step.host(), outage(step))));
    }

    /** Partitions of 2 to 20 seconds, which can lose a lease. */
    public static Fault longPartitions() {
        return kind("long partition", RARELY, LENGTHY, step -> partition(step, linked(step), longOutage(step)))
                .and(kind("long isolation", RARELY, LENGTHY, step -> isolate(step, step.host(), longOutage(step))));
    }

    /** Resets the connections between two hosts, losing what was under way. */
    public static Fault resets() {
        return kind("reset", ALL_THE_TIME, FaultCost.NONE, step -> {
            Link link = pair(step, network(step).connectedPairs());
            step.describe("reset the connections between " + ends(link));
            link.reset();
        });
    }

    /** Latency spikes: one direction of a link keeps its packets back for a while, then delivers them all. */
    public static Fault holds() {
        return kind("hold", ALL_THE_TIME, BRIEF, step -> {
            Link link = direction(step, linked(step));
            strike(step, "hold packets " + way(link), outage(step), link::hold, link::release);
        });
    }

    /** One direction of a link carries only 16 to 128 KB a second, for up to ten seconds. */
    public static Fault thinLinks() {
        return kind("thin", OFTEN, FaultCost.NONE, step -> {
            SimLink link = (SimLink) direction(step, linked(step));
            int kilobytes = step.between(THINNEST_KILOBYTES, 8 * THINNEST_KILOBYTES);
            Duration length = step.duration(ofMillis(100), ofSeconds(10));
            step.assume(!link.isThinned());
            String what = "let only " + kilobytes + " KB/s pass " + way(link);
            strike(step, what, length, () -> link.thin(1_000L * kilobytes), () -> link.thin(Long.MAX_VALUE));
        });
    }

    /** Connections between two hosts go silent for good, and neither end is told. No outage starts for eight seconds. */
    public static Fault halfOpenConnections() {
        return kind("half-open", SELDOM, FaultCost.outage(NOTICE, REDIAL), step -> {
            Link link = pair(step, network(step).connectedPairs());
            Spacing spacing = spacing(step);
            // It may begin during a short outage, or it would hardly ever get its turn among them.
            step.assume(now(step) >= spacing.nextHalfOpen);
            spacing.nextHalfOpen = now(step) + 2 * NOTICE.toNanos();
            spacing.nextShort = spacing.nextHalfOpen;
            step.describe("silence the connections between " + ends(link));
            link.halfOpen();
        });
    }

    /** A host loses all its memory, and restarts up to 20 seconds later. */
    public static Fault crashes() {
        return kind("crash", SELDOM, FaultCost.crash(QUICKEST_RESTART, REDIAL), step -> {
            Host host = step.host();
            Run run = LiveStep.runOf(step);
            strike(step, "crash " + host.name(), step.duration(QUICKEST_RESTART, LONG), host::crash, () -> {
                if (!host.isUp() && !run.isRetired(host)) {
                    host.restart();
                }
            });
        });
    }

    /** A host's process stops for a short while, as in a garbage collection. */
    public static Fault pauses() {
        return kind("pause", ALL_THE_TIME, BRIEF, step -> pause(step, step.host(), outage(step)));
    }

    /** Pauses of 2 to 20 seconds, which can lose a lease. */
    public static Fault longPauses() {
        return kind("long pause", SELDOM, LENGTHY, step -> pause(step, step.host(), longOutage(step)));
    }

    /** A host's clock runs up to 5% fast or slow, for up to 20 seconds. */
    public static Fault clockDrift() {
        return kind("drift", SELDOM, FaultCost.NONE, step -> {
            Host host = step.host();
            String way = step.pick(List.of("fast", "slow"));
            int percent = step.between(1, MOST_DRIFT_PERCENT);
            Duration length = step.duration(ofSeconds(1), LONG);
            double rate = (way.equals("fast") ? percent : -percent) / 100.0;
            String what = "run " + host.name() + "'s clock " + percent + "% " + way;
            strike(step, what, length, () -> host.drift(rate), () -> host.drift(0));
        });
    }

    /** One slow party: a host gets to its work up to 250 ms late, for up to five seconds. */
    public static Fault slowHosts() {
        return kind("slow", OFTEN, FaultCost.NONE, step -> {
            Host host = step.host();
            Duration lag = step.duration(BLINK, ofMillis(250));
            Duration length = step.duration(ofMillis(100), ofSeconds(5));
            String what = "slow " + host.name() + " by up to " + Times.exact(lag.toNanos());
            strike(step, what, length, () -> host.slow(lag), () -> host.slow(Duration.ZERO));
        });
    }

    /** A host stops reading for a short while but goes on writing, so that its peers meet back-pressure. */
    public static Fault stalledReaders() {
        return kind("stop reading", ALL_THE_TIME, BRIEF, step -> {
            Host host = step.host();
            strike(step, "stop " + host.name() + " from reading", outage(step), host::stopReading, host::resumeReading);
        });
    }

    /** The disk of a host whose programs write files has no space, for up to five seconds. */
    public static Fault fullDisks() {
        return kind("full disk", OFTEN, FaultCost.NONE, step -> {
            Host host = withDiskInUse(step);
            Duration length = step.duration(BLINK, ofSeconds(5));
            strike(step, "fill " + host.name() + "'s disk", length, host.disk()::fill, host.disk()::free);
        });
    }

    /** On a host whose programs write files, each write and force takes up to a second longer, for up to five seconds. */
    public static Fault slowDisks() {
        return kind("slow disk", OFTEN, FaultCost.NONE, step -> {
            Host host = withDiskInUse(step);
            Duration delay = step.duration(BLINK, ofSeconds(1));
            Duration length = step.duration(ofMillis(100), ofSeconds(5));
            String what = "slow " + host.name() + "'s disk by " + Times.exact(delay.toNanos());
            strike(
                    step,
                    what,
                    length,
                    () -> host.disk().slow(delay),
                    () -> host.disk().slow(Duration.ZERO));
        });
    }

    private static Host withDiskInUse(Step step) {
        return step.host(
                host -> host instanceof SimHost simulated && simulated.disk().isInUse());
    }

    private static void partition(Step step, Link link, Duration length) {
        Network network = network(step);
        Host a = link.from();
        Host b = link.to();
        strike(step, "partition " + ends(link), length, () -> network.partition(a, b), () -> network.heal(a, b));
    }

    private static void isolate(Step step, Host host, Duration length) {
        Network network = network(step);
        strike(step, "cut " + host.name() + " off", length, () -> network.isolate(host), () -> network.rejoin(host));
    }

    private static void pause(Step step, Host host, Duration length) {
        strike(step, "pause " + host.name(), length, host::pause, host::resume);
    }

    /** On real sockets there is nothing for these to act on. */
    private static Fault kind(String name, Duration usualGap, FaultCost cost, Consumer<Step> strike) {
        return FaultKinds.builtIn(name, usualGap, cost, step -> {
            step.assume(!LiveStep.runOf(step).settings().onLoopback());
            strike.accept(step);
        });
    }

    private static Duration longOutage(Step step) {
        return step.duration(SHORT, LONG);
    }

    private static Link linked(Step step) {
        return pair(step, network(step).links());
    }

    /** A link from a host that the step may strike to one of its peers. */
    private static Link pair(Step step, List<Link> links) {
        Run run = LiveStep.runOf(step);
        Host host = step.host(it -> !peers(it, links, run, 1).isEmpty());
        return network(step).link(host, step.pick(peers(host, links, run, links.size())));
    }

    private static List<Host> peers(Host host, List<Link> links, Run run, int most) {
        List<Host> peers = new ArrayList<>();
        for (int i = 0; i < links.size() && peers.size() < most; i++) {
            Link link = links.get(i);
            Host other = link.from() == host ? link.to() : link.to() == host ? link.from() : host;
            if (other != host && !run.isRetired(other) && !peers.contains(other)) {
                peers.add(other);
            }
        }
        return peers;
    }

    private static Link direction(Step step, Link link) {
        return step.pick(List.of("out", "in")).equals("out")
                ? link
                : network(step).link(link.to(), link.from());
    }

    /** Draws a short outage's length. It must be a step's last draw, since it also books the time. */
    private static Duration outage(Step step) {
        Duration length = step.duration(BLINK, SHORT);
        step.assume(now(step) >= spacing(step).nextShort);
        spacing(step).nextShort = now(step) + 2 * length.toNanos();
        return length;
    }

    private static Spacing spacing(Step step) {
        return LiveStep.runOf(step).attachment(Spacing.class, Spacing::new);
    }

    private static long now(Step step) {
        return LiveStep.runOf(step).world().now();
    }

    private static Network network(Step step) {
        return LiveStep.runOf(step).world().network();
    }

    private static String ends(Link link) {
        return link.from().name() + " and " + link.to().name();
    }

    private static String way(Link link) {
        return "from " + link.from().name() + " to " + link.to().name();
    }

    /** The earliest times at which a run's next outages may begin. Unlike the budget, these bind a replay too. */
    private static final class Spacing {
        long nextShort;
        long nextHalfOpen;
    }
}
