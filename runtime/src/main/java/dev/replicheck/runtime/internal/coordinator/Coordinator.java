package dev.replicheck.runtime.internal.coordinator;

import dev.replicheck.runtime.Game;
import dev.replicheck.runtime.internal.coordinator.ConnectedNodes.ConnectedNode;
import dev.replicheck.runtime.internal.game.GameDefinition;
import dev.replicheck.runtime.internal.link.Credentials;
import dev.replicheck.runtime.internal.link.Peer;
import dev.replicheck.runtime.internal.link.PeerListener;
import dev.replicheck.runtime.internal.link.RunningNode;
import dev.replicheck.runtime.internal.node.NodeEnvironment;
import dev.replicheck.runtime.internal.node.StoreRequest;
import dev.replicheck.runtime.internal.record.DirectoryRows;
import dev.replicheck.runtime.internal.record.DirectoryRows.AssignmentRow;
import dev.replicheck.runtime.internal.record.DirectoryRows.CounterRow;
import dev.replicheck.runtime.internal.record.DirectoryRows.EntityRow;
import dev.replicheck.runtime.internal.record.DirectoryRows.KickRow;
import dev.replicheck.runtime.internal.record.DirectoryRows.LeaseRow;
import dev.replicheck.runtime.internal.record.DirectoryRows.SessionRow;
import dev.replicheck.runtime.internal.wire.AssignmentMessage;
import dev.replicheck.runtime.internal.wire.DirectoryMessage.Claim;
import dev.replicheck.runtime.internal.wire.DirectoryMessage.Draining;
import dev.replicheck.runtime.internal.wire.DirectoryMessage.Locate;
import dev.replicheck.runtime.internal.wire.DirectoryMessage.NameTaken;
import dev.replicheck.runtime.internal.wire.DirectoryMessage.Populate;
import dev.replicheck.runtime.internal.wire.DirectoryMessage.Register;
import dev.replicheck.runtime.internal.wire.DirectoryMessage.Renew;
import dev.replicheck.runtime.internal.wire.DirectoryMessage.Shelve;
import dev.replicheck.runtime.internal.wire.DirectoryMessage.Unregister;
import dev.replicheck.runtime.internal.wire.DirectoryMessage.Vouch;
import dev.replicheck.runtime.internal.wire.KickMessage.AskAfterKick;
import dev.replicheck.runtime.internal.wire.KickMessage.Kick;
import dev.replicheck.runtime.internal.wire.LinkMessage.Goodbye;
import dev.replicheck.runtime.internal.wire.LinkMessage.ServerHello;
import dev.replicheck.runtime.internal.wire.LoadMessage;
import dev.replicheck.runtime.internal.wire.Message;
import dev.replicheck.runtime.internal.wire.SessionMessage.OpenSession;
import dev.replicheck.runtime.internal.wire.SessionMessage.SessionReport;
import dev.replicheck.runtime.internal.wire.SessionMessage.Sessions;
import dev.replicheck.runtime.store.Store;
import dev.replicheck.runtime.store.StoredDirectory;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Reads the directory and then serves it. If the store says that a later reading has fenced this one, it reads again. */
public final class Coordinator extends RunningNode {
    private static final Logger LOG = LoggerFactory.getLogger(Coordinator.class);

    private final Credentials credentials;
    private final long tickNanos;
    private final StoreCheck storeCheck;
    // Null while the directory is being read.
    private @Nullable Tables tables;

    public Coordinator(Game game, NodeEnvironment environment, String secret) {
        super(environment);
        credentials = new Credentials(loop(), GameDefinition.of(game).schema(), secret, null);
        tickNanos = GameDefinition.of(game).tickNanos();
        storeCheck = new StoreCheck(loop());
    }

    @Override
    public boolean isReady() {
        return pendingWork() == null;
    }

    @Override
    public @Nullable String pendingWork() {
        if (tables == null) {
            return "the store to open the directory";
        }
        if (storeCheck.doubt() != null && tables.leases.pendingWork() != null) {
            return "a worker with the same store (" + storeCheck.doubt() + ")";
        }
        return tables.journal.isIdle()
                ? firstOf(tables.leases.pendingWork(), tables.loader.pendingWork())
                : "the store to take its decisions";
    }

    @Override
    protected void begin() {
        connections().listen(peer -> credentials.challenge(peer, hello -> storeCheck.onHello(peer, hello)));
        readDirectory();
    }

    @Override
    protected void beat() {
        storeCheck.beat();
        if (tables != null) {
            tables.beat();
        }
    }

    @Override
    protected void count(Map<String, Integer> sizes) {
        if (tables != null) {
            sizes.put("directory rows", tables.directory.size());
            sizes.put("sessions", tables.sessions.size());
        }
    }

    private void readDirectory() {
        new StoreRequest<StoredDirectory>(
                        loop(),
                        "open the directory",
                        Store::openDirectory,
                        stored -> loop().guard("reading the directory", () -> {
                            tables = new Tables(stored);
                            storeCheck.onOpened(stored.term(), tables);
                        }))
                .lastAnswerOnly()
                .attempt();
    }

    private void onFenced() {
        LOG.warn("{} reads the directory again, since it has been opened by another request", loop().name());
        tables = null;
        storeCheck.clear();
        connections().closeAll();
        readDirectory();
    }

