package dev.replicheck.runtime.internal.gateway;

import dev.replicheck.runtime.entity.EntityId;
import dev.replicheck.runtime.internal.link.Connections;
import dev.replicheck.runtime.internal.link.TokenBucket;
import dev.replicheck.runtime.internal.node.NodeLoop;
import dev.replicheck.runtime.internal.probe.Moments;
import dev.replicheck.runtime.internal.wire.CallMessage.Call;
import dev.replicheck.runtime.internal.wire.StateMessage.Want;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;

/**
 * How much of what one player asks for is done. The rest is dropped, and an honest client asks again. A quota outlives
 * a connection until it is full again, so that reconnecting gains nothing.
 *
 * <p>A client repeats its open calls twice a second, so those have an allowance apart: or calls to a worker that is down
 * would starve the calls to all others. And once a call has been dropped, those that must wait for it are dropped for
 * nothing: or they would use up the allowance, and none of them could run.
 */
final class Quota {
    private static final int MOST_TARGETS = 1024;
    // Each costs a write to the store, news to every server and the client's whole view.
    private static final int CONNECTIONS_PER_SECOND = 10;

    /** The reliable calls to one entity. */
    private static final class Target {
        long lastPassed;
        boolean isHeldUp;
    }

    private final NodeLoop loop;
    private final TokenBucket calls;
    private final TokenBucket repeats;
    private final TokenBucket connections;
    private final Map<EntityId, Target> leastRecentFirst = new LinkedHashMap<>(4, 0.75f, true);
    private final Set<EntityId> wantedLately = new HashSet<>();
    private long wantsCountedFrom;
    private long nextAnnouncement;

    Quota(NodeLoop loop, int callsPerSecond) {
        this.loop = loop;
        calls = new TokenBucket(loop, callsPerSecond);
        repeats = new TokenBucket(loop, callsPerSecond);
        connections = new TokenBucket(loop, CONNECTIONS_PER_SECOND);
    }

    boolean isFull() {
        return calls.isFull() && repeats.isFull() && connections.isFull();
    }

    boolean allowsConnection() {
        return connections.spend(0) == 0;
    }

    /** Counts a connection only once it is admitted, so that nobody can use up another's allowance. */
    void onAdmitted() {
        connections.spend(1);
        leastRecentFirst.clear();
        wantedLately.clear();
    }

    boolean allows(Call call, String player) {
        boolean allowed = call.number() == 0 ? calls.take() : allowsReliable(call);
        if (!allowed && loop.now() >= nextAnnouncement) {
            nextAnnouncement = loop.now() + Connections.BEAT_NANOS;
            loop.probe().moment(Moments.THROTTLE, player);
        }
        return allowed;
    }

    /** A few bytes ask for a whole state, so each entity is granted at most twice a beat. A client asks once a beat. */
    boolean allows(Want want) {
        if (loop.now() - wantsCountedFrom > Connections.BEAT_NANOS / 2) {
            wantsCountedFrom = loop.now();
            wantedLately.clear();
        }
        return wantedLately.add(want.id());
    }

    private boolean allowsReliable(Call call) {
        Target target = leastRecentFirst.computeIfAbsent(call.id(), absent -> new Target());
        if (leastRecentFirst.size() > MOST_TARGETS) {
            leastRecentFirst.remove(leastRecentFirst.keySet().iterator().next());
        }
        if (call.number() <= target.lastPassed) {
            return repeats.take();
        }
        boolean isNext = call.after() <= target.lastPassed;
        if (target.isHeldUp && !isNext) {
            return false;
        }
        target.isHeldUp = !calls.take();
        if (!target.isHeldUp && isNext) {
            target.lastPassed = call.number();
        }
        return !target.isHeldUp;
    }
}
