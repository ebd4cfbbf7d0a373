package dev.replicheck.runtime.internal.coordinator;

import static java.util.Objects.requireNonNull;

import dev.replicheck.runtime.entity.EntityId;
import dev.replicheck.runtime.internal.coordinator.ConnectedNodes.ConnectedNode;
import dev.replicheck.runtime.internal.link.Peer;
import dev.replicheck.runtime.internal.node.NodeLoop;
import dev.replicheck.runtime.internal.probe.Moments;
import dev.replicheck.runtime.internal.record.DirectoryRows.CounterRow;
import dev.replicheck.runtime.internal.record.DirectoryRows.LeaseRow;
import dev.replicheck.runtime.internal.wire.DirectoryMessage.Admitted;
import dev.replicheck.runtime.internal.wire.DirectoryMessage.Member;
import dev.replicheck.runtime.internal.wire.DirectoryMessage.Members;
import dev.replicheck.runtime.internal.wire.DirectoryMessage.Renew;
import dev.replicheck.runtime.internal.wire.DirectoryMessage.Renewed;
import dev.replicheck.runtime.internal.wire.DirectoryMessage.Revoked;
import dev.replicheck.runtime.internal.wire.LinkMessage.ServerHello;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The coordinator's side of the workers' leases. A worker stops after 5 s on its own clock, and its lease is revoked
 * after 12, which is safe until one clock runs twice as fast as another. That time is counted in beats, from the last
 * message or the coordinator's start, so a pause of the coordinator's costs no lease.
 */
final class Leases {
    private static final String COUNTER = "incarnation";

    private static final Logger LOG = LoggerFactory.getLogger(Leases.class);
    private static final int BEATS_BEFORE_REVOKING = 12;
    // An id holds the incarnation of the worker that made it.
    private static final long LAST_INCARNATION = Long.MAX_VALUE / EntityId.FIRST_DYNAMIC;

    private static final class Grant {
        final LeaseRow row;
        int silentBeats;
        boolean draining;
        /** The connection whose welcome waits for the store. Until it hears that, the worker cannot renew. */
        @Nullable
        ConnectedNode unwelcomed;

        Grant(LeaseRow row) {
            this.row = row;
        }
    }

    private final NodeLoop loop;
    private final Journal journal;
    private final ConnectedNodes nodes;
    private final TickCount ticks;
    private final Map<Integer, Grant> grants = new TreeMap<>();
    private int lastIncarnation;

    Leases(NodeLoop loop, Journal journal, ConnectedNodes nodes, TickCount ticks) {
        this.loop = loop;
        this.journal = journal;
        this.nodes = nodes;
        this.ticks = ticks;
    }

    void load(LeaseRow row) {
        grants.put(row.incarnation(), new Grant(row));
    }

    void load(CounterRow counter) {
        if (counter.name().equals(COUNTER)) {
            lastIncarnation = Math.toIntExact(counter.value());
        }
        ticks.load(counter);
    }

    /** Admits a worker or a gateway. Returns null if its lease is lost, or a later connection of it is open. */
    @Nullable
    ConnectedNode admit(Peer peer, ServerHello hello) {
        if (hello.worker() ? nodes.hasGateway(hello.name()) : isLeasedTo(hello.name())) {
            String other = hello.worker() ? "gateway" : "worker";
            peer.refuse("A " + other + " is called " + hello.name() + ", and each server needs its own name", true);
            return null;
        }
        Grant grant = hello.worker() ? grantFor(hello) : null;
        if (grant == null && hello.worker() && hello.incarnation() == 0) {
            peer.refuse(
                    "Workers have started " + lastIncarnation
                            + " times on this store, which is the limit: no entity ids"
                            + " are left for another. Those that are running go on",
                    true);
            return null;
        }
        if (hello.worker() && grant == null) {
            dismiss(peer);
            return null;
        }
        int incarnation = grant == null ? ConnectedNodes.GATEWAY : grant.row.incarnation();
        if (!nodes.makeRoomFor(peer, hello, incarnation)) {
            return null;
        }
        if (grant != null) {
            nodes.tellAll(members());
        }
        ConnectedNode node = nodes.add(peer, hello, incarnation);
        if (grant != null) {
            grant.silentBeats = 0;
            grant.unwelcomed = node;
            journal.whenStored(() -> grant.unwelcomed = grant.unwelcomed == node ? null : grant.unwelcomed);
        }
        boolean isNew = hello.worker() && hello.incarnation() == 0;
        node.tell(new Admitted(incarnation, isNew ? ticks.firstTickOf(hello.name()) : ticks.highest()));
        node.tell(members());
        return node;
    }

