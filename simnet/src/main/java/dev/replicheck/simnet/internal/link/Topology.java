package dev.replicheck.simnet.internal.link;

import static java.util.Objects.requireNonNull;

import dev.replicheck.simnet.Link;
import dev.replicheck.simnet.LinkProfile;
import dev.replicheck.simnet.Links;
import dev.replicheck.simnet.internal.scheduler.FaultState;
import dev.replicheck.simnet.internal.scheduler.Machine;
import dev.replicheck.simnet.internal.scheduler.Scheduler;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** All the links of one run, and which profile each has. Every two hosts have a link each way, made on first use. */
public final class Topology {
    /** The streams that run over the links, which some faults of a link reach. */
    public interface Streams {
        /** Lets each stalled stream see whether its way is clear again. */
        void resume();

        void reset(SimLink link);

        void silence(SimLink link);
    }

    /** A program's commonest mistake on a stream is to take one read for one message, which a perfect link hides. */
    private static final LinkProfile FOR_PROGRAMS = Links.perfect().withSplitting(0.25);

    public final Rules rules;
    final Streams streams;

    private final List<SimLink> links = new ArrayList<>();
    private @Nullable LinkProfile defaultProfile;
    private boolean calm;

    public Topology(Scheduler scheduler, Streams streams) {
        this.streams = streams;
        rules = new Rules(scheduler);
    }

    public End attach(Machine host) {
        return new End(host);
    }

    /** The links that have been used, oldest first. */
    public List<Link> links() {
        return List.copyOf(links);
    }

    public void defaultProfile(LinkProfile profile) {
        defaultProfile = requireNonNull(profile, "profile");
        links.forEach(SimLink::refreshConditions);
    }

    /** Ends loss and latency tails for good. */
    public void calm() {
        calm = true;
        links.forEach(SimLink::refreshConditions);
    }

    /** Ends partitions and holds. */
    public void heal() {
        links.forEach(SimLink::endFaults);
    }

    boolean isCalm() {
        return calm;
    }

    LinkProfile profileBetween(End from, End to) {
        LinkProfile profile = from == to ? Links.perfect() : slower(from.profile, to.profile);
        if (profile != null) {
            return profile;
        } else if (defaultProfile != null) {
            return defaultProfile;
        }
        return from.runsPrograms || to.runsPrograms ? FOR_PROGRAMS : Links.perfect();
    }

    private static @Nullable LinkProfile slower(@Nullable LinkProfile a, @Nullable LinkProfile b) {
        if (a == null || b == null) {
            return a == null ? b : a;
        }
        return a.latency().min().compareTo(b.latency().min()) >= 0 ? a : b;
    }

    /** Where one host's links meet. */
    public final class End {
        public final FaultState isolation;
        final Machine host;
        long bytesSent;

        private final Map<End, SimLink> outgoing = new LinkedHashMap<>();
        private @Nullable LinkProfile profile;
        private boolean runsPrograms;

        private End(Machine host) {
            this.host = host;
            isolation = new FaultState(host.scheduler(), "partition", this::isolationChanged);
        }

        public SimLink linkTo(End to) {
            SimLink link = outgoing.get(to);
            if (link == null) {
                link = new SimLink(Topology.this, this, to);
                links.add(link);
                outgoing.put(to, link);
                to.linkTo(this);
            }
            return link;
        }

        /** Sets the profile of all links from and to this host. */
        public void profile(LinkProfile own) {
            profile = requireNonNull(own, "profile");
            forEachLink(SimLink::refreshConditions);
        }

        public void startsAProgram() {
            runsPrograms = true;
            forEachLink(SimLink::refreshConditions);
        }

        private void forEachLink(Consumer<SimLink> action) {
            outgoing.forEach((to, link) -> {
                action.accept(link);
                action.accept(to.linkTo(this));
            });
        }

        public long bytesSent() {
            return bytesSent;
        }

        private void isolationChanged() {
            forEachLink(SimLink::readFaults);
            if (!isolation.isOn()) {
                streams.resume();
            }
        }
    }
}
