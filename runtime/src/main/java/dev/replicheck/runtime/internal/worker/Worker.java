package dev.replicheck.runtime.internal.worker;

import dev.replicheck.runtime.Game;
import dev.replicheck.runtime.PendingSave;
import dev.replicheck.runtime.PlayerEvent;
import dev.replicheck.runtime.Spawn;
import dev.replicheck.runtime.Subscription;
import dev.replicheck.runtime.WorkerNode;
import dev.replicheck.runtime.entity.Component;
import dev.replicheck.runtime.entity.Entity;
import dev.replicheck.runtime.entity.EntityId;
import dev.replicheck.runtime.entity.EntityRef;
import dev.replicheck.runtime.internal.authority.Placement;
import dev.replicheck.runtime.internal.authority.Primaries;
import dev.replicheck.runtime.internal.authority.Primary;
import dev.replicheck.runtime.internal.authority.Registrar;
import dev.replicheck.runtime.internal.call.CallRouter;
import dev.replicheck.runtime.internal.call.DurableCalls;
import dev.replicheck.runtime.internal.copies.Copies;
import dev.replicheck.runtime.internal.copies.CopyHolder;
import dev.replicheck.runtime.internal.copies.GameNode;
import dev.replicheck.runtime.internal.game.GameDefinition;
import dev.replicheck.runtime.internal.game.SpawnRecipe;
import dev.replicheck.runtime.internal.handover.HandoverPlanner;
import dev.replicheck.runtime.internal.handover.Handovers;
import dev.replicheck.runtime.internal.lease.Lease;
import dev.replicheck.runtime.internal.link.CoordinatorLink;
import dev.replicheck.runtime.internal.link.Credentials;
import dev.replicheck.runtime.internal.link.Peer;
import dev.replicheck.runtime.internal.link.RunningNode;
import dev.replicheck.runtime.internal.node.NodeEnvironment;
import dev.replicheck.runtime.internal.node.NodeLoop;
import dev.replicheck.runtime.internal.node.Ticker;
import dev.replicheck.runtime.internal.publish.Publisher;
import dev.replicheck.runtime.internal.record.CallsSection;
import dev.replicheck.runtime.internal.record.EntityRecord;
import dev.replicheck.runtime.internal.save.Restorer;
import dev.replicheck.runtime.internal.save.Saver;
import dev.replicheck.runtime.internal.schema.Catalogue;
import dev.replicheck.runtime.internal.state.DurableHost;
import dev.replicheck.runtime.internal.state.Replica;
import dev.replicheck.runtime.internal.subscribe.Upstream;
import dev.replicheck.runtime.internal.wire.Address;
import dev.replicheck.runtime.internal.wire.AssignmentMessage;
import dev.replicheck.runtime.internal.wire.CallMessage.Call;
import dev.replicheck.runtime.internal.wire.CallMessage.Notice;
import dev.replicheck.runtime.internal.wire.CallMessage.Result;
import dev.replicheck.runtime.internal.wire.DirectoryMessage;
import dev.replicheck.runtime.internal.wire.DirectoryMessage.Admitted;
import dev.replicheck.runtime.internal.wire.DirectoryMessage.Located;
import dev.replicheck.runtime.internal.wire.DirectoryMessage.Member;
import dev.replicheck.runtime.internal.wire.DirectoryMessage.Members;
import dev.replicheck.runtime.internal.wire.DirectoryMessage.NameTaken;
import dev.replicheck.runtime.internal.wire.DirectoryMessage.Populate;
import dev.replicheck.runtime.internal.wire.DirectoryMessage.Recorded;
import dev.replicheck.runtime.internal.wire.DirectoryMessage.Renewed;
import dev.replicheck.runtime.internal.wire.DirectoryMessage.Restore;
import dev.replicheck.runtime.internal.wire.DirectoryMessage.Revoked;
import dev.replicheck.runtime.internal.wire.DirectoryMessage.Ruling;
import dev.replicheck.runtime.internal.wire.DirectoryMessage.Vouch;
import dev.replicheck.runtime.internal.wire.DurableMessage;
import dev.replicheck.runtime.internal.wire.LoadMessage;
import dev.replicheck.runtime.internal.wire.Message;
import dev.replicheck.runtime.internal.wire.SessionMessage;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Wires a worker's protocols together, routes messages to them, and orders its tick. Each is handed the lower ones that it
 * uses, and reaches the higher ones only through a listener of its own, which is written here.
 */