    // Not stored, and not held back: a restarted coordinator assumes that every lease was just renewed.
    void renew(ConnectedNode worker, Renew renew) {
        ticks.onReported(worker.hello.name(), renew.tick());
        worker.peer.send(new Renewed(renew.sentAt(), ticks.highest()));
    }

    /** Hears any message of a worker's. Its renewal may be stuck behind those, and a later revocation is always safe. */
    void heardFrom(ConnectedNode worker) {
        held(worker.incarnation).silentBeats = 0;
    }

    /** Keeps the lease, if it has one, of a worker that is connected and not yet admitted. */
    void heardFrom(ServerHello hello) {
        Grant grant = grants.get(hello.incarnation());
        if (grant != null && grant.row.boot() == hello.boot()) {
            grant.silentBeats = 0;
        }
    }

    void drain(ConnectedNode worker) {
        Grant grant = held(worker.incarnation);
        if (!grant.draining) {
            grant.draining = true;
            nodes.tellAll(members());
        }
    }

    /** Returns the leases that have now gone unrenewed for too long. */
    List<Integer> beat() {
        List<Integer> expired = new ArrayList<>();
        for (Grant grant : grants.values()) {
            if (grant.unwelcomed != null && grant.unwelcomed == nodes.worker(grant.row.incarnation())) {
                grant.silentBeats = 0;
            }
            if (++grant.silentBeats > BEATS_BEFORE_REVOKING) {
                expired.add(grant.row.incarnation());
            }
        }
        return expired;
    }

    /** Ends a lease for good. It is voluntary if the worker has said goodbye. */
    void revoke(int incarnation, boolean voluntary) {
        Grant grant = held(incarnation);
        String name = grant.row.name();
        loop.check(
                voluntary || grant.silentBeats > BEATS_BEFORE_REVOKING,
                "a lease is revoked only once it has run out",
                name);
        grants.remove(incarnation);
        journal.remove(grant.row);
        if (!voluntary) {
            LOG.warn("The lease of {} is revoked, since it was not renewed", name);
        }
        loop.probe().moment(Moments.LEASE_REVOKED, name);
        ConnectedNode worker = nodes.worker(incarnation);
        if (worker != null) {
            nodes.remove(worker);
            dismiss(worker.peer);
        }
        nodes.tellAll(members());
    }

    boolean isHeld(int incarnation) {
        return grants.containsKey(incarnation);
    }

    /** Returns the workers that are connected and accept entities. One with a successor only seems connected. */
    List<ConnectedNode> availableWorkers() {
        List<ConnectedNode> available = new ArrayList<>();
        for (Member member : members().members()) {
            ConnectedNode worker = nodes.worker(member.incarnation());
            if (worker != null && !member.draining()) {
                available.add(worker);
            }
        }
        return available;
    }

    @Nullable
    String pendingWork() {
        for (Grant grant : grants.values()) {
            if (nodes.worker(grant.row.incarnation()) == null) {
                return grant.row.name() + " to come back, or its lease to run out";
            }
        }
        return null;
    }

    /** Returns the lease of a worker that says hello, granting one if it asks; or null if it can have none. */
    private @Nullable Grant grantFor(ServerHello hello) {
        if (hello.incarnation() != 0) {
            Grant grant = grants.get(hello.incarnation());
            return grant != null && grant.row.boot() == hello.boot() ? grant : null;
        }
        for (Grant grant : grants.values()) {
            if (grant.row.boot() == hello.boot() && grant.row.name().equals(hello.name())) {
                return grant;
            }
        }
        if (lastIncarnation >= LAST_INCARNATION) {
            return null;
        }
        LeaseRow row = new LeaseRow(++lastIncarnation, hello.name(), hello.address(), hello.boot());
        load(row);
        journal.put(row);
        journal.put(new CounterRow(COUNTER, lastIncarnation));
        return grants.get(lastIncarnation);
    }

    private void dismiss(Peer peer) {
        peer.setListener(message -> {});
        journal.whenStored(() -> peer.send(new Revoked()));
    }

    private Grant held(int incarnation) {
        Grant grant = grants.get(incarnation);
        loop.check(grant != null, "only a worker with a lease is listened to", incarnation);
        return requireNonNull(grant);
    }

    private boolean isLeasedTo(String name) {
        for (Grant grant : grants.values()) {
            if (grant.row.name().equals(name)) {
                return true;
            }
        }
        return false;
    }

    private Members members() {
        Map<String, Member> newest = new LinkedHashMap<>();
        for (Grant grant : grants.values()) {
            LeaseRow row = grant.row;
            newest.put(row.name(), new Member(row.name(), row.incarnation(), row.address(), grant.draining));
        }
        return new Members(new ArrayList<>(newest.values()));
    }
}
