package dev.replicheck.runtime.internal.coordinator;

import static java.util.Objects.requireNonNull;

import dev.replicheck.runtime.entity.EntityId;
import dev.replicheck.runtime.internal.link.Credentials;
import dev.replicheck.runtime.internal.link.Peer;
import dev.replicheck.runtime.internal.link.PeerListener;
import dev.replicheck.runtime.internal.mirror.Upstream;
import dev.replicheck.runtime.internal.node.NodeLoop;
import dev.replicheck.runtime.internal.probe.Moments;
import dev.replicheck.runtime.internal.record.DirectoryRows;
import dev.replicheck.runtime.internal.wire.DirectoryMessage;
import dev.replicheck.runtime.internal.wire.DirectoryMessage.Admitted;
import dev.replicheck.runtime.internal.wire.DirectoryMessage.Claim;
import dev.replicheck.runtime.internal.wire.DirectoryMessage.Draining;
import dev.replicheck.runtime.internal.wire.DirectoryMessage.Locate;
import dev.replicheck.runtime.internal.wire.DirectoryMessage.Located;
import dev.replicheck.runtime.internal.wire.DirectoryMessage.Member;
import dev.replicheck.runtime.internal.wire.DirectoryMessage.Populate;
import dev.replicheck.runtime.internal.wire.DirectoryMessage.Register;
import dev.replicheck.runtime.internal.wire.DirectoryMessage.Renew;
import dev.replicheck.runtime.internal.wire.DirectoryMessage.Renewed;
import dev.replicheck.runtime.internal.wire.DirectoryMessage.Revoked;
import dev.replicheck.runtime.internal.wire.DirectoryMessage.Unregister;
import dev.replicheck.runtime.internal.wire.DirectoryMessage.Vouch;
import dev.replicheck.runtime.internal.wire.LinkMessage.Goodbye;
import dev.replicheck.runtime.internal.wire.LinkMessage.ServerHello;
import dev.replicheck.runtime.internal.wire.Message;
import dev.replicheck.runtime.internal.wire.SessionMessage.OpenSession;
import dev.replicheck.runtime.internal.wire.SessionMessage.SessionReport;
import dev.replicheck.runtime.store.StoredDirectory;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The coordinator from one reading of the directory on: who is connected, and which table each message is for. */
final class Term {
    private static final Logger LOG = LoggerFactory.getLogger(Term.class);

    private final NodeLoop loop;
    private final Journal journal;
    private final Leases leases;
    private final Directory directory;
    private final SessionTable sessions;
    private final Map<Integer, Party> workers = new TreeMap<>();
    private final Map<String, Party> gateways = new TreeMap<>();
    private long highestTick;

    Term(NodeLoop loop, StoredDirectory stored, Runnable onFenced) {
        this.loop = loop;
        journal = new Journal(loop, stored.term(), onFenced);
        leases = new Leases(journal);
        directory = new Directory(this, journal, loop.probe());
        sessions = new SessionTable(this, journal);
        stored.rows().forEach((key, bytes) -> load(DirectoryRows.decode(key, bytes)));
    }

    void admit(Peer peer, ServerHello hello) {
        int incarnation = hello.worker() ? leases.admit(hello) : 0;
        if (hello.worker() && incarnation == 0) {
            peer.setListener(message -> {});
            journal.whenStored(() -> peer.send(new Revoked()));
            return;
        }
        Party known = hello.worker() ? workers.get(incarnation) : gateways.get(hello.name());
        if (known != null && !Credentials.supersedes(hello, known.hello)) {
            peer.refuse("A later connection of " + hello.name() + " is open", false);
            return;
        }
        if (known != null) {
            known.peer.close();
        }
        Party party = new Party(peer, hello, incarnation, journal);
        peer.setListener(new Connection(party));
        if (hello.worker()) {
            leases.renew(incarnation);
            tellAll(leases.members());
            workers.put(incarnation, party);
        } else {
            gateways.put(hello.name(), party);
        }
        journal.whenStored(() -> party.welcomed = true);
        party.tell(new Admitted(incarnation, highestTick));
        party.tell(leases.members());
        party.tell(sessions.all());
        if (hello.worker()) {
            directory.remind(party);
            findHomes();
        }
    }

    void beat() {
        // A worker that waits for its welcome, behind a store that is down, cannot renew.
        workers.values().stream().filter(party -> !party.welcomed).forEach(party -> leases.renew(party.incarnation));
        leases.beat().forEach(incarnation -> revoke(incarnation, false));
        sessions.beat();
    }

    @Nullable
    Party worker(int incarnation) {
        return workers.get(incarnation);
    }

