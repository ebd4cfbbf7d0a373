package dev.replicheck.simnet.internal;

import dev.replicheck.simnet.Cancellable;
import dev.replicheck.simnet.Disk;
import dev.replicheck.simnet.Host;
import dev.replicheck.simnet.Program;
import dev.replicheck.simnet.internal.channel.HostChannels;
import dev.replicheck.simnet.internal.channel.HostTicker;
import dev.replicheck.simnet.internal.channel.NettyVersion;
import dev.replicheck.simnet.internal.choice.Mix;
import dev.replicheck.simnet.internal.choice.SeededRandom;
import dev.replicheck.simnet.internal.disk.SimDisk;
import dev.replicheck.simnet.internal.javanet.NameServer;
import dev.replicheck.simnet.internal.program.LaunchedProgram;
import dev.replicheck.simnet.internal.scheduler.Arguments;
import dev.replicheck.simnet.internal.scheduler.FaultState;
import dev.replicheck.simnet.internal.scheduler.Machine;
import dev.replicheck.simnet.internal.scheduler.Scheduler;
import dev.replicheck.simnet.internal.socket.NetworkStack;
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
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/** A host, with what the testkit needs beyond {@link Host}. */
public final class SimHost implements Host {
    private final World world;
    private final Machine machine;
    private final Scheduler scheduler;
    private final List<StartUp> startUps = new ArrayList<>();
    private final List<Runnable> crashListeners = new ArrayList<>();
    private final FaultState down;
    private final NetworkStack stack;
    private @Nullable HostChannels channels;
    private @Nullable SimDisk disk;
    private RandomGenerator random;

    SimHost(World world, String name) {
        if (name.isBlank()) {
            throw new IllegalArgumentException("A host's name must not be blank");
        }
        this.world = world;
        scheduler = world.scheduler();
        machine = new Machine(scheduler, this, name);
        random = new SeededRandom(Mix.of(machine.key(), boot()));
        down = new FaultState(scheduler, "crash", this::powerChanged);
        stack = world.network().attach(machine);
    }

    public World world() {
        return world;
    }

    public Machine machine() {
        return machine;
    }

    public NetworkStack stack() {
        return stack;
    }

    /** The first call in a JVM loads Netty. */
    public HostChannels channels() {
        if (channels == null) {
            channels = new HostChannels(stack, world.embeddedChannels());
        }
        return channels;
    }

    /** Netty's buffers that this process has not released. What a crashed one held does not count. */
    public int liveBuffers() {
        return channels == null ? 0 : channels.liveBuffers();
    }

    /** Whether the running code is an event of this host. */
    public boolean isRunning() {
        return scheduler.isRunning(machine);
    }

    /** The address of a port on any host, which need not exist yet. */
    public InetSocketAddress address(String hostName, int port) {
        return stack.address(hostName, port);
    }

    /** 1 at first, and one more after each restart. */
    public int boot() {
        return machine.boot();
    }

    /** Adds a listener that hears of every crash, after the host's timers and channels have gone. */
    public void onCrash(Runnable listener) {
        crashListeners.add(listener);
    }

    @Override
    public String name() {
        return machine.name();
    }

    @Override
    public long nanoTime() {
        return machine.nanoTime();
    }

    @Override
    public Instant calendar() {
        return world.calendarOrigin().plusNanos(nanoTime());
    }

    @Override
    public RandomGenerator random() {
        scheduler.checkThread();
        return random;
    }

    @Override
    public Cancellable schedule(Duration delay, Runnable task) {
        return machine.schedule(Arguments.nanos("A delay", delay), 0, true, task);
    }

    @Override
    public Cancellable every(Duration period, Runnable task) {
        long nanos = Arguments.nanos("A period", period);
        if (nanos == 0) {
            throw new IllegalArgumentException("A period must be longer than zero");
        }
        return schedule(nanos, nanos, task);
    }

    /** Runs a task after a delay and then once per period, or only once if that is 0. On a host that is down, never. */
    public Cancellable schedule(long delayNanos, long periodNanos, Runnable task) {
        return machine.schedule(delayNanos, periodNanos, task);
    }

    @Override
    public void run(Runnable code) {
        if (!isUp()) {
            throw new IllegalStateException(name() + " has crashed, so it cannot run code until it restarts");
        }
        call(code);
        scheduler.afterScriptedCall();
    }

    /** Runs a call from outside the process as the process: at once, unless a pause holds it or an earlier call. */
    public void call(Runnable code) {
        machine.call(code);
    }

    @Override
    public Host start(StartUp startUp) {
        startUps.add(startUp);
        if (isUp()) {
            runStartUp(startUp);
            scheduler.afterScriptedCall();
        }
        return this;
    }

