package dev.replicheck.simnet.internal;

import dev.replicheck.simnet.Cancellable;
import dev.replicheck.simnet.Host;
import dev.replicheck.simnet.internal.channel.EmbeddedChannels;
import dev.replicheck.simnet.internal.choice.Choices;
import dev.replicheck.simnet.internal.choice.Overrides;
import dev.replicheck.simnet.internal.program.ProgramThread;
import dev.replicheck.simnet.internal.program.Programs;
import dev.replicheck.simnet.internal.scheduler.Machine;
import dev.replicheck.simnet.internal.scheduler.Scheduler;
import dev.replicheck.simnet.internal.socket.Network;
import dev.replicheck.simnet.internal.trace.Trace;
import io.netty.channel.embedded.EmbeddedChannel;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * One run: the wiring of a scheduler, a network and hosts. It belongs to one thread, and times are in nanoseconds. The
 * methods that have no comment here are the {@link Scheduler}'s.
 */
public final class World {
    private static final long LEAK_GRACE = 30_000_000_000L;

    private static final Instant FIRST_DATE = Instant.ofEpochSecond(1_798_761_600L); // 2027-01-01
    private static final Instant LAST_DATE = Instant.ofEpochSecond(7_258_118_400L); // 2200-01-01

    private final Scheduler scheduler;
    private final Network network;
    private final Moments moments = new Moments();
    private final Map<String, SimHost> hosts = new LinkedHashMap<>();
    private Instant calendarOrigin = FIRST_DATE;
    private @Nullable EmbeddedChannels embedded;
    private @Nullable Programs programs;
    private @Nullable Object owner;
    private boolean freshPrograms;
    private boolean toleratesLeaks;

    /** A world at time 0. {@code recording} keeps the full trace, and not only its hash. */
    public World(long seed, Overrides overrides, boolean recording) {
        scheduler = new Scheduler(seed, overrides, recording);
        network = new Network(scheduler);
    }

    public Scheduler scheduler() {
        return scheduler;
    }

    public Network network() {
        return network;
    }

    public Moments moments() {
        return moments;
    }

    EmbeddedChannels embeddedChannels() {
        if (embedded == null) {
            embedded = new EmbeddedChannels(scheduler);
        }
        return embedded;
    }

    /** The first call in a JVM installs the agent. */
    Programs programs() {
        scheduler.checkThread();
        if (programs == null) {
            programs = new Programs(scheduler, JdkHooks::all, freshPrograms, moments::announce);
        }
        return programs;
    }

    /** Sets what stands for this world in a test, so that its programs can find that. */
    public void belongTo(Object simulation) {
        owner = simulation;
    }

    /** What the world of the calling program belongs to. Null on a thread that is not a program's. */
    public static @Nullable Object ownerOfThisProgram() {
        ProgramThread thread = ProgramThread.of(Thread.currentThread());
        return thread == null ? null : ((SimHost) thread.process().machine().host()).world().owner;
    }

    public boolean hasPrograms() {
        return programs != null;
    }

    /** Whether every thread of every program waits for something. */
    public boolean programsAreAtRest() {
        return programs == null || programs.areAtRest();
    }

    public String describeBusyPrograms() {
        return programs == null ? "" : programs.describeBusy();
    }

    /** Gives each process classes that no other has used, which is slower and surer. Call it before any launch. */
    public void loadProgramsAfresh() {
        freshPrograms = true;
    }

    /** Ends every program's threads. A run that has launched one needs this even if it has failed. */
    public void endPrograms() {
        if (programs != null) {
            programs.close();
        }
    }

    /** The host of this name, made and booted on first use. */
    public SimHost host(String name) {
        scheduler.checkThread();
        return hosts.computeIfAbsent(name, unused -> new SimHost(this, name));
    }

    /** The host of this name, if there is one. */
    public @Nullable SimHost findHost(String name) {
        return hosts.get(name);
    }

    /** All hosts, oldest first. */
    public List<SimHost> hosts() {
        return List.copyOf(hosts.values());
    }

    /** Makes {@code listen}, {@code connect} and {@code bindDatagrams} use {@link EmbeddedChannel}s from now on. */
    public void useEmbeddedChannels() {
        embeddedChannels().handOut();
    }

    /** Joins a user's two channels by a stream that is open at once. */
    public void join(Host hostA, EmbeddedChannel a, Host hostB, EmbeddedChannel b) {
        // Refuses hosts of another simulation.
        network.link(hostA, hostB);
        ((SimHost) hostA).channels().join(a, ((SimHost) hostB).channels(), b);
    }

    /** Ends pauses, slowness, stopped reading, drift, partitions, holds and half-open states. Restarts no host. */
    public void heal() {
        hosts().forEach(SimHost::heal);
        network.heal();
    }

    /** From now on a buffer that was never released does not fail {@link #close()}. */
    public void tolerateLeaks() {
        toleratesLeaks = true;
    }

    /** Ends the run: drops the hooks and closes every channel with no time passing. Throws if buffers stay unreleased. */
    public void close() {
        endPrograms();
        scheduler.beginClosing();
        hosts().forEach(SimHost::heal);
        hosts().forEach(SimHost::closeChannels);
        runUntil(now());
        if (!toleratesLeaks) {
            // A timer may hold a buffer that it is yet to write. What else such timers do no longer matters.
            scheduler.tolerateEscapes();
            runUntil(() -> holderOfBuffers() == null, Scheduler.plus(now(), LEAK_GRACE));
            SimHost holder = holderOfBuffers();
            if (holder != null) {
                throw holder.channels().leak();
            }
        }
    }

    private @Nullable SimHost holderOfBuffers() {
        for (SimHost host : hosts.values()) {
            if (host.liveBuffers() > 0) {
                return host;
            }
        }
        return null;
    }

    /** Runs code, such as a check, that must not advance time. What it throws goes to the caller. */
    public void withoutAdvancing(Runnable code) {
        scheduler.runAs(scheduler.current(), true, code);
    }

    public @Nullable SimHost currentHost() {
        return hostOf(scheduler.current());
    }

    public @Nullable SimHost lastHost() {
        return hostOf(scheduler.lastHost());
    }

    /** What a calendar shows when its host's clock reads 0. */
    Instant calendarOrigin() {
        return calendarOrigin;
    }

    /** Steps every host's calendar by the same amount, so that one which has never drifted shows {@code date}. */
    public void setCalendar(Instant date) {
        if (date.isBefore(Instant.EPOCH) || date.isAfter(LAST_DATE)) {
            throw new IllegalArgumentException("The calendar runs from 1970 to 2200, so it cannot be set to " + date);
        }
        calendarOrigin = date.minusNanos(now());
    }

    public long now() {
        return scheduler.now();
    }

    public Choices choices() {
        return scheduler.choices();
    }

    public Trace trace() {
        return scheduler.trace();
    }

    public Cancellable at(long nanos, String label, Runnable task) {
        return scheduler.at(nanos, label, task);
    }

    public void afterEachEvent(Runnable hook) {
        scheduler.afterEachEvent(hook);
    }

    public void runUntil(long deadline) {
        scheduler.runUntil(deadline);
    }

    public boolean runUntil(BooleanSupplier condition, long deadline) {
        return scheduler.runUntil(condition, deadline);
    }

    public void fail(Throwable cause) {
        scheduler.fail(cause);
    }

    public @Nullable Throwable failure() {
        return scheduler.failure();
    }

    private static @Nullable SimHost hostOf(@Nullable Machine machine) {
        return machine == null ? null : (SimHost) machine.host();
    }
}
