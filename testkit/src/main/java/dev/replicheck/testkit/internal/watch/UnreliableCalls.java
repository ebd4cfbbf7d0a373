package dev.replicheck.testkit.internal.watch;

import static dev.replicheck.testkit.check.Invariant.RPC_DELIVERY;

import dev.replicheck.runtime.ClientNode;
import dev.replicheck.simnet.internal.socket.DatagramTally;
import dev.replicheck.testkit.internal.call.Invocation;
import dev.replicheck.testkit.internal.plan.Times;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * I8 for unreliable calls, which are counted so that none runs too often. For their arrival it follows a sample: for each
 * RPC and kind of caller, one at a time of those made while the cluster is calm. If it stays calm and the network loses
 * no datagram, the RPC must run.
 */
final class UnreliableCalls {
    private static final long STEP_NANOS = Times.SECOND / 10;
    private static final int MOST_STEPS = 20;
    private static final int MOST_COUNTED = 4_096;

    /** A receiver drops a datagram that this many have overtaken. */
    private static final int OVERTAKEN_BY = 64;

    private record Followed(
            List<Object> lane,
            Invocation invocation,
            CopyWatch from,
            CopyWatch authority,
            CopyWatch to,
            long sentAt,
            long madeBefore,
            long lostBefore) {}

    private final ClusterWatch cluster;
    private final DatagramTally datagrams;

    // A lane is an RPC's name, and whether a client or the authority calls it.
    private final Map<List<Object>, Followed> followed = new LinkedHashMap<>();
    private final Map<List<Object>, Long> lastTriedAt = new HashMap<>();

    UnreliableCalls(ClusterWatch cluster) {
        this.cluster = cluster;
        datagrams = cluster.checks.world.network().datagrams();
    }

    /** Game code is about to make an unreliable call. */
    void sending(CopyWatch from, Invocation invocation, @Nullable List<String> chosen) {
        CopyWatch authority = from.entity.authority();
        List<Object> lane = List.of(invocation.rpc().name(), from.node.player != null, from == authority);
        long now = cluster.checks.world.now();
        Long lastTry = lastTriedAt.get(lane);
        if (authority == null || followed.containsKey(lane) || (lastTry != null && now - lastTry < STEP_NANOS)) {
            return;
        }
        lastTriedAt.put(lane, now);
        CopyWatch to = receiverOf(from, authority, invocation, chosen);
        if (to != null && (from == authority || from.node.isIdle())) {
            Followed call =
                    new Followed(lane, invocation, from, authority, to, now, datagrams.made(), datagrams.lost());
            if (isClear(call) && isQuiet()) {
                followed.put(lane, call);
                cluster.checks.after(STEP_NANOS, () -> look(call, MOST_STEPS - 1));
            }
        }
    }

    void ran(CopyWatch where, Invocation invocation) {
        if (!followed.isEmpty()) {
            followed.values()
                    .removeIf(call -> call.to == where
                            && call.invocation
                                    .rpc()
                                    .name()
                                    .equals(invocation.rpc().name()));
        }
    }

    void countSend(EntityWatch entity, Invocation invocation, String party) {
        count(entity, List.of(invocation, party));
    }

    /** R3: it may be lost or overtaken, but no place runs it more often than it was sent. */
    void countRun(EntityWatch entity, Invocation invocation, String party, String node, String place) {
        int runs = count(entity, List.of(invocation, party, place));
        int sent = timesSent(entity, List.of(invocation, party));
        if (!party.isEmpty() && place.equals(node)) {
            sent += timesSent(entity, List.of(invocation, ""));
        }
        if (runs > sent && entity.unreliableCalls.size() < MOST_COUNTED && !cluster.hasForgedFrames) {
            entity.blame(
                    RPC_DELIVERY,
                    node,
                    "ran the unreliable " + invocation + " on " + entity.name() + " more often than it was sent there");
        }
    }

    void lastCheck() {
        for (Followed call : List.copyOf(followed.values())) {
            look(call, 0);
        }
    }

    private static int count(EntityWatch entity, List<Object> key) {
        return entity.unreliableCalls.size() < MOST_COUNTED ? entity.unreliableCalls.merge(key, 1, Integer::sum) : 0;
    }

    /** Calls that one build tells apart may look the same to another. */
    private static int timesSent(EntityWatch entity, List<Object> key) {
        return entity.hasHadOneBuild
                ? entity.unreliableCalls.getOrDefault(key, 0)
                : entity.unreliableCalls.entrySet().stream()
                        .filter(it -> it.getKey().equals(key))
                        .mapToInt(Map.Entry::getValue)
                        .sum();
    }

    /** A copy that must run the call, or null if none need. */
    private @Nullable CopyWatch receiverOf(
            CopyWatch from, CopyWatch authority, Invocation call, @Nullable List<String> chosen) {
        if (call.rpc().toAuthority()) {
            boolean isCapped = from.node.player != null && call.rpc().cap() != null;
            return !isCapped && CallsToAuthority.mayCall(from.view.caller(), call, authority) ? authority : null;
        }
        for (NodeWatch node : cluster.nodes()) {
            CopyWatch copy = from == authority ? node.copies.get(from.entity.id) : null;
            if (copy != null && CallsFromAuthority.reaches(call, node.player, chosen, authority.owner())) {
                return copy;
            }
        }
        return null;
    }

    @SuppressWarnings("ReferenceEquality")
    private void look(Followed call, int stepsLeft) {
        if (call != followed.get(call.lane)) {
            return;
        }
        boolean isClear = isClear(call) && cluster.disturbedAt <= call.sentAt;
        if (isClear && isQuiet()) {
            call.from.entity.report(
                    RPC_DELIVERY,
                    call.to.node.name,
                    call.from.node.name + "'s unreliable " + call.invocation + " on " + call.from.entity.name()
                            + " never ran on " + call.to.node.name
                            + ", though nothing was in its way and the network lost no datagram");
        } else if (isClear && stepsLeft > 0) {
            cluster.checks.after(STEP_NANOS, () -> look(call, stepsLeft - 1));
            return;
        }
        followed.remove(call.lane);
    }

    /** Whether the call has had nothing in its way, as far as this instant shows. Real sockets are not counted. */
    private boolean isClear(Followed call) {
        EntityWatch entity = call.from.entity;
        return !cluster.checks.run.settings().onLoopback()
                && datagrams.made() - call.madeBefore < OVERTAKEN_BY
                && datagrams.lost() == call.lostBefore
                && call.authority.view.canWrite()
                && entity.ownerChangedAt < call.sentAt - Times.SECOND
                && !cluster.durableCalls.mayBeDespawning(entity.id)
                && follows(call.from, call.authority)
                && follows(call.to, call.authority)
                && cluster.nodes().stream().noneMatch(node -> node.isLeaving || node.isPaused());
    }

    /** A worker may have a write to publish or save, which is in no call's way. */
    private boolean isQuiet() {
        return !datagrams.anyUnderWay()
                && cluster.areStreamsEmpty()
                && cluster.nodes().stream().allMatch(node -> node.isWorker() || node.isIdle());
    }

    private static boolean follows(CopyWatch copy, CopyWatch authority) {
        return !copy.copy.isGone()
                && copy.view.version().epoch() == authority.view.version().epoch()
                && (!(copy.view.node() instanceof ClientNode client) || client.isConnected());
    }
}