public final class Worker extends RunningNode implements CopyHolder {
    private static final Logger LOG = LoggerFactory.getLogger(Worker.class);

    private final Api node;
    private final Ticker ticker;
    private final Copies copies;
    private final Lease lease;
    private final Credentials credentials;
    private final CoordinatorLink coordinator;
    private final Upstream upstream;
    private final Placement placement;
    private final Registrar registrar;
    private final Primaries primaries;
    private final Publisher publisher;
    private final CallRouter calls;
    private final DurableCalls durableCalls;
    private final Saver saver;
    private final Restorer restorer;
    private final Handovers handovers;
    private final HandoverPlanner planner;
    private final PlayerListeners playerListeners;
    private final Players players;
    private final Owners owners;
    private final Kicks kicks;
    private final Spawner spawner;
    private final StartUpSpawns startUpSpawns;
    private final Unloads unloads;
    private final AbandonedEntities abandoned;
    private final Loads loads;
    private final Assignments assignments;
    private final Departure departure;
    private final Arrivals arrivals;
    private List<Member> members = List.of();

    public Worker(Game game, NodeEnvironment environment, Address coordinatorAddress, String secret) {
        super(environment);
        NodeLoop loop = loop();
        GameDefinition definition = GameDefinition.of(game);
        node = new Api(loop, definition);
        ticker = node.ticker();
        copies = node.replicas();
        lease = new Lease(loop, this::startUp, this::resume);
        credentials = new Credentials(loop, definition.schema(), secret, lease::incarnation);
        coordinator = new CoordinatorLink(connections(), coordinatorAddress, credentials, this::fromCoordinator);
        Consumer<Message> toCoordinator = coordinator::send;
        Catalogue catalogue = node.factory().catalogue();
        upstream = new Upstream(connections(), credentials, toCoordinator);
        placement = new Placement(definition.grid());
        registrar = new Registrar(toCoordinator);
        startUpSpawns = new StartUpSpawns(loop, lease, copies);
        Wiring wiring = new Wiring();
        primaries = new Primaries(loop, ticker, lease, registrar, wiring);
        publisher = new Publisher(loop, ticker, primaries, placement, catalogue, wiring);
        calls = new CallRouter(loop, ticker, primaries, wiring);
        durableCalls = new DurableCalls(loop, ticker, primaries, wiring);
        saver = new Saver(loop, ticker, lease, wiring::withSections);
        handovers = new Handovers(
                loop, ticker, lease, copies, primaries, publisher, saver, upstream, toCoordinator, wiring);
        planner = new HandoverPlanner(loop, ticker, placement, publisher, handovers);
        playerListeners = new PlayerListeners(loop, lease);
        players = new Players(lease, playerListeners, wiring);
        owners = new Owners(loop, ticker, players);
        kicks = new Kicks(loop, players, toCoordinator);
        spawner =
                new Spawner(loop, lease, node, primaries, registrar, publisher, saver, planner, upstream.tombstones());
        unloads = new Unloads(loop, ticker, primaries, publisher, saver, spawner, durableCalls);
        abandoned = new AbandonedEntities(loop, players, unloads);
        loads = new Loads(loop, lease, node, primaries, saver, abandoned, toCoordinator, planner);
        assignments = new Assignments(loop, lease, node, upstream, toCoordinator, players);
        arrivals = new Arrivals(
                lease,
                node,
                upstream,
                primaries,
                handovers,
                calls,
                durableCalls,
                loads,
                playerListeners,
                startUpSpawns,
                assignments);
        upstream.deliverTo(arrivals, declared -> catalogue.learn(declared.listings()));
        restorer = new Restorer(loop, lease, registrar, node, arrivals);
        departure =
                new Departure(loop, lease, primaries, planner, handovers, saver, node.outbox(), toCoordinator, wiring);
    }

