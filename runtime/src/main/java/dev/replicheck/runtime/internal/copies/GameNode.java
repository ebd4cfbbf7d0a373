package dev.replicheck.runtime.internal.copies;

import static java.util.Objects.requireNonNull;

import dev.replicheck.runtime.Node;
import dev.replicheck.runtime.Subscription;
import dev.replicheck.runtime.entity.Component;
import dev.replicheck.runtime.entity.Entity;
import dev.replicheck.runtime.entity.EntityContext;
import dev.replicheck.runtime.entity.EntityId;
import dev.replicheck.runtime.entity.EntityRef;
import dev.replicheck.runtime.internal.call.Outbox;
import dev.replicheck.runtime.internal.entity.NodeContext;
import dev.replicheck.runtime.internal.game.Blueprints;
import dev.replicheck.runtime.internal.game.GameDefinition;
import dev.replicheck.runtime.internal.game.ReplicaFactory;
import dev.replicheck.runtime.internal.node.NodeLoop;
import dev.replicheck.runtime.internal.node.Ticker;
import dev.replicheck.runtime.internal.probe.Probe;
import dev.replicheck.runtime.internal.state.EventQueue;
import dev.replicheck.runtime.internal.state.Replica;
import dev.replicheck.runtime.internal.state.ReplicaHost;
import dev.replicheck.runtime.internal.state.RpcField;
import dev.replicheck.runtime.internal.wire.Caller;
import dev.replicheck.runtime.rpc.RpcCall;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/** The node as game code and replicas see it. */
public abstract class GameNode implements Node, ReplicaHost, Outbox.Host {
    private final NodeLoop loop;
    private final GameDefinition game;
    private final Ticker ticker;
    private final EventQueue events;
    private final NodeContext context;
    private final Blueprints blueprints;
    private final Copies replicas;
    private final Outbox outbox;
    private final Caller caller;
    private final long iterationSalt;

    private final Map<Class<?>, Object> services = new HashMap<>();
    private final NeededEntities needs;

    protected GameNode(NodeLoop loop, GameDefinition game, boolean player) {
        this.loop = loop;
        this.game = game;
        ticker = new Ticker(loop, game.tickNanos(), this::onTick);
        events = new EventQueue(loop::failed);
        context = new NodeContext(type -> type.isInstance(this) ? this : services.get(type), ticker::request);
        blueprints = new Blueprints(game, this);
        replicas = new Copies(loop, ticker, new ReplicaFactory(this, game, blueprints), context);
        caller = new Caller(loop.name(), player, loop.environment().unguessable());
        outbox = new Outbox(loop, caller, this);
        needs = new NeededEntities(loop, this::needChanged);
        iterationSalt = loop.environment().iterationSalt();
    }

    protected abstract void onTick(long tick);

    /** Hears that game code looks for entities by name or type. */
    protected void onLookUp() {}

    /** Returns false once the node is about to stop, and begins nothing new. */
    protected boolean runsTimers() {
        return true;
    }

    /** Hears that this node has begun or ceased to need an entity: to resolve it, or for open calls. */
    @Override
    public void needChanged(EntityId id) {}

    public final Ticker ticker() {
        return ticker;
    }

    public final Outbox outbox() {
        return outbox;
    }

    public final Blueprints blueprints() {
        return blueprints;
    }

    public final ReplicaFactory factory() {
        return replicas.factory();
    }

    public final Copies replicas() {
        return replicas;
    }

    public final @Nullable Replica replica(EntityId id) {
        return replicas.get(id);
    }

    /** Runs the tick bus, and keeps the ticks coming while it has handlers. */
    public final void tickComponents(long tick) {
        if (context.wantsTicks()) {
            guard("a tick handler", () -> context.tick(tick, Duration.ofNanos(game.tickNanos())));
        }
        if (context.wantsTicks()) {
            ticker.request();
        }
    }

    /** Returns whether an action of game code's that began by then waits for a call to end or an entity to arrive. */
    public final boolean hasActionBegunBy(long nanos) {
        return outbox.hasOpenCallMadeBy(nanos) || needs.hasWaitBegunBy(nanos);
    }