    @Override
    public Program launch(Class<?> mainClass, String... args) {
        return keepRunning(world.programs().add(stack, mainClass, List.of(args)));
    }

    @Override
    public Program launch(Program.Main main) {
        return keepRunning(world.programs().add(stack, main));
    }

    @Override
    public SimDisk disk() {
        if (disk == null) {
            disk = new SimDisk(
                    machine, NameServer.ADDRESS, () -> world.moments().announce(Disk.FORCE, name()));
        }
        return disk;
    }

    private Program keepRunning(LaunchedProgram program) {
        stack.startsAProgram();
        onCrash(program::crashed);
        start(host -> program.boot());
        return program;
    }

    private void runStartUp(StartUp startUp) {
        int startedBoot = boot();
        scheduler.runAs(machine, false, () -> {
            try {
                startUp.start(this);
            } catch (Throwable e) {
                // A crash while the function waited unwinds it with an exception, which is no fault of its own.
                if (isUp() && boot() == startedBoot) {
                    scheduler.escaped(machine, "the start-up function", e);
                }
            }
        });
    }

    @Override
    public boolean isUp() {
        return machine.isUp();
    }

    @Override
    public void crash() {
        scheduler.checkThread();
        down.start(name() + " is down", name());
    }

    @Override
    public void restart() {
        scheduler.checkThread();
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
        if (down.isOn()) {
            powerOff();
        } else {
            powerOn();
        }
    }

    private void powerOff() {
        machine.powerOff();
        stack.crash();
        List.copyOf(crashListeners).forEach(Runnable::run);
        if (disk != null) {
            disk.crash();
        }
    }

    private void powerOn() {
        machine.powerOn();
        int thisBoot = boot();
        random = new SeededRandom(Mix.of(machine.key(), thisBoot));
        if (channels != null) {
            channels.restart();
        }
        stack.restart();
        for (StartUp startUp : List.copyOf(startUps)) {
            if (isUp() && boot() == thisBoot) {
                runStartUp(startUp);
            }
        }
        scheduler.afterScriptedCall();
    }

    @Override
    public void pause() {
        machine.pause();
    }

    @Override
    public void resume() {
        machine.resume();
    }

    @Override
    public boolean isPaused() {
        return machine.isPaused();
    }

    @Override
    public void slow(Duration lag) {
        machine.slow(Arguments.nanos("A lag", lag));
    }

    @Override
    public void drift(double rate) {
        machine.drift(rate);
    }

    @Override
    public void stopReading() {
        machine.stopReading();
    }

    @Override
    public void resumeReading() {
        machine.resumeReading();
    }

    @Override
    public long bytesSent() {
        return stack.bytesSent();
    }

    @Override
    public Channel listen(int port, ChannelHandler initializer) {
        return channels().listen(port, initializer);
    }

    @Override
    public ChannelFuture connect(String hostName, int port, ChannelHandler initializer) {
        return channels().connect(hostName, port, initializer);
    }

    @Override
    public Channel bindDatagrams(int port, ChannelHandler initializer) {
        return channels().bindDatagrams(port, initializer);
    }

    @Override
    public InetSocketAddress address(int port) {
        return stack.address(port);
    }

    @Override
    public EventLoopGroup eventLoopGroup() {
        return channels().eventLoopGroup();
    }

    @Override
    public ChannelFactory<SocketChannel> socketChannels() {
        return channels()::newSocketChannel;
    }

    @Override
    public ChannelFactory<ServerSocketChannel> serverSocketChannels() {
        return channels()::newServerSocketChannel;
    }

    @Override
    public ChannelFactory<DatagramChannel> datagramChannels() {
        return channels()::newDatagramChannel;
    }

    @Override
    public AddressResolverGroup<InetSocketAddress> resolver() {
        return channels().resolver();
    }

    @Override
    public Bootstrap bootstrap() {
        return channels().bootstrap(socketChannels());
    }

    @Override
    public ServerBootstrap serverBootstrap() {
        return channels().serverBootstrap();
    }

    @Override
    public Bootstrap datagramBootstrap() {
        return channels().bootstrap(datagramChannels());
    }

    @Override
    public Ticker ticker() {
        NettyVersion.require42("host.ticker()");
        return HostTicker.of(machine);
    }

    @Override
    public Timer timer() {
        return channels().timer();
    }

    @Override
    public String toString() {
        return machine.name();
    }

    void heal() {
        machine.heal();
        if (disk != null) {
            disk.heal();
        }
    }

    void closeChannels() {
        if (channels != null) {
            channels.closeAll();
        }
    }
}
