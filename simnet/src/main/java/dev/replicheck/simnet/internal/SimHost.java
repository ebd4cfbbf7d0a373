package dev.replicheck.simnet.internal;

import dev.replicheck.simnet.Cancellable;
import dev.replicheck.simnet.Host;
import dev.replicheck.simnet.internal.channel.Bootstraps;
import dev.replicheck.simnet.internal.channel.HostChannels;
import dev.replicheck.simnet.internal.channel.HostResolver;
import dev.replicheck.simnet.internal.channel.HostTicker;
import dev.replicheck.simnet.internal.channel.NettyTimer;
import dev.replicheck.simnet.internal.channel.NettyVersion;
import dev.replicheck.simnet.internal.choice.Mix;
import dev.replicheck.simnet.internal.choice.SeededRandom;
import dev.replicheck.simnet.internal.link.NetworkStack;
import io.netty.bootstrap.Bootstrap;
import io.netty.bootstrap.ServerBootstrap;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFactory;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelHandler;
import io.netty.channel.EventLoopGroup;
import io.netty.channel.socket.DatagramChannel;
import io.netty.channel.socket.ServerSocketChannel;
import io.netty.channel.socket.SocketChannel;
import io.netty.resolver.AddressResolverGroup;
import io.netty.util.Timer;
import io.netty.util.concurrent.Ticker;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/** A host, with what the testkit needs beyond {@link Host}. */
public final class SimHost implements Host {
    private final World world;
    private final String name;
    private final long key;
    private final HostClock clock = new HostClock();
    private final Backlog backlog;
    private final List<StartUp> startUps = new ArrayList<>();
    private final List<Runnable> crashListeners = new ArrayList<>();
    private final FaultState down;
    private final HostFaults faults;
    private final NetworkStack stack;
    private final HostChannels channels;
    private @Nullable Ticker ticker;
    private int boot = 1;
    private int queuedCalls;
    private RandomGenerator random;

    SimHost(World world, String name) {
        if (name.isBlank()) {
            throw new IllegalArgumentException("A host's name must not be blank");
        }
        this.world = world;
        this.name = name;
        key = world.choices().key("host " + name);
        random = new SeededRandom(Mix.of(key, boot));
        backlog = new Backlog(world, this);
        down = new FaultState(world, "crash", this::powerChanged);
        faults = new HostFaults(this, clock, backlog);
        stack = new NetworkStack(world.network(), this);
        channels = new HostChannels(this);
    }

    public World world() {
        return world;
    }

    public NetworkStack stack() {
        return stack;
    }

    public HostChannels channels() {
        return channels;
    }

    /** The address of a port on any host, which need not exist yet. */
    public InetSocketAddress address(String hostName, int port) {
        return stack.address(hostName, port);
    }

    /** When this host's clock will show a reading, at its present drift. */
    public long worldTimeOf(long reading) {
        return clock.worldTimeOf(reading);
    }

    /** A seeded number that stands for this host in hashes. */
    public long key() {
        return key;
    }

    /** 1 at first, and one more after each restart. */
    public int boot() {
        return boot;
    }

    /** Adds a listener that hears of every crash, after the host's timers and channels have gone. */
    public void onCrash(Runnable listener) {
        crashListeners.add(listener);
    }

    /** How many timers and tasks are waiting, for leak checks. */
    public int pendingTimers() {
        return world.eventsOf(this).size() + backlog.size();
    }

    /** Whether the process can take new work at this instant. */
    public boolean isResponsive() {
        return !down.isOn() && backlog.isClear();
    }

    /** False after {@link #stopReading()}. */
    public boolean isReading() {
        return faults.isReading();
    }

    @Override
    public String name() {
        return name;
    }

    @Override
    public long nanoTime() {
        return clock.timeAt(world.now());
    }

    @Override
    public RandomGenerator random() {
        world.checkThread();
        return random;
    }

    @Override
    public Cancellable schedule(Duration delay, Runnable task) {
        return setTimer(Durations.nanos("A delay", delay), 0, true, task);
    }

    @Override
    public Cancellable every(Duration period, Runnable task) {
        long nanos = Durations.nanos("A period", period);
        if (nanos == 0) {
            throw new IllegalArgumentException("A period must be longer than zero");
        }
        return schedule(nanos, nanos, task);
    }

    /** Runs a task after a delay and then once per period, or only once if that is 0. On a host that is down, never. */
    public Cancellable schedule(long delayNanos, long periodNanos, Runnable task) {
        return setTimer(delayNanos, periodNanos, world.currentHost() == null, task);
    }

    private Cancellable setTimer(long delayNanos, long periodNanos, boolean users, Runnable task) {
        HostTimer timer = new HostTimer(this, World.plus(nanoTime(), delayNanos), periodNanos, users, task);
        if (isUp()) {
            timer.arm();
        }
        return timer;
    }

    @Override
    public void run(Runnable code) {
        if (!isUp()) {
            throw new IllegalStateException(name + " has crashed, so it cannot run code until it restarts");
        }
        call(code);
        world.afterScriptedCall();
    }

