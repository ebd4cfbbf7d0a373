package dev.replicheck.testkit.internal.watch;

import static dev.replicheck.testkit.check.Invariant.DURABLE_RECORDS;
import static dev.replicheck.testkit.check.Invariant.NO_ESCAPED_EXCEPTIONS;
import static dev.replicheck.testkit.check.Invariant.NO_LEAKS;
import static dev.replicheck.testkit.check.Invariant.NO_LOST_WRITES;
import static dev.replicheck.testkit.check.Invariant.RPC_DELIVERY;
import static dev.replicheck.testkit.check.Invariant.SESSIONS;
import static java.util.Objects.requireNonNull;

import dev.replicheck.runtime.PlayerEvent;
import dev.replicheck.runtime.WorkerNode;
import dev.replicheck.runtime.entity.EntityId;
import dev.replicheck.runtime.internal.game.GameDefinition;
import dev.replicheck.runtime.internal.gateway.Gateway;
import dev.replicheck.runtime.internal.link.RunningNode;
import dev.replicheck.runtime.internal.probe.CopyProbe;
import dev.replicheck.runtime.internal.probe.CopyView;
import dev.replicheck.runtime.internal.probe.DeclaredField;
import dev.replicheck.runtime.internal.probe.Moments;
import dev.replicheck.runtime.internal.probe.Probe;
import dev.replicheck.runtime.internal.wire.Caller;
import dev.replicheck.runtime.internal.wire.EntityVersion;
import dev.replicheck.runtime.internal.wire.Wire;
import dev.replicheck.runtime.rpc.RpcCall;
import dev.replicheck.runtime.store.RecordVersion;
import dev.replicheck.testkit.check.Version;
import dev.replicheck.testkit.internal.call.CallOrder;
import dev.replicheck.testkit.internal.network.HostStream;
import dev.replicheck.testkit.internal.run.Failure;
import dev.replicheck.testkit.internal.run.Run;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The probe of one boot of one node. On a worker it also listens to players' comings and goings, for I14. */
final class NodeWatch implements Probe {
    private static final int MOST_LEAVERS = 1_000;
    private static final int RUNTIME_ROWS_EACH = 2;
    private static final int GAME_ROWS_EACH = 64;
    private static final String ROW_PER_COPY = "holdings";
    private static final List<String> FILLED_BY_GAME_CODE = List.of("timers", "listeners", "bus handlers");

    /** While the world moves, these grow with its rate of calls and its lag. Settling has seen the calls end. */
    private static final List<String> UNDER_WAY = List.of("open calls", "held calls", "durable contacts");

    final String name;

    /** Null unless this is a client. */
    final @Nullable String player;

    final boolean getsMaps;
    final Map<EntityId, CopyWatch> copies = new LinkedHashMap<>();

    /** A gateway's connections, by their keys. */
    final Map<Long, NeedToKnow> clients = new LinkedHashMap<>();

    // Only counted and copied, so its order never shows.
    final Set<RpcCall> openCalls = Collections.newSetFromMap(new IdentityHashMap<>(0));

    final CallOrder.Clock callClock = new CallOrder.Clock();

    /** The players that a worker has heard join and not leave, and whether it was told to look after each. */
    final Map<String, Boolean> players = new TreeMap<>();

    /** The last players that a worker has heard leave. It is promised to remember more than these. */
    final Set<String> leavers = new LinkedHashSet<>();

    final Frames sent = new Frames();

    private final ClusterWatch cluster;
    private final boolean mayBeRefused;

    /** What a gateway last sent to a client. */
    NeedToKnow.@Nullable SentState lastState;

    @Nullable
    WorkerNode worker;

    @Nullable
    Gateway gateway;

    @Nullable
    RunningNode process;

    @Nullable
    GameDefinition game;

    @Nullable
    Caller caller;

    /** The entities whose saves game code waits for, apart from those that it asked for during a stop. */
    final List<String> awaitedSaves = new ArrayList<>(0);

    /** A worker's latest save of each entity, until that succeeds. The next may wait for it. */
    final Map<EntityId, RecordVersion> unansweredSaves = new HashMap<>(0);

    /** Counts its saves by entity and epoch since the store last answered any, so that no single lost one counts. */
    final Map<List<Object>, Integer> piledSaves = new HashMap<>(0);

    /** A client's newest connection. */
    @Nullable
    HostStream stream;

    /** How often a gateway has reviewed its clients' views. */
    long reviews;

    int incarnation;
    long activity;
    boolean isRevoked;
    boolean hasBeenRevoked;
    boolean isLeaving;
    boolean isDraining;
    boolean hasFailed;

    /** Whether it has ever left out a publication for a slow peer. */
    boolean hasSkipped;

    NodeWatch(ClusterWatch cluster, String name, @Nullable String player, int protocol, boolean mayBeRefused) {
        this.cluster = cluster;
        this.name = name;
        this.player = player;
        this.getsMaps = protocol >= Wire.PROTOCOL;
        this.mayBeRefused = mayBeRefused;
    }

    boolean isWorker() {
        return worker != null;
    }

    boolean isIdle() {
        return process != null && process.pendingWork() == null;
    }

    void noteActivity() {
        activity++;
        cluster.checks.noteActivity();
    }

    @Nullable
    Version cachedVersion(EntityWatch entity) {
        EntityVersion version = gateway == null ? null : gateway.versionOf(entity.id);
        return version == null ? null : EntityWatch.versionOf(version);
    }

