package dev.replicheck.testkit.internal.watch;

import static dev.replicheck.testkit.check.Invariant.RPC_DELIVERY;
import static dev.replicheck.testkit.internal.watch.EntityWatch.NO_VERSION;
import static java.util.Objects.requireNonNull;

import dev.replicheck.runtime.Audience;
import dev.replicheck.runtime.internal.probe.DeclaredRpc;
import dev.replicheck.runtime.rpc.RpcOutcome;
import dev.replicheck.testkit.check.Version;
import dev.replicheck.testkit.internal.call.Invocation;
import dev.replicheck.testkit.internal.invariant.RunChecks;
import dev.replicheck.testkit.internal.plan.Times;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * I8 for RPCs from one entity's authority.
 *
 * <p>A reliable one belongs to the publication that follows it. A proxy that goes from one version to another runs
 * those in between that are for it, in order, and no others. A client may miss only those that a whole state passed
 * over on their way to it, which the wire shows. A whole state can be followed by the last of those, in a step that goes
 * nowhere; and must be, if they belong to the step that brought the entity into view.
 */
final class CallsFromAuthority {
    /** A handover repeats the RPCs of the last 10 s and 256 KiB. Half of each leaves room for drifting clocks. */
    private static final long REPEATED_NANOS = 5 * Times.SECOND;

    private static final int REPEATED_BYTES = 128 << 10;
    private static final int MOST_KEPT = 4_096;

    private record Sent(
            Invocation invocation,
            @Nullable String owner,
            @Nullable List<String> chosen,
            Version version,
            long at) {
        boolean isFor(NodeWatch node) {
            return invocation.rpc().toAuthority() || reaches(invocation, node.player, chosen, owner);
        }
    }

    /** One proxy's place among the RPCs. */
    final class Receiver {
        private final CopyWatch holder;
        /** Newest first. */
        private List<Sent> due = List.of();

        /** Null until an RPC is due or runs in this step. */
        private @Nullable List<Invocation> heard;

        private @Nullable Version before;
        private boolean isUnsure;
        private boolean mustHearOne;

        /** Whether it has been sent a whole state since it was made, which the RPCs of a step may belong to instead. */
        private boolean wasSentAgain;

        Receiver(CopyWatch holder) {
            this.holder = holder;
        }

        /** The proxy goes from one version to another, or with null is made at one. */
        void open(@Nullable Version from, Version to) {
            close();
            Version earlier = before;
            before = from;
            if (!hasCarriedAny) {
                return;
            }
            boolean goesNowhere = to.equals(from);
            Version after = goesNowhere ? Objects.requireNonNullElse(earlier, NO_VERSION) : from;
            mustHearOne = goesNowhere && earlier == null && !wasSentAgain;
            isUnsure = after != null && after.isBefore(forgotten);
            due = after == null ? List.of() : between(after, to, holder.node);
            if (!due.isEmpty()) {
                listen();
            }
        }

        void ran(Invocation invocation) {
            NodeWatch node = holder.node;
            if (invocation.rpc().reliable()) {
                listen().add(invocation);
            } else {
                entity.cluster.unreliableCalls.countRun(
                        entity, invocation, node.player == null ? "" : node.player, node.name, node.name);
            }
        }

        /** Matches from the end, since it is the earliest RPCs that may be missed. */
        void close() {
            if (heard == null) {
                return;
            }
            String node = holder.node.name;
            int unmatched = heard.size();
            if (mustHearOne
                    && unmatched == 0
                    && !isUnsure
                    && due.get(0).invocation().isUnderstoodBy(holder.fields)) {
                reportLost(due.get(0).invocation(), node);
            }
            for (Sent sent : due) {
                if (unmatched > 0 && heard.get(unmatched - 1).equals(sent.invocation())) {
                    unmatched--;
                } else if (isOwed(sent, holder)) {
                    reportLost(sent.invocation(), node);
                }
            }
            if (unmatched > 0 && !isUnsure) {
                entity.blame(
                        RPC_DELIVERY,
                        node,
                        "ran " + heard.get(unmatched - 1) + " from " + entity.name()
                                + " twice, out of order, or though it was for others or from before its time");
            }
            due = List.of();
            heard = null;
        }

        private List<Invocation> listen() {
            if (heard == null) {
                heard = new ArrayList<>();
                entity.checks.afterThisEvent(this::close);
            }
            return heard;
        }
    }

    private final EntityWatch entity;
    private final Map<CopyWatch, List<Sent>> unpublished = new LinkedHashMap<>(0);
    private final Deque<Sent> recent = new ArrayDeque<>(0);
    private final Map<String, Version> passedOver = new HashMap<>(0);
    private Version passedOverForAll = NO_VERSION;
    private Version forgotten = NO_VERSION;
    private boolean hasCarriedAny;

    CallsFromAuthority(EntityWatch entity) {
        this.entity = entity;
    }

    /** Whether a call, to the chosen players or else to its RPC's audience, is for this one. */
    static boolean reaches(
            Invocation call, @Nullable String player, @Nullable List<String> chosen, @Nullable String owner) {
        return player != null
                && (chosen != null
                        ? chosen.contains(player)
                        : FieldAudiences.admits(call.rpc().clients(), player, owner));
    }

    /** Game code called an RPC to clients. It is due if this copy can write and there is somebody to get it. */
    void made(
            CopyWatch from,
            Invocation invocation,
            @Nullable List<String> chosen,
            boolean isDue,
            @Nullable RpcOutcome outcome) {
        if (outcome == RpcOutcome.UNKNOWN && isDue) {
            sent(from, invocation, chosen);
        } else if (outcome != RpcOutcome.REFUSED || (isDue && !unpublished.containsKey(from))) {
            // One tick has room for only so many, so a refusal is judged only of its first.
            entity.report(
                    RPC_DELIVERY,
                    from.node.name,
                    invocation + " from " + entity.name() + " ended as " + outcome + ", though it could "
                            + (isDue ? "" : "not ") + "be sent");
        }
    }

