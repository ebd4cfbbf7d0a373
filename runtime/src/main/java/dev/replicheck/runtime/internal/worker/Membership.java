package dev.replicheck.runtime.internal.worker;

import dev.replicheck.runtime.entity.EntityId;
import dev.replicheck.runtime.internal.link.Peer;
import dev.replicheck.runtime.internal.link.Switchboard;
import dev.replicheck.runtime.internal.mirror.CoordinatorLink;
import dev.replicheck.runtime.internal.mirror.Upstream;
import dev.replicheck.runtime.internal.probe.Moments;
import dev.replicheck.runtime.internal.wire.DirectoryMessage.Admitted;
import dev.replicheck.runtime.internal.wire.DirectoryMessage.Located;
import dev.replicheck.runtime.internal.wire.DirectoryMessage.Members;
import dev.replicheck.runtime.internal.wire.DirectoryMessage.Populate;
import dev.replicheck.runtime.internal.wire.DirectoryMessage.Recorded;
import dev.replicheck.runtime.internal.wire.DirectoryMessage.Renew;
import dev.replicheck.runtime.internal.wire.DirectoryMessage.Renewed;
import dev.replicheck.runtime.internal.wire.DirectoryMessage.Restore;
import dev.replicheck.runtime.internal.wire.DirectoryMessage.Revoked;
import dev.replicheck.runtime.internal.wire.DirectoryMessage.Ruling;
import dev.replicheck.runtime.internal.wire.DirectoryMessage.Vouch;
import dev.replicheck.runtime.internal.wire.LinkMessage.Challenge;
import dev.replicheck.runtime.internal.wire.Message;
import dev.replicheck.runtime.internal.wire.SessionMessage;
import java.util.ArrayList;
import java.util.List;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A worker's standing with the coordinator: its incarnation, its renewals, and who else is there. */
final class Membership implements CoordinatorLink.Party {
    private static final Logger LOG = LoggerFactory.getLogger(Membership.class);

    private final Worker worker;
    private final List<Runnable> afterStartUp = new ArrayList<>();
    private Placement placement = new Placement(null, List.of());
    private int incarnation;
    private long lastSerial;
    private long helloSentAt;
    private boolean awaitingMembers;
    private boolean started;

    Membership(Worker worker) {
        this.worker = worker;
    }

    /** Returns the incarnation, or 0 while the worker has none. */
    int incarnation() {
        return incarnation;
    }

    Placement placement() {
        return placement;
    }

    boolean hasStarted() {
        return started;
    }

    void whenStarted(Runnable task) {
        if (started) {
            task.run();
        } else {
            afterStartUp.add(task);
        }
    }

    /** Returns an id that no other worker, and no other incarnation of this one, can make. */
    EntityId newId() {
        return new EntityId(incarnation * EntityId.FIRST_DYNAMIC + ++lastSerial);
    }

    void beat() {
        long remaining = worker.lease.remainingNanos();
        if (remaining > 0 && remaining <= Switchboard.BEAT_NANOS) {
            worker.moment(Moments.LEASE_ENDING, worker.node.name());
        }
        worker.coordinator.send(new Renew(worker.loop().now(), worker.node.tick() - 1));
    }

    @Override
    public void introduce(Challenge challenge, Peer peer) {
        helloSentAt = worker.loop().now();
        worker.credentials.answer(challenge, peer, true, incarnation);
    }

    @Override
    public void onMessage(Message message) {
        if (message instanceof Renewed renewed) {
            worker.node.ticker().observe(renewed.tick());
            extendLease(renewed.sentAt());
        } else if (message instanceof Admitted admitted) {
            onAdmitted(admitted);
        } else if (message instanceof Members members) {
            onMembers(members);
        } else if (message instanceof Revoked) {
            onRevoked();
        } else if (message instanceof Recorded recorded) {
            worker.registrar.onRecorded(recorded);
            worker.primaries.onRecorded(recorded);
        } else if (message instanceof Ruling ruling) {
            worker.handovers.onRuling(ruling);
        } else if (message instanceof Restore restore) {
            worker.restorer.onGranted(restore);
        } else if (message instanceof Located located) {
            worker.upstream.onLocated(located);
        } else if (message instanceof Vouch) {
            worker.coordinator.send(message);
        } else if (message instanceof SessionMessage session) {
            worker.players.onMessage(session);
        } else {
            throw Peer.unexpected(message);
        }
    }

    private void onAdmitted(Admitted admitted) {
        if (incarnation != admitted.incarnation()) {
            incarnation = admitted.incarnation();
            lastSerial = 0;
            worker.loop().probe().admitted(incarnation);
        }
        awaitingMembers = true;
        worker.node.ticker().observe(admitted.tick());
        worker.registrar.resend();
        worker.handovers.resendClaims();
        worker.departure.resend();
        List<EntityId> placed = worker.node.game().staticIds();
        if (!placed.isEmpty()) {
            worker.coordinator.send(new Populate(placed));
        }
    }

    // The first lease counts only from here, so that game code always knows the other workers.
    private void onMembers(Members members) {
        placement = new Placement(worker.node.game().grid(), Upstream.current(members));
        if (started) {
            membersChanged();
        }
        if (awaitingMembers) {
            awaitingMembers = false;
            extendLease(helloSentAt);
        }
    }

    private void extendLease(long sentAt) {
        if (awaitingMembers) {
            return;
        }
        worker.lease.extendFrom(sentAt);
        if (!started && worker.lease.isValid()) {
            started = true;
            WorkerApi node = worker.node;
            node.game().workerStart().forEach(startUp -> node.guard("the start-up", () -> startUp.accept(node)));
            membersChanged();
            afterStartUp.forEach(task -> node.guard("work that waited for the start-up", task));
            afterStartUp.clear();
        }
    }

    private void membersChanged() {
        worker.upstream.follow(placement.members().stream()
                .filter(member -> !member.name().equals(worker.node.name()))
                .toList());
        worker.publisher.reviewAll();
        worker.primaries.all().forEach(worker.handovers::followPosition);
        worker.node.ticker().request();
    }

    private void onRevoked() {
        worker.lease.revoke();
        if (worker.departure.onRevoked()) {
            return;
        }
        LOG.warn("{} lost its lease. It drops its entities and joins again", worker.node.name());
        incarnation = 0;
        worker.handovers.clear();
        worker.restorer.clear();
        worker.saver.clear();
        worker.registrar.clear();
        worker.publisher.closeAll();
        worker.primaries.all().forEach(worker.primaries::forfeit);
    }
}