    /** Whether calls that a pause held back have yet to run. */
    public boolean hasQueuedCalls() {
        return queuedCalls > 0;
    }

    /** Runs a call from outside the process as the process: at once, unless a pause holds it or an earlier call. */
    public void call(Runnable code) {
        if (isPaused() || queuedCalls > 0) {
            queuedCalls++;
            Runnable queued = () -> {
                queuedCalls--;
                code.run();
            };
            new Task(world, this, "code run by the test", queued).scheduleAt(world.now());
        } else {
            world.runAs(this, true, code);
        }
    }

    @Override
    public Host start(StartUp startUp) {
        startUps.add(startUp);
        if (isUp()) {
            runStartUp(startUp);
            world.afterScriptedCall();
        }
        return this;
    }

    private void runStartUp(StartUp startUp) {
        int startedBoot = boot;
        world.runAs(this, false, () -> {
            try {
                startUp.start(this);
            } catch (Throwable e) {
                // A crash while the function waited unwinds it with an exception, which is no fault of its own.
                if (isUp() && boot == startedBoot) {
                    world.escaped(this, "the start-up function", e);
                }
            }
        });
    }

    @Override
    public boolean isUp() {
        return !down.isOn();
    }

    @Override
    public void crash() {
        world.checkThread();
        down.start(name + " is down", name);
    }

    @Override
    public void restart() {
        world.checkThread();
        if (isUp()) {
            crash();
        }
        down.end();
    }

    /** Boots a host that is down, whoever crashed it. */
    public void endEveryCrash() {
        down.endAll();
    }

    private void powerChanged() {
        if (isUp()) {
            powerOn();
        } else {
            powerOff();
        }
    }

    private void powerOff() {
        faults.crashed();
        world.eventsOf(this).forEach(Event::cancel);
        backlog.discard();
        queuedCalls = 0;
        stack.crash();
        List.copyOf(crashListeners).forEach(Runnable::run);
    }

    private void powerOn() {
        int thisBoot = ++boot;
        random = new SeededRandom(Mix.of(key, boot));
        channels.restart();
        stack.restart();
        for (StartUp startUp : List.copyOf(startUps)) {
            if (isUp() && boot == thisBoot) {
                runStartUp(startUp);
            }
        }
        world.afterScriptedCall();
    }

    @Override
    public void pause() {
        faults.pause();
    }

    @Override
    public void resume() {
        faults.resume();
    }

    @Override
    public boolean isPaused() {
        return backlog.isPaused();
    }

    @Override
    public void slow(Duration lag) {
        faults.slow(Durations.nanos("A lag", lag));
    }

    @Override
    public void drift(double rate) {
        faults.drift(rate);
    }

    @Override
    public void stopReading() {
        faults.stopReading();
    }

    @Override
    public void resumeReading() {
        faults.resumeReading();
    }

    @Override
    public long bytesSent() {
        return stack.bytesSent();
    }

    @Override
    public Channel listen(int port, ChannelHandler initializer) {
        return channels.listen(port, initializer);
    }

    @Override
    public ChannelFuture connect(String hostName, int port, ChannelHandler initializer) {
        return channels.connect(hostName, port, initializer);
    }

    @Override
    public Channel bindDatagrams(int port, ChannelHandler initializer) {
        return channels.bindDatagrams(port, initializer);
    }

    @Override
    public InetSocketAddress address(int port) {
        return stack.address(port);
    }

    @Override
    public EventLoopGroup eventLoopGroup() {
        return channels.eventLoopGroup();
    }

    @Override
    public ChannelFactory<SocketChannel> socketChannels() {
        return channels::newSocketChannel;
    }

    @Override
    public ChannelFactory<ServerSocketChannel> serverSocketChannels() {
        return channels::newServerSocketChannel;
    }

    @Override
    public ChannelFactory<DatagramChannel> datagramChannels() {
        return channels::newDatagramChannel;
    }

    @Override
    public AddressResolverGroup<InetSocketAddress> resolver() {
        return new HostResolver(stack);
    }

    @Override
    public Bootstrap bootstrap() {
        return bootstrapOf(socketChannels());
    }

    @Override
    public ServerBootstrap serverBootstrap() {
        return Bootstraps.server().group(eventLoopGroup()).channelFactory(serverSocketChannels());
    }

    @Override
    public Bootstrap datagramBootstrap() {
        return bootstrapOf(datagramChannels());
    }

    private Bootstrap bootstrapOf(ChannelFactory<? extends Channel> factory) {
        return Bootstraps.client()
                .group(eventLoopGroup())
                .channelFactory(factory)
                .resolver(resolver());
    }

    @Override
    public Ticker ticker() {
        if (ticker == null) {
            NettyVersion.require42("host.ticker()");
            ticker = HostTicker.of(this);
        }
        return ticker;
    }

    @Override
    public Timer timer() {
        return new NettyTimer(this);
    }

    @Override
    public String toString() {
        return name;
    }

    void heal() {
        faults.heal();
    }

    Backlog backlog() {
        return backlog;
    }
}