    /** Returns the workers that are connected and accept entities. */
    List<Party> availableWorkers() {
        return Upstream.current(leases.members()).stream()
                .filter(member -> !member.draining() && workers.containsKey(member.incarnation()))
                .map(member -> requireNonNull(workers.get(member.incarnation())))
                .toList();
    }

    void tellAll(Message message) {
        workers.values().forEach(party -> party.tell(message));
        gateways.values().forEach(party -> party.tell(message));
    }

    @Nullable
    String pendingWork() {
        if (!journal.isIdle()) {
            return "the store to take its decisions";
        }
        for (Member member : leases.members().members()) {
            if (!workers.containsKey(member.incarnation())) {
                return member.name() + " to come back, or its lease to run out";
            }
        }
        return null;
    }

    void count(Map<String, Integer> sizes) {
        sizes.put("directory rows", directory.size());
        sizes.put("sessions", sessions.size());
    }

    private void load(DirectoryRows.Row row) {
        if (row instanceof DirectoryRows.EntityRow entity) {
            directory.load(entity);
        } else if (row instanceof DirectoryRows.LeaseRow lease) {
            leases.load(lease);
        } else if (row instanceof DirectoryRows.SessionRow session) {
            sessions.load(session);
        } else if (row instanceof DirectoryRows.CounterRow counter
                && counter.name().equals(Leases.COUNTER)) {
            leases.load(counter);
        } else if (row instanceof DirectoryRows.CounterRow counter
                && counter.name().equals(SessionTable.COUNTER)) {
            sessions.load(counter);
        }
    }

    private void revoke(int incarnation, boolean voluntary) {
        String name = leases.revoke(incarnation);
        if (!voluntary) {
            LOG.warn("The lease of {} is revoked, since it was not renewed", name);
        }
        journal.whenStored(() -> loop.probe().revoked(name, incarnation, voluntary));
        loop.probe().moment(Moments.LEASE_REVOKED, name);
        Party party = workers.remove(incarnation);
        if (party != null) {
            party.peer.setListener(message -> {});
            party.tell(new Revoked());
        }
        directory.vacate(incarnation);
        tellAll(leases.members());
        findHomes();
    }

    private void findHomes() {
        directory.assign(availableWorkers());
        sessions.rehome(leases);
    }

    private void locate(EntityId id, String asker, boolean vouched) {
        Integer holder = directory.locate(id);
        int creator = (int) (id.value() / EntityId.FIRST_DYNAMIC);
        if (holder == null && !vouched && leases.isHeld(creator)) {
            Party witness = workers.get(creator);
            if (witness != null) {
                witness.tell(new Vouch(id, asker));
            }
            return;
        }
        Located answer = new Located(id, holder == null ? DirectoryMessage.GONE : holder);
        Stream.concat(workers.values().stream(), gateways.values().stream())
                .filter(party -> party.hello.name().equals(asker))
                .forEach(party -> party.tell(answer));
    }

    private final class Connection implements PeerListener {
        private final Party party;

        Connection(Party party) {
            this.party = party;
        }

        @Override
        public void onMessage(Message message) {
            if (message instanceof Locate locate) {
                locate(locate.id(), party.hello.name(), false);
            } else if (party.hello.worker()) {
                fromWorker(message);
            } else if (message instanceof OpenSession request) {
                sessions.open(party, request);
            } else if (message instanceof SessionReport report) {
                sessions.report(party, report);
            } else {
                throw Peer.unexpected(message);
            }
        }

        @Override
        public void onClosed() {
            workers.remove(party.incarnation, party);
            gateways.remove(party.hello.name(), party);
            sessions.lostTouchWith(party);
        }

        private void fromWorker(Message message) {
            if (message instanceof Renew renew) {
                // Not stored, and not held back: a restarted coordinator assumes that every lease was just renewed.
                leases.renew(party.incarnation);
                highestTick = Math.max(highestTick, renew.tick());
                party.peer.send(new Renewed(renew.sentAt(), highestTick));
            } else if (message instanceof Register request) {
                directory.register(party, request);
            } else if (message instanceof Unregister request) {
                directory.unregister(party, request);
            } else if (message instanceof Claim claim) {
                directory.claim(party, claim);
            } else if (message instanceof Populate populate) {
                directory.populate(party, populate.ids());
            } else if (message instanceof Vouch vouch) {
                locate(vouch.id(), vouch.asker(), true);
            } else if (message instanceof Draining) {
                if (leases.markDraining(party.incarnation)) {
                    tellAll(leases.members());
                }
            } else if (message instanceof Goodbye) {
                revoke(party.incarnation, true);
            } else {
                throw Peer.unexpected(message);
            }
        }
    }
}