    public WorkerNode node() {
        return node;
    }

    @Override
    public boolean isReady() {
        return lease.isValid();
    }

    @Override
    public @Nullable String finalRefusal() {
        return coordinator.finalRefusal();
    }

    public Role roleOf(EntityId id) {
        Primary primary = primaries.get(id);
        if (primary == null) {
            return copies.get(id) == null ? Role.NONE : Role.GHOST;
        }
        if (!primary.isLive()) {
            return Role.FROZEN;
        }
        return lease.isValid() ? Role.AUTHORITY : Role.LAPSED;
    }

    /** Hands every entity to the other workers, then leaves the cluster and halts. */
    public void drain() {
        run(departure::drain);
    }

    /** Saves every entity, then leaves the cluster and halts. Entities that are not persistent despawn. */
    public void stop() {
        run(departure::stop);
    }

    @Override
    public Copies copies() {
        return copies;
    }

    @Override
    public @Nullable String pendingWork() {
        return firstOf(
                coordinator.pendingWork(),
                departure.pendingWork(),
                isReady() ? null : "a lease",
                handovers.pendingWork(),
                planner.pendingWork(),
                restorer.pendingWork(),
                publisher.pendingWork(),
                calls.pendingWork(),
                node.outbox().pendingWork(),
                durableCalls.pendingWork(),
                registrar.pendingWork(),
                kicks.pendingWork(),
                upstream.pendingWork(),
                owners.pendingWork(),
                unloads.pendingWork(),
                loads.pendingWork(),
                abandoned.pendingWork(),
                assignments.pendingWork(),
                saver.pendingWork());
    }

    @Override
    protected void begin() {
        connections()
                .listen(peer -> credentials.challenge(peer, hello -> {
                    if (lease.incarnation() == 0) {
                        peer.refuse(node.name() + " has no lease yet", false);
                    } else {
                        publisher.accept(peer, hello);
                    }
                }));
        connections().openDatagrams();
        coordinator.start();
    }

    @Override
    protected void beat() {
        coordinator.send(lease.renewal(ticker.current() - 1));
        upstream.beat();
    }

    @Override
    protected void count(Map<String, Integer> sizes) {
        node.count(sizes);
        upstream.count(sizes);
        sizes.put("primaries", primaries.all().size());
        sizes.put("subscribers", publisher.subscriberCount());
        sizes.put("held calls", calls.heldCount());
        sizes.put("durable contacts", durableCalls.contactCount());
        sizes.put("loads", loads.size());
        sizes.put("sessions", players.names().size());
    }

    // Game code runs first and nothing after it writes, so every snapshot and save is of a published state.
    private void runTick(long tick) {
        if (lease.isValid()) {
            owners.reviewDue();
            if (!departure.isWindingDown()) {
                primaries.runTickHooks();
                node.tickComponents(tick);
            }
            durableCalls.runTick();
            unloads.startDue();
            planner.startDue();
        }
        publisher.publishChanged();
        calls.sendResults();
        publisher.sendDespawns();
        publisher.sendSnapshots();
        saver.saveDue();
        restorer.startDue();
    }