    /** Wires together what one reading of the directory gave, and routes each message to its table. */
    private final class Tables implements StoreCheck.Listener {
        final Journal journal;
        final ConnectedNodes nodes;
        final Leases leases;
        final Directory directory;
        final Loader loader;
        final AssignmentTable assignments;
        final SessionTable sessions;
        final KickTable kicks;

        Tables(StoredDirectory stored) {
            journal = new Journal(loop(), stored.term(), Coordinator.this::onFenced);
            nodes = new ConnectedNodes(journal);
            leases = new Leases(loop(), journal, nodes, new TickCount(loop(), journal, tickNanos));
            directory = new Directory(loop(), journal, nodes, leases);
            loader = new Loader(loop(), nodes, leases, directory);
            assignments = new AssignmentTable(journal, nodes, directory);
            sessions = new SessionTable(journal, nodes, leases, assignments);
            kicks = new KickTable(journal, nodes, sessions);
            stored.rows().forEach((key, bytes) -> load(DirectoryRows.decode(key, bytes)));
        }

        @Override
        public void admit(Peer peer, ServerHello hello) {
            ConnectedNode node = leases.admit(peer, hello);
            if (node == null) {
                return;
            }
            peer.letHeartbeatsOvertake();
            peer.setListener(new PeerListener() {
                @Override
                public void onMessage(Message message) {
                    if (hello.worker()) {
                        leases.heardFrom(node);
                        fromWorker(node, message);
                    } else {
                        node.hasSpoken = true;
                        fromGateway(node, message);
                    }
                }

                @Override
                public void onClosed() {
                    nodes.remove(node);
                    sessions.lostTouchWith(node);
                }
            });
            Sessions all = sessions.all();
            node.tell(all);
            if (hello.worker()) {
                directory.remind(node);
                assignments.remind(node, all.sessions());
                findHomes();
            }
        }

        @Override
        public void onWaiting(ServerHello worker) {
            leases.heardFrom(worker);
        }

        @Override
        public void onFenced() {
            journal.fence();
        }

        void beat() {
            List<Integer> expired = leases.beat();
            if (storeCheck.doubt() == null) {
                expired.forEach(incarnation -> revoke(incarnation, false));
                sessions.beat();
            }
        }

        private void load(DirectoryRows.Row row) {
            if (row instanceof EntityRow entity) {
                directory.load(entity);
            } else if (row instanceof LeaseRow lease) {
                leases.load(lease);
            } else if (row instanceof SessionRow session) {
                sessions.load(session);
            } else if (row instanceof KickRow kick) {
                kicks.load(kick);
            } else if (row instanceof AssignmentRow assignment) {
                assignments.load(assignment);
            } else if (row instanceof CounterRow counter) {
                leases.load(counter);
                sessions.load(counter);
            }
        }

        private void fromWorker(ConnectedNode worker, Message message) {
            if (message instanceof Renew renew) {
                leases.renew(worker, renew);
            } else if (message instanceof Register request) {
                directory.register(worker, request);
            } else if (message instanceof Unregister request) {
                directory.unregister(worker, request);
            } else if (message instanceof Shelve request) {
                directory.shelve(worker, request);
            } else if (message instanceof LoadMessage load) {
                loader.onMessage(load);
            } else if (message instanceof AssignmentMessage assignment) {
                assignments.onMessage(worker, assignment, sessions::sessionOf);
            } else if (message instanceof Claim claim) {
                directory.claim(worker, claim);
            } else if (message instanceof Populate populate) {
                directory.populate(worker, populate.ids());
            } else if (message instanceof Locate locate) {
                directory.locate(locate, worker.hello.name(), false);
            } else if (message instanceof Vouch vouch) {
                directory.locate(vouch.question(), vouch.asker(), true);
            } else if (message instanceof Kick kick) {
                kicks.kick(kick);
            } else if (message instanceof Draining) {
                leases.drain(worker);
            } else if (message instanceof NameTaken taken) {
                ConnectedNode twin = nodes.worker(taken.incarnation());
                if (twin != null) {
                    twin.tell(taken);
                }
            } else if (message instanceof Goodbye) {
                revoke(worker.incarnation, true);
            } else {
                throw Peer.unexpected(message);
            }
        }

        private void fromGateway(ConnectedNode gateway, Message message) {
            if (message instanceof Locate locate) {
                directory.locate(locate, gateway.hello.name(), false);
            } else if (message instanceof OpenSession request) {
                if (!kicks.turnsAway(gateway, request)) {
                    sessions.open(gateway, request);
                }
            } else if (message instanceof AskAfterKick question) {
                kicks.answer(gateway, question);
            } else if (message instanceof SessionReport report) {
                sessions.report(gateway, report);
            } else {
                throw Peer.unexpected(message);
            }
        }

        private void revoke(int incarnation, boolean voluntary) {
            leases.revoke(incarnation, voluntary);
            assignments.onRevoked(incarnation, voluntary, sessions.all().sessions());
            directory.vacate(incarnation);
            findHomes();
        }

        private void findHomes() {
            directory.assignWaiting();
            sessions.rehome();
        }
    }
}