    boolean isPaused() {
        return requireNonNull(cluster.checks.world.findHost(name)).isPaused();
    }

    void heard(PlayerEvent event) {
        String who = event.player();
        boolean isInTurn = switch (event.kind()) {
            case JOINED -> players.put(who, false) == null;
            case ASSIGNED -> players.put(who, true) != null;
            case RECONNECTED -> players.containsKey(who);
            case LEFT -> players.remove(who) != null;
        };
        if (event.kind() == PlayerEvent.Kind.LEFT && leavers.add(who) && leavers.size() > MOST_LEAVERS) {
            leavers.remove(leavers.iterator().next());
        }
        if (event.kind() == PlayerEvent.Kind.ASSIGNED) {
            cluster.sessions.assigned(this, who);
        }
        if (!isInTurn) {
            String state = event.kind() == PlayerEvent.Kind.JOINED ? "had joined already" : "had not joined";
            cluster.checks.report(SESSIONS, name + " heard " + event.kind() + " of " + who + ", who " + state);
        }
    }

    /** A worker leaves of its own accord, which may lose nothing that is persistent; and by a drain, nothing at all. */
    void saidGoodbye() {
        if (!hasBeenRevoked && !awaitedSaves.isEmpty()) {
            cluster.checks.report(
                    DURABLE_RECORDS,
                    name + " leaves, and never ran the action that waited for the save of " + awaitedSaves.get(0));
        }
        if (!isRevoked && openCalls.stream().anyMatch(call -> call.outcome().isEmpty())) {
            cluster.checks.report(RPC_DELIVERY, name + " stops cleanly, though a call that it made has no outcome yet");
        }
        for (CopyWatch copy : copies.values()) {
            if (copy.copy.isAuthority() && !isRevoked) {
                copy.entity.records.checkIsCurrent(copy, "stops cleanly");
                if (isDraining && !copy.view.isPersistent() && !copy.entity.id.isStatic()) {
                    copy.entity.blame(
                            NO_LOST_WRITES, name, "ended its drain without handing over " + copy.entity.name());
                }
            }
        }
    }

    /** I11: the node's tables have no more rows than the entities and nodes can account for. */
    void checkTables(long entities, long nodes, long clients, boolean isAtRest) {
        if (process == null || process.isHalted()) {
            return;
        }
        for (Map.Entry<String, Integer> count : process.census().entrySet()) {
            String table = count.getKey();
            int size = count.getValue();
            boolean isPerCopy = table.equals(ROW_PER_COPY);
            int each = FILLED_BY_GAME_CODE.contains(table) ? GAME_ROWS_EACH : RUNTIME_ROWS_EACH;
            if (size > (isPerCopy ? entities * clients : each * (entities + nodes))
                    && (isAtRest || !UNDER_WAY.contains(table))) {
                String problem = name + " has " + size + " " + table + ", for only " + entities + " entities and "
                        + (isPerCopy ? clients + " clients" : nodes + " nodes");
                cluster.checks.report(NO_LEAKS, problem);
            }
        }
    }

    @Override
    public CopyProbe copyCreated(CopyView view) {
        List<DeclaredField> declared = view.fields();
        CopyWatch copy = new CopyWatch(cluster.watch(view), this, view, declared);
        copies.put(copy.entity.id, copy);
        caller = view.caller();
        cluster.operator.copyCreated(name, view);
        return copy;
    }

    @Override
    public void moment(String kind, String subject) {
        switch (kind) {
            case Moments.KICK -> cluster.sessions.leavers.add(subject);
            case Moments.RESYNC -> {
                hasSkipped = true;
                cluster.disturbed();
            }
            case Moments.RECONNECT,
                    Moments.JOIN,
                    Moments.THROTTLE,
                    Moments.HANDOVER_FREEZE,
                    Moments.HANDOVER_WON,
                    Moments.LEASE_ENDING,
                    Moments.LEASE_REVOKED -> cluster.disturbed();
            default -> {}
        }
        cluster.checks.world.moments().announce(kind, subject);
    }

    @Override
    public void viewsReviewed() {
        reviews++;
        for (NeedToKnow client : clients.values()) {
            client.reviewView();
        }
    }

    /** I12. Until it is admitted, a worker runs no game code. */
    @Override
    public void failed(String where, Throwable thrown) {
        hasFailed = true;
        Run run = cluster.checks.run;
        if ((!mayBeRefused || incarnation != 0)
                && !run.isIgnored(NO_ESCAPED_EXCEPTIONS)
                && run.world().failure() == null) {
            // The name holds the exception's type and place, so that shrinking does not slip to another exception.
            Failure failure = requireNonNull(run.failure(thrown));
            String title = NO_ESCAPED_EXCEPTIONS.id() + " (" + failure.identity() + ")";
            run.violate(title, where + " threw on " + name + ": " + failure.message(), thrown);
        }
    }

    @Override
    public void assertionFailed(String rule, AssertionError error) {
        cluster.checks.run.violate("protocol assertion (" + rule + ")", String.valueOf(error.getMessage()), error);
    }

    @Override
    public void rejected(String peer, String reason) {
        String text = "closed the connection of " + peer + ": " + reason;
        cluster.checks.world.trace().remark(name, null, text);
    }
}