    protected final boolean needs(EntityId id) {
        return needs.includes(id) || outbox.hasOpenCalls(id);
    }

    public final void count(Map<String, Integer> sizes) {
        List<Replica> all = replicas.all();
        int listeners = 0;
        for (Replica copy : all) {
            listeners += copy.listenerCount();
        }
        sizes.put("copies", all.size());
        sizes.put("listeners", listeners);
        sizes.put("bus handlers", context.handlerCount());
        sizes.put("awaited entities", needs.awaitedCount());
        sizes.put("open calls", outbox.size());
    }

    @Override
    public final String name() {
        return loop.name();
    }

    @Override
    public final Duration now() {
        return Duration.ofNanos(loop.now());
    }

    @Override
    public final Instant calendar() {
        return loop.environment().calendar();
    }

    @Override
    public final long tick() {
        return ticker.current();
    }

    @Override
    public final RandomGenerator random() {
        return loop.environment().random();
    }

    @Override
    public final Subscription after(Duration delay, Runnable task) {
        return new GameTimer(loop, this, delay, false, task);
    }

    @Override
    public final Subscription every(Duration period, Runnable task) {
        return new GameTimer(loop, this, period, true, task);
    }

    @Override
    public final <T> void provide(Class<T> type, T service) {
        services.put(type, requireNonNull(service, "service"));
    }

    @Override
    public final <T> T service(Class<T> type) {
        return context.findService(type)
                .orElseThrow(() -> new IllegalStateException(name() + " has no " + type.getSimpleName()
                        + ". Offer one with node.provide(...) in the game's start-up"));
    }

    @Override
    public final EntityContext context() {
        return context;
    }

    @Override
    public final <T extends Component> Optional<T> find(EntityRef<T> ref, Class<T> type) {
        return context.find(ref.id()).flatMap(entity -> entity.find(type));
    }

    @Override
    public final <T extends Component> Optional<T> find(String name, Class<T> type) {
        onLookUp();
        return componentsOf(context.named(name), type).stream().findFirst();
    }

    @Override
    public final <T extends Component> List<T> all(Class<T> type) {
        onLookUp();
        return componentsOf(context.entities(), type);
    }

    private static <T extends Component> List<T> componentsOf(List<Entity> entities, Class<T> type) {
        List<T> found = new ArrayList<>();
        for (Entity entity : entities) {
            for (Component component : entity.components()) {
                if (type.isInstance(component)) {
                    found.add(type.cast(component));
                }
            }
        }
        found.sort((one, other) -> one.entity().id().compareTo(other.entity().id()));
        return Collections.unmodifiableList(found);
    }

    @Override
    public final <T extends Component> Subscription whenResolved(
            EntityRef<T> ref, Class<T> type, Consumer<? super T> action) {
        EntityId id = ref.id();
        Optional<Entity> held = context.find(id);
        if (held.isPresent()) {
            action.accept(held.get().get(type));
            return () -> {};
        }
        return needs.await(id, entity -> action.accept(entity.get(type)));
    }

    @Override
    public final Subscription keepInView(EntityId id) {
        return needs.keepInView(id);
    }

    @Override
    public final void spawned(Replica replica) {
        needs.arrived(replica);
    }

    @Override
    public final Node node() {
        return this;
    }

    public final GameDefinition game() {
        return game;
    }

    @Override
    public final Probe probe() {
        return loop.probe();
    }

    @Override
    public final EventQueue events() {
        return events;
    }

    @Override
    public final long iterationSalt() {
        return iterationSalt;
    }

    @Override
    public final void guard(String where, Runnable code) {
        loop.guard(where, code);
    }

    @Override
    public final void requireOwnThread() {
        loop.environment().requireOwnThread();
    }

    @Override
    public final Caller caller() {
        return caller;
    }

    @Override
    public final RpcCall callAuthority(Replica replica, RpcField rpc, byte[] arguments) {
        return outbox.call(replica, rpc, arguments);
    }

    @Override
    public void removing(Replica replica) {
        replicas.remove(replica);
        outbox.abandon(replica.id());
    }
}