    private void fromCoordinator(Message message) {
        if (message instanceof Renewed renewed) {
            ticker.observe(renewed.tick());
            lease.onRenewed(renewed.sentAt());
            players.onRenewed(renewed.sentAt());
            owners.reviewUnconfirmed();
            abandoned.reviewWaiting();
        } else if (message instanceof Admitted admitted) {
            onAdmitted(admitted);
        } else if (message instanceof Members all) {
            members = all.members();
            placement.update(members);
            if (lease.hasEverBeenValid()) {
                followMembers();
            }
            lease.onMembers();
            defendName();
        } else if (message instanceof NameTaken) {
            departure.stop();
        } else if (message instanceof Revoked) {
            onRevoked();
        } else if (message instanceof Recorded recorded) {
            primaries.onRecorded(recorded);
        } else if (message instanceof Ruling ruling) {
            handovers.onRuling(ruling);
        } else if (message instanceof Restore restore) {
            restorer.onGranted(restore);
        } else if (message instanceof Located located) {
            upstream.onLocated(located);
            if (located.worker() == DirectoryMessage.GONE && copies.get(located.id()) == null) {
                node.outbox().onGone(located.id());
            }
        } else if (message instanceof Vouch) {
            coordinator.send(message);
        } else if (message instanceof LoadMessage load) {
            loads.onMessage(load);
        } else if (message instanceof AssignmentMessage assignment) {
            assignments.onMessage(assignment);
        } else if (message instanceof SessionMessage session) {
            players.onMessage(session);
            kicks.onSessionsChanged();
        } else {
            throw Peer.unexpected(message);
        }
    }

    private void onAdmitted(Admitted admitted) {
        lease.onAdmitted(admitted.incarnation(), coordinator.helloSentAt());
        ticker.observe(admitted.tick());
        registrar.resend();
        assignments.resend();
        handovers.resendClaims();
        kicks.resend();
        departure.resend();
        List<EntityId> placed = node.game().staticIds();
        if (!placed.isEmpty()) {
            coordinator.send(new Populate(placed));
        }
    }

    private void startUp() {
        node.game().workerStart().forEach(startUp -> node.guard("the start-up", () -> startUp.accept(node)));
        startUpSpawns.onStarted();
        followMembers();
    }

    private void resume() {
        calls.releaseAll();
        ticker.request();
    }

    private void followMembers() {
        upstream.follow(members);
        publisher.reviewAll();
        primaries.all().forEach(planner::followPosition);
        ticker.request();
    }

    /** A later worker of this name passes for its restart, so nobody would reach this one's entities. */
    private void defendName() {
        for (Member member : members) {
            if (member.name().equals(node.name())
                    && member.incarnation() > lease.incarnation()
                    && departure.isStaying()) {
                coordinator.send(new NameTaken(member.incarnation()));
            }
        }
    }

    private void onRevoked() {
        lease.onRevoked();
        if (departure.onRevoked()) {
            copies.all().forEach(Replica::destroy);
            loop().event(this::halt);
            return;
        }
        LOG.warn("{} lost its lease. It drops its entities and joins again", node.name());
        handovers.clear();
        restorer.clear();
        assignments.clear();
        saver.clear();
        registrar.clear();
        publisher.closeAll();
        primaries.all().forEach(primaries::forfeit);
    }

