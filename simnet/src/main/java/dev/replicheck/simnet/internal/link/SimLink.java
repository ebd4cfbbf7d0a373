package dev.replicheck.simnet.internal.link;

import dev.replicheck.simnet.Cancellable;
import dev.replicheck.simnet.Host;
import dev.replicheck.simnet.Link;
import dev.replicheck.simnet.LinkProfile;
import dev.replicheck.simnet.MessageRule;
import dev.replicheck.simnet.internal.Event;
import dev.replicheck.simnet.internal.FaultState;
import dev.replicheck.simnet.internal.World;
import dev.replicheck.simnet.internal.choice.ChoiceStream;
import dev.replicheck.simnet.internal.trace.Trace;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A directed link: its weather, and the faults that stop it. */
final class SimLink implements Link {
    private static final VarHandle LONGS = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

    final Network network;
    final NetworkStack from;
    final NetworkStack to;

    private final World world;
    private final String name;
    private final ChoiceStream noise;
    private final FaultState held;
    private final FaultState partitioned;
    private final List<Event> heldDatagrams = new ArrayList<>();
    private @Nullable LinkProfile ownProfile;
    private Weather weather;
    private boolean fair;
    private long bytesSent;

    SimLink(Network network, NetworkStack from, NetworkStack to) {
        this.network = network;
        this.from = from;
        this.to = to;
        world = from.host().world();
        name = from.name() + "->" + to.name();
        noise = world.choices().stream(name);
        held = new FaultState(world, "hold", this::holdChanged);
        partitioned = new FaultState(world, "partition", this::partitionChanged);
        fair = network.isCalm();
        weather = new Weather(network.profileBetween(from, to), noise, fair);
    }

    String name() {
        return name;
    }

    Weather weather() {
        return weather;
    }

    boolean isHeld() {
        return held.isOn();
    }

    boolean isCut() {
        return partitioned.isOn() || (from != to && (from.isolation.isOn() || to.isolation.isOn()));
    }

    void keepUntilReleased(Event datagram) {
        heldDatagrams.add(datagram);
    }

    /** Counts and hashes bytes that the sender has handed over. */
    void carry(byte[] bytes, int start, int length) {
        bytesSent += length;
        from.bytesSent += length;
        Trace trace = world.trace();
        trace.mix(31 * from.host().key() + to.host().key() + length);
        if (trace.hashesPayloads()) {
            int at = start;
            for (; at + Long.BYTES <= start + length; at += Long.BYTES) {
                trace.mix((long) LONGS.get(bytes, at));
            }
            long rest = 0;
            for (; at < start + length; at++) {
                rest = rest << Byte.SIZE | (bytes[at] & 0xff);
            }
            trace.mix(rest);
        }
    }

    void refreshWeather() {
        LinkProfile profile = ownProfile != null ? ownProfile : network.profileBetween(from, to);
        if (fair != network.isCalm() || !profile.equals(weather.profile)) {
            fair = network.isCalm();
            weather = new Weather(profile, noise, fair);
        }
    }

    @Override
    public Host from() {
        return from.host();
    }

    @Override
    public Host to() {
        return to.host();
    }

    @Override
    public LinkProfile profile() {
        return weather.profile;
    }

    @Override
    public Link profile(LinkProfile profile) {
        world.checkThread();
        ownProfile = Objects.requireNonNull(profile, "profile");
        refreshWeather();
        return this;
    }

    @Override
    public void hold() {
        held.start("packets from " + this + " are held", from.name(), to.name());
    }

    @Override
    public void release() {
        held.end();
    }

    private void holdChanged() {
        if (!held.isOn()) {
            heldDatagrams.forEach(datagram -> datagram.scheduleAt(world.now()));
            heldDatagrams.clear();
            network.resumeStreams();
        }
    }

    @Override
    public void partition() {
        partitioned.start(from.name() + " cannot reach " + to.name(), from.name(), to.name());
    }

    @Override
    public void heal() {
        partitioned.end();
    }

    void endFaults() {
        partitioned.endAll();
        held.endAll();
    }

    private void partitionChanged() {
        if (!partitioned.isOn()) {
            network.resumeStreams();
        }
    }

    @Override
    public void reset() {
        Trace trace = world.trace();
        String text = "connections between " + from.name() + " and " + to.name() + " are reset";
        trace.faultEnded(trace.faultStarted("reset", List.of(from.name(), to.name()), text));
        network.connectionsBetween(from, to).forEach(Connection::reset);
    }

    @Override
    public void halfOpen() {
        network.connectionsBetween(from, to).forEach(Connection::silence);
    }

    @Override
    public Cancellable rule(MessageRule rule) {
        return network.rules.add(rule, this);
    }

    @Override
    public long bytesSent() {
        return bytesSent;
    }

    @Override
    public String toString() {
        return from.name() + " to " + to.name();
    }
}