    void sent(CopyWatch from, Invocation invocation, @Nullable List<String> chosen) {
        DeclaredRpc rpc = invocation.rpc();
        if (rpc.reliable()) {
            unpublished
                    .computeIfAbsent(from, unused -> new ArrayList<>())
                    .add(new Sent(invocation, from.owner(), chosen, NO_VERSION, 0));
        } else if (chosen != null) {
            chosen.forEach(player -> entity.cluster.unreliableCalls.countSend(entity, invocation, player));
        } else {
            entity.cluster.unreliableCalls.countSend(
                    entity,
                    invocation,
                    !rpc.toAuthority() && rpc.clients() == Audience.OWNER ? String.valueOf(from.owner()) : "");
        }
    }

    /** An epoch's first publication is the state alone. */
    void published(CopyWatch authority, Version version) {
        List<Sent> carried = unpublished.isEmpty() || version.sequence() == 1 ? null : unpublished.remove(authority);
        if (carried == null) {
            return;
        }
        hasCarriedAny = true;
        if (!version.equals(entity.checked.newest())) {
            // What a revoked authority sends may still reach proxies of its own line.
            forgotten = EntityWatch.later(forgotten, version);
            return;
        }
        long now = entity.checks.world.now();
        carried.forEach(sent -> recent.add(new Sent(sent.invocation(), sent.owner(), sent.chosen(), version, now)));
        while (recent.size() > MOST_KEPT || recent.element().at() < now - RunChecks.MEMORY_NANOS) {
            forgotten = EntityWatch.later(forgotten, recent.remove().version());
        }
    }

    /** A whole state went to a player, or for null to a gateway, in place of the publications that led to it. */
    void passedOver(@Nullable String player, Version version) {
        if (player == null) {
            passedOverForAll = EntityWatch.later(passedOverForAll, version);
        } else if (!recent.isEmpty()) {
            passedOver.merge(player, version, EntityWatch::later);
            NodeWatch client = entity.cluster.clientOf(player);
            CopyWatch held = client == null ? null : client.copies.get(entity.id);
            if (held != null) {
                held.receiver.wasSentAgain = true;
            }
        }
    }

    /** An epoch's opening state went to a gateway, which passes over only what is too old to be repeated with it. */
    void opened() {
        long bytes = 0;
        for (Iterator<Sent> newestFirst = recent.descendingIterator(); newestFirst.hasNext(); ) {
            Sent sent = newestFirst.next();
            bytes += sent.invocation().weight();
            if (bytes > REPEATED_BYTES || sent.at() < entity.checks.world.now() - REPEATED_NANOS) {
                passedOver(null, sent.version());
                return;
            }
        }
    }

    /** A gateway has sent a player no RPC of these versions, though the entity only then came into, or left, its view. */
    void keptFrom(String player, Predicate<Version> versions, String crossing) {
        NodeWatch client = entity.cluster.clientOf(player);
        for (Sent sent : recent) {
            if (client != null
                    && passedOverForAll.isBefore(sent.version())
                    && sent.version().line() == entity.line
                    && versions.test(sent.version())
                    && sent.isFor(client)) {
                entity.report(
                        RPC_DELIVERY,
                        client.name,
                        sent.invocation() + " from " + entity.name() + " was not sent to " + player
                                + ", whose view the entity " + crossing + " in that tick");
            }
        }
    }

    /** An RPC up to this version that has yet to reach a client, or null. */
    @Nullable
    Invocation awaitedBy(CopyWatch client, Version upTo) {
        for (Sent sent : between(requireNonNull(client.copy.version()), upTo, client.node)) {
            if (isOwed(sent, client)) {
                return sent.invocation();
            }
        }
        return null;
    }

    /** Nothing is under way any more, so each copy has sent, and had, all that it ever will. */
    void atRest() {
        for (List<Sent> unsent : unpublished.values()) {
            reportLost(unsent.get(0).invocation(), "any proxy");
        }
        Version newest = entity.checked.newest();
        if (hasCarriedAny && newest != null) {
            for (NodeWatch node : entity.cluster.nodes()) {
                CopyWatch copy = node.copies.get(entity.id);
                Invocation lost = copy == null ? null : awaitedBy(copy, newest);
                if (lost != null) {
                    reportLost(lost, node.name);
                }
            }
        }
    }

    void forget(CopyWatch copy) {
        unpublished.remove(copy);
    }

    /** The RPCs for a node that come after one version and up to another, newest first. */
    private List<Sent> between(Version after, Version upTo, NodeWatch node) {
        List<Sent> found = new ArrayList<>();
        for (Iterator<Sent> newestFirst = recent.descendingIterator(); newestFirst.hasNext(); ) {
            Sent sent = newestFirst.next();
            if (!after.isBefore(sent.version())) {
                break;
            } else if (!upTo.isBefore(sent.version()) && sent.isFor(node)) {
                found.add(sent);
            }
        }
        return found;
    }

    private boolean isOwed(Sent sent, CopyWatch copy) {
        String player = copy.node.player;
        return player != null
                && copy.copy.mustFollow()
                && sent.version().line() == entity.line
                && passedOverForAll.isBefore(sent.version())
                && passedOver.getOrDefault(player, NO_VERSION).isBefore(sent.version())
                && sent.invocation().isUnderstoodBy(copy.fields);
    }

    private void reportLost(Invocation lost, String node) {
        entity.report(
                RPC_DELIVERY,
                node,
                lost + " from " + entity.name() + " never ran in its turn on " + node
                        + ", with no crash or resync in its way");
    }
}