    /** Passes what one protocol says or asks on to the others. */
    private final class Wiring
            implements Primaries.Listener,
                    Publisher.Listener,
                    CallRouter.Routes,
                    DurableCalls.Routes,
                    Handovers.Listener,
                    Players.Listener,
                    Departure.Backlog {
        EntityRecord withSections(Primary primary, EntityRecord record) {
            return playerListeners
                    .noteIn(record, primary.replica())
                    .withSection(CallsSection.NAME, primary.packDurableCalls());
        }

        @Override
        public void onEntered(Primary primary) {
            upstream.forget(primary.id());
            publisher.onEntered(primary);
            saver.onEntered(primary);
            startUpSpawns.onEntered(primary);
            durableCalls.resume(primary);
            owners.onEntered(primary);
            abandoned.note(primary);
        }

        @Override
        public void onChanged(Primary primary, boolean persisted) {
            publisher.onChanged(primary);
            owners.onChanged(primary);
            if (persisted) {
                saver.onChanged(primary);
                startUpSpawns.onChanged(primary);
            }
        }

        @Override
        public void publishNow(Primary primary) {
            publisher.publishNow(primary);
        }

        @Override
        public void onNotice(Notice notice) {
            publisher.sendUnreliably(notice.id(), notice, notice.toGhosts());
        }

        @Override
        public PendingSave whenSaved(Primary primary) {
            return saver.whenSaved(primary);
        }

        @Override
        public void onLeft(Primary primary, boolean dropped) {
            if (dropped) {
                publisher.forget(primary.id());
            }
            publisher.onLeft(primary);
            planner.onLeft(primary);
            saver.onLeft(primary);
            durableCalls.onLeft(primary);
            owners.onLeft(primary);
            unloads.onLeft(primary);
            startUpSpawns.onLeft(primary);
            abandoned.onLeft(primary);
            assignments.onLeft(primary);
        }

        @Override
        public void onPublished(Primary primary, boolean moved) {
            abandoned.onPublished(primary);
            assignments.onPublished(primary);
            if (moved) {
                planner.followPosition(primary);
            }
        }

        @Override
        public void onCall(Call call) {
            calls.dispatch(call);
        }

        @Override
        public void onDurableMessage(DurableMessage message) {
            durableCalls.onMessage(message);
        }

        @Override
        public @Nullable Replica copyOf(EntityId id) {
            return copies.get(id);
        }

        @Override
        public Subscription keepInView(EntityId id) {
            return node.keepInView(id);
        }

        @Override
        public Subscription borrow(EntityId id, Consumer<@Nullable Replica> action) {
            return loads.borrow(id, action);
        }

        @Override
        public boolean isFenced(Call call) {
            return players.isFenced(call) || departure.turnsAway(call.caller(), node.caller());
        }

        @Override
        public boolean isArriving(EntityId id) {
            return handovers.isUnderWay(id);
        }

        @Override
        public @Nullable Peer toAuthority(EntityId id) {
            return upstream.routeTo(id);
        }

        @Override
        public @Nullable Peer toOrigin(String name, Message outcome) {
            return outcome instanceof Result result
                    ? publisher.peerAfterChanges(name, result.id())
                    : publisher.peerOf(name);
        }

        @Override
        public void onOwnResult(Result result) {
            node.outbox().onResult(result);
        }

        @Override
        public void onHomeOf(String player) {
            loads.findOrSpawnAvatarsOf(player);
        }

        @Override
        public void onPresenceChanged(String player) {
            owners.reviewOwnedBy(player);
        }

        @Override
        public void onSessionEnded(String player) {
            assignments.forget(player);
            loads.cancelAvatarsOf(player);
            abandoned.onSessionEnded(player);
        }

        @Override
        public void onSessionChanged(String player) {
            abandoned.reviewOwnedBy(player);
        }

        @Override
        public void onSessionsChanged() {
            primaries.all().forEach(abandoned::review);
        }

        @Override
        public long newsHeard() {
            return playerListeners.newsHeard();
        }

        @Override
        public void onWon(Primary primary) {
            playerListeners.catchUp(primary, primary.heard().news());
            owners.review(primary);
            calls.release(primary.id());
            node.outbox().resend(primary.id());
            abandoned.review(primary);
            loads.onArrived(primary.id());
        }

        @Override
        public void beforeTransfer(Peer target) {
            node.outbox().copyTo(target);
        }

        @Override
        public void onLost(EntityId id) {
            calls.release(id);
        }

        @Override
        public boolean expectsMore() {
            return !restorer.isIdle();
        }

        @Override
        public boolean hasActionBegunBy(long nanos) {
            return saver.hasPromiseMadeBy(nanos)
                    || node.hasActionBegunBy(nanos)
                    || loads.hasOneBegunBy(nanos)
                    || unloads.hasOneBegunBy(nanos);
        }

        @Override
        public boolean owesMore() {
            return firstOf(publisher.unpublished(), calls.pendingWork(), registrar.pendingWork()) != null;
        }
    }

