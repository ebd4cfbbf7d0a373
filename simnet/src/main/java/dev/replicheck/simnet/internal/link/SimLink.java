package dev.replicheck.simnet.internal.link;

import dev.replicheck.simnet.Cancellable;
import dev.replicheck.simnet.Host;
import dev.replicheck.simnet.Link;
import dev.replicheck.simnet.LinkProfile;
import dev.replicheck.simnet.MessageRule;
import dev.replicheck.simnet.internal.choice.ChoiceStream;
import dev.replicheck.simnet.internal.scheduler.Event;
import dev.replicheck.simnet.internal.scheduler.FaultState;
import dev.replicheck.simnet.internal.scheduler.Machine;
import dev.replicheck.simnet.internal.scheduler.Scheduler;
import dev.replicheck.simnet.internal.trace.Trace;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A directed link: its conditions, and the faults that stop it. */
public final class SimLink implements Link {

    public final Machine sender;
    public final Machine receiver;
    public final Rules rules;

    private final Topology topology;
    private final Topology.End from;
    private final Topology.End to;

    private final Scheduler scheduler;
    private final Trace trace;
    private final long key;
    private final String name;
    private final ChoiceStream noise;
    private final FaultState held;
    private final FaultState partitioned;
    private final List<Event> heldDatagrams = new ArrayList<>();
    private @Nullable LinkProfile ownProfile;
    private LinkConditions conditions;
    private long bandwidthCap = Long.MAX_VALUE;
    private boolean calm;

    // What the faults come to, since every packet asks.
    private boolean isHeld;
    private boolean isCut;

    private long bytesSent;

    SimLink(Topology topology, Topology.End from, Topology.End to) {
        this.topology = topology;
        this.from = from;
        this.to = to;
        sender = from.host;
        receiver = to.host;
        rules = topology.rules;
        scheduler = sender.scheduler();
        trace = scheduler.trace();
        key = 31 * sender.key() + receiver.key();
        name = sender.name() + "->" + receiver.name();
        noise = scheduler.choices().stream(name);
        held = new FaultState(scheduler, "hold", this::holdChanged);
        partitioned = new FaultState(scheduler, "partition", this::partitionChanged);
        readFaults();
        calm = topology.isCalm();
        conditions = new LinkConditions(topology.profileBetween(from, to), noise, calm);
    }

    String name() {
        return name;
    }

    public LinkConditions conditions() {
        return conditions;
    }

    public boolean isHeld() {
        return isHeld;
    }

    public boolean isCut() {
        return isCut;
    }

    void readFaults() {
        isHeld = held.isOn();
        isCut = partitioned.isOn() || (from != to && (from.isolation.isOn() || to.isolation.isOn()));
    }

    public void keepUntilReleased(Event datagram) {
        heldDatagrams.add(datagram);
    }

    /** Counts and hashes bytes that the sender has handed over. */
    public void carry(byte[] bytes, int start, int length) {
        bytesSent += length;
        from.bytesSent += length;
        trace.mix(key, bytes, start, length);
    }

    public boolean isThinned() {
        return bandwidthCap != Long.MAX_VALUE;
    }

    /** Caps the bytes a second, whatever the profile is or becomes. {@link Long#MAX_VALUE} lifts the cap. */
    public void thin(long bytesPerSecond) {
        bandwidthCap = bytesPerSecond;
        refreshConditions();
    }

    void refreshConditions() {
        LinkProfile profile = ownProfile != null ? ownProfile : topology.profileBetween(from, to);
        profile = profile.bytesPerSecond() > bandwidthCap ? profile.withBandwidth(bandwidthCap) : profile;
        if (calm != topology.isCalm() || (profile != conditions.profile && !profile.equals(conditions.profile))) {
            calm = topology.isCalm();
            conditions = new LinkConditions(profile, noise, calm);
        }
    }

    @Override
    public Host from() {
        return sender.host();
    }

    @Override
    public Host to() {
        return receiver.host();
    }

    @Override
    public LinkProfile profile() {
        return conditions.profile;
    }

    @Override
    public Link profile(LinkProfile profile) {
        scheduler.checkThread();
        ownProfile = Objects.requireNonNull(profile, "profile");
        refreshConditions();
        return this;
    }

    @Override
    public void hold() {
        held.start("packets from " + this + " are held", sender.name(), receiver.name());
    }

    @Override
    public void release() {
        held.end();
    }

    private void holdChanged() {
        readFaults();
        if (!held.isOn()) {
            heldDatagrams.forEach(datagram -> datagram.scheduleAt(scheduler.now()));
            heldDatagrams.clear();
            topology.streams.resume();
        }
    }

    @Override
    public void partition() {
        partitioned.start(sender.name() + " cannot reach " + receiver.name(), sender.name(), receiver.name());
    }

    @Override
    public void heal() {
        partitioned.end();
    }

    void endFaults() {
        partitioned.endAll();
        held.endAll();
        if (isThinned()) {
            thin(Long.MAX_VALUE);
        }
    }

    private void partitionChanged() {
        readFaults();
        if (!partitioned.isOn()) {
            topology.streams.resume();
        }
    }

    @Override
    public void reset() {
        String text = "connections between " + sender.name() + " and " + receiver.name() + " are reset";
        trace.faultEnded(trace.faultStarted("reset", List.of(sender.name(), receiver.name()), text));
        topology.streams.reset(this);
    }

    @Override
    public void halfOpen() {
        topology.streams.silence(this);
    }

    @Override
    public Cancellable rule(MessageRule rule) {
        return rules.add(rule, this);
    }

    @Override
    public long bytesSent() {
        return bytesSent;
    }

    @Override
    public String toString() {
        return sender.name() + " to " + receiver.name();
    }
}