    /** The worker as game code and replicas see it. */
    private final class Api extends GameNode implements WorkerNode {
        Api(NodeLoop loop, GameDefinition game) {
            super(loop, game, false);
        }

        @Override
        public <T extends Component> T spawn(Spawn<T> spawn) {
            return spawner.spawn(SpawnRecipe.of(spawn));
        }

        @Override
        public <T extends Component> Subscription findOrSpawn(Spawn<T> spawn, Consumer<? super T> action) {
            return loads.findOrSpawn(SpawnRecipe.of(spawn), action);
        }

        @Override
        public <T extends Component> Subscription load(EntityRef<T> ref, Class<T> type, Consumer<Optional<T>> action) {
            return loads.load(
                    ref.id(),
                    copy -> action.accept(
                            Optional.ofNullable(copy).map(it -> it.entity().get(type))));
        }

        @Override
        public boolean unload(Entity entity) {
            return unloads.unload(entity);
        }

        @Override
        public Entity newEntity(String name) {
            return spawner.newEntity(name);
        }

        @Override
        public <T extends Component> T create(Class<T> type) {
            return blueprints().create(type);
        }

        @Override
        public void spawn(Entity entity) {
            spawner.spawn(entity);
        }

        @Override
        public boolean despawn(Entity entity) {
            return spawner.despawn(entity);
        }

        @Override
        public boolean handOver(Entity entity, String target) {
            return spawner.handOver(entity, target);
        }

        @Override
        public List<String> workers() {
            return placement.active();
        }

        @Override
        public List<String> players() {
            return players.names();
        }

        @Override
        public boolean kick(String player, String reason) {
            return kicks.kick(player, reason);
        }

        @Override
        public Subscription onPlayer(Consumer<PlayerEvent> listener) {
            return playerListeners.subscribe(listener);
        }

        @Override
        public @Nullable Replica enterHookOf(@Nullable Replica replica) {
            return playerListeners.enterHookOf(replica);
        }

        @Override
        protected void onLookUp() {
            startUpSpawns.onLookUp();
        }

        @Override
        protected boolean runsTimers() {
            return !departure.isWindingDown();
        }

        @Override
        public void whenRunning(Runnable code) {
            lease.whenValid(code);
        }

        @Override
        public void bind(Entity entity) {
            assignments.onSpawned(spawner.bind(entity));
        }

        @Override
        public void activationFailed(Replica replica) {
            Primary primary = primaries.get(replica.id());
            // Otherwise this would be a despawn, and one broken build would delete every record that it tried to
            // restore.
            if (primary != null && primary.replica() == replica && restorer.isRestoring(replica.id())) {
                primaries.drop(primary);
                replica.destroy();
            }
        }

        @Override
        public void removing(Replica replica) {
            spawner.onRemoving(replica);
            assignments.onRemoved(replica.id());
            super.removing(replica);
        }

        @Override
        protected void onTick(long tick) {
            runTick(tick);
        }

        @Override
        public boolean send(Call call) {
            return calls.dispatch(call);
        }

        @Override
        public DurableHost durableCalls() {
            return durableCalls;
        }

        @Override
        public boolean hasDurableCalls(Replica replica) {
            Primary primary = primaries.get(replica.id());
            return primary != null && durableCalls.isBusy(primary);
        }

        @Override
        public void lookFor(EntityId id) {
            if (copies.get(id) == null) {
                upstream.askAfter(id);
            }
        }

        @Override
        public void needChanged(EntityId id) {
            if (placement.hasContainers()) {
                arrivals.pin(id, needs(id));
            }
        }
    }
}
