package dev.replicheck.runtime.internal.worker;

import static java.util.Objects.requireNonNull;

import dev.replicheck.runtime.PersistentEntity;
import dev.replicheck.runtime.Spawn;
import dev.replicheck.runtime.Subscription;
import dev.replicheck.runtime.binding.NetBindingComponent;
import dev.replicheck.runtime.entity.Component;
import dev.replicheck.runtime.entity.Entity;
import dev.replicheck.runtime.entity.EntityId;
import dev.replicheck.runtime.internal.authority.Primaries;
import dev.replicheck.runtime.internal.authority.Primary;
import dev.replicheck.runtime.internal.copies.GameNode;
import dev.replicheck.runtime.internal.game.SpawnRecipe;
import dev.replicheck.runtime.internal.handover.HandoverPlanner;
import dev.replicheck.runtime.internal.lease.Lease;
import dev.replicheck.runtime.internal.node.Alarm;
import dev.replicheck.runtime.internal.node.NodeLoop;
import dev.replicheck.runtime.internal.probe.Moments;
import dev.replicheck.runtime.internal.save.Saver;
import dev.replicheck.runtime.internal.state.Replica;
import dev.replicheck.runtime.internal.wire.LoadMessage;
import dev.replicheck.runtime.internal.wire.LoadMessage.Avatar;
import dev.replicheck.runtime.internal.wire.LoadMessage.Load;
import dev.replicheck.runtime.internal.wire.LoadMessage.Loaded;
import dev.replicheck.runtime.internal.wire.LoadMessage.Purpose;
import dev.replicheck.runtime.internal.wire.Message;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A worker's requests for entities to be in the world. Each is repeated until this worker holds the entity, or the
 * directory says that it is gone.
 *
 * <p>An entity that is not loaded is granted to the first worker that asks, which restores it, or spawns it if there is no
 * record. Any other asker needs the word of the entity's own worker, since a ghost may be of an entity that is being
 * unloaded. So a request that follows an unload always brings the entity back.
 */
final class Loads {
    private static final long RETRY_NANOS = Duration.ofMillis(250).toNanos();
    // A worker that is leaving waits no longer than this for an entity, whose record may need another build.
    private static final long PATIENCE_NANOS = Duration.ofSeconds(30).toNanos();

    private final class OpenRequest {
        final Purpose purpose;
        final @Nullable SpawnRecipe<?> recipe;
        final Consumer<@Nullable Replica> action;
        final long number = ++lastNumber;
        final long madeAt = loop.now();
        /** The line that the entity was said to be on, after this request was made. */
        int line = Integer.MAX_VALUE;

        List<Avatar> avatar = List.of();

        OpenRequest(Purpose purpose, @Nullable SpawnRecipe<?> recipe, Consumer<@Nullable Replica> action) {
            this.purpose = purpose;
            this.recipe = recipe;
            this.action = action;
        }
    }

    /** The open requests for one entity, oldest first. */
    private static final class Wanted {
        final EntityId id;
        final List<OpenRequest> requests = new ArrayList<>();
        long askedAt;
        boolean isActivating;

        @Nullable
        Subscription inView;

        /** The request whose recipe is being spawned. */
        @Nullable
        OpenRequest creator;

        Wanted(EntityId id) {
            this.id = id;
        }

        Purpose purpose() {
            return Collections.max(
                    requests.stream().map(request -> request.purpose).toList());
        }

        List<Avatar> avatars() {
            return requests.stream().flatMap(request -> request.avatar.stream()).toList();
        }
    }

    private final NodeLoop loop;
    private final Lease lease;
    private final GameNode node;
    private final Primaries primaries;
    private final Saver saver;
    private final AbandonedEntities abandoned;
    private final Consumer<Message> coordinator;
    private final HandoverPlanner planner;
    private final Alarm retry;
    private final Map<EntityId, Wanted> wanted = new LinkedHashMap<>();
    private long lastNumber;

    Loads(
            NodeLoop loop,
            Lease lease,
            GameNode node,
            Primaries primaries,
            Saver saver,
            AbandonedEntities abandoned,
            Consumer<Message> coordinator,
            HandoverPlanner planner) {
        this.loop = loop;
        this.lease = lease;
        this.node = node;
        this.primaries = primaries;
        this.saver = saver;
        this.abandoned = abandoned;
        this.coordinator = coordinator;
        this.planner = planner;
        retry = new Alarm(loop, this::retryAll);
    }

    /** Gives {@code action} the entity whose key is the recipe's name, unless it despawns while it activates. */
    <T extends Component> Subscription findOrSpawn(SpawnRecipe<T> recipe, Consumer<? super T> action) {
        planner.requireTarget(recipe.worker());
        return open(EntityId.ofKey(recipe.requireKey()), creation(recipe, action));
    }

    /** Finds or spawns each of a player's avatars, and makes the player the owner even of one that exists already. */
    void findOrSpawnAvatarsOf(String player) {
        for (Function<String, Spawn<?>> avatar : node.game().avatars()) {
            lease.whenValid(() -> loop.guard("the avatar of " + player, () -> {
                SpawnRecipe<?> recipe = SpawnRecipe.of(avatar.apply(player));
                OpenRequest request = creation(recipe.ownedBy(player), found -> {});
                request.avatar = List.of(new Avatar(recipe.name(), player));
                open(EntityId.ofKey(recipe.requireKey()), request);
            }));
        }
    }

    /** Gives up on the avatars of a player who has left. */
    void cancelAvatarsOf(String player) {
        for (Wanted entity : List.copyOf(wanted.values())) {
            for (OpenRequest request : List.copyOf(entity.requests)) {
                if (request.avatar.stream().anyMatch(avatar -> avatar.player().equals(player))) {
                    close(entity, request);
                }
            }
        }
    }

    /** Gives {@code action} this worker's copy of any entity, loading it if need be; or null if it is gone. */
    Subscription load(EntityId id, Consumer<@Nullable Replica> action) {
        return open(id, new OpenRequest(Purpose.KEEP, null, action));
    }

    /** Is {@link #load}, except that an entity which is loaded for this alone is unloaded again. */
    Subscription borrow(EntityId id, Consumer<@Nullable Replica> action) {
        return open(id, new OpenRequest(Purpose.BORROW, null, action));
    }

    void onMessage(LoadMessage message) {
        if (message instanceof Load load) {
            onAsked(load);
        } else if (message instanceof Loaded answer) {
            onAnswered(answer);
        }
    }

    /** Hears that this worker has a new state of an entity, or has won it. */
    void onArrived(EntityId id) {
        Wanted entity = wanted.get(id);
        if (entity != null) {
            resolve(entity);
        }
    }

    /** Returns an inactive entity for a key that has no record, or null if no request wants it spawned. */
    @Nullable
    Entity create(EntityId id) {
        Wanted entity = wanted.get(id);
        for (OpenRequest request : entity == null ? List.<OpenRequest>of() : entity.requests) {
            SpawnRecipe<?> recipe = request.recipe;
            if (recipe != null) {
                requireNonNull(entity).creator = request;
                return node.blueprints().assemble(recipe, () -> id).get(0);
            }
        }
        return null;
    }

    /** Ends the request whose recipe could not be spawned, if there is one. The error has been reported. */
    void onFailed(EntityId id) {
        Wanted entity = wanted.get(id);
        OpenRequest creator = entity == null ? null : entity.creator;
        if (entity != null && creator != null) {
            entity.creator = null;
            close(entity, creator);
        }
    }

    /** Activates an entity that the directory has granted to this worker, and gives it to those who asked. */
    void activate(Primary primary, Runnable activation) {
        Replica replica = primary.replica();
        Wanted entity = wanted.get(primary.id());
        if (entity == null) {
            activation.run();
            return;
        }
        OpenRequest creator = entity.creator;
        if (creator != null) {
            // Until then only this worker could spawn it again.
            primary.setNeverSaved(true);
            saver.whenSaved(primary).then(() -> primary.setNeverSaved(false));
        }
        List<OpenRequest> served = List.copyOf(entity.requests);
        onAskedHere(primary, entity.purpose(), entity.avatars(), true);
        entity.isActivating = true;
        try {
            activation.run();
        } finally {
            entity.isActivating = false;
        }
        entity.creator = null;
        if (creator != null && primary.isLive()) {
            planner.request(primary, requireNonNull(creator.recipe).worker());
        }
        loop.probe().moment(Moments.LOADED, replica.name());
        // Or one that despawns itself at once would be spawned for ever.
        served.forEach(request -> {
            if (!replica.isGone() || request == creator) {
                finish(entity, request, replica.isGone() ? null : replica);
            }
        });
        resolve(entity);
    }

    boolean hasOneBegunBy(long nanos) {
        return !wanted.isEmpty()
                && wanted.values().stream()
                        .flatMap(entity -> entity.requests.stream())
                        // A borrow is for a durable call, which goes with its entity.
                        .filter(request -> request.purpose != Purpose.BORROW)
                        .anyMatch(request -> request.madeAt <= nanos && loop.now() - request.madeAt < PATIENCE_NANOS);
    }

    int size() {
        return wanted.size();
    }

    @Nullable
    String pendingWork() {
        if (wanted.isEmpty()) {
            return null;
        }
        Wanted first = wanted.values().iterator().next();
        SpawnRecipe<?> recipe = first.requests.get(0).recipe;
        return "the loading of " + (recipe == null ? "the entity " + first.id : "'" + recipe.name() + "'");
    }

    private <T extends Component> OpenRequest creation(SpawnRecipe<T> recipe, Consumer<? super T> action) {
        return new OpenRequest(Purpose.CREATE, recipe.with(PersistentEntity.class), replica -> {
            if (replica != null && !replica.name().equals(recipe.name())) {
                throw new IllegalStateException("The key '" + recipe.name() + "' cannot be used, since '"
                        + replica.name() + "' has the same id");
            } else if (replica != null) {
                action.accept(replica.entity().get(recipe.type()));
            }
        });
    }

    private Subscription open(EntityId id, OpenRequest request) {
        Wanted opened = wanted.computeIfAbsent(id, Wanted::new);
        opened.requests.add(request);
        loop.run(() -> {
            resolve(opened);
            if (opened.requests.contains(request)) {
                ask(opened);
                // Only a key's id is the same in every run of a plan.
                if (id.isKeyed()) {
                    loop.probe()
                            .moment(Moments.LOAD_ASK, request.recipe == null ? id.toString() : request.recipe.name());
                }
            }
        });
        return () -> close(opened, request);
    }

    private void ask(Wanted entity) {
        entity.askedAt = loop.now();
        entity.inView = entity.inView == null ? node.keepInView(entity.id) : entity.inView;
        long number = entity.requests.get(entity.requests.size() - 1).number;
        coordinator.accept(new Load(entity.id, entity.purpose(), lease.incarnation(), number, entity.avatars()));
        retry.set(RETRY_NANOS);
    }

    private void retryAll() {
        for (Wanted entity : List.copyOf(wanted.values())) {
            resolve(entity);
            if (!entity.requests.isEmpty() && loop.now() - entity.askedAt >= RETRY_NANOS / 2) {
                ask(entity);
            }
        }
        if (!wanted.isEmpty()) {
            retry.set(RETRY_NANOS);
        }
    }

    private void onAsked(Load load) {
        Primary primary = primaries.get(load.id());
        if (primary == null) {
            coordinator.accept(load.answer(Loaded.ABSENT));
        } else if (serves(primary, load.purpose()) && !primary.isNeverSaved()) {
            onAskedHere(primary, load.purpose(), load.avatars(), false);
            coordinator.accept(load.answer(primary.replica().version().line()));
        }
    }

    private void onAnswered(Loaded answer) {
        Wanted entity = wanted.get(answer.id());
        if (entity == null && answer.line() == Loaded.GRANTED) {
            // The request was cancelled, or this answers a late repeat of it. Either way the entity is not to stay.
            borrow(answer.id(), replica -> {});
        }
        if (entity == null || answer.line() == Loaded.GRANTED) {
            return;
        }
        for (OpenRequest request : entity.requests) {
            if (request.number <= answer.number() && (answer.line() != Loaded.ABSENT || request.recipe == null)) {
                request.line = answer.line();
            }
        }
        resolve(entity);
    }

    /** Ends the requests that can end now. An action may change anything, so each looks afresh. */
    private void resolve(Wanted entity) {
        for (OpenRequest request : List.copyOf(entity.requests)) {
            if (!lease.isValid() || entity.isActivating) {
                return;
            }
            Primary primary = primaries.get(entity.id);
            Replica copy = node.replica(entity.id);
            if (request.line == Loaded.ABSENT) {
                finish(entity, request, null);
            } else if (primary != null && serves(primary, request.purpose)) {
                onAskedHere(primary, request.purpose, request.avatar, false);
                finish(entity, request, copy);
            } else if (primary == null && copy != null && copy.version().line() >= request.line) {
                finish(entity, request, copy);
            }
        }
    }

    // An unload can wait for a call that needs to borrow its target, so two entities could wait for each other.
    private static boolean serves(Primary primary, Purpose purpose) {
        return primary.canWrite()
                && (purpose == Purpose.BORROW
                        || !(primary.isMarkedForUnloading() || primary.replica().isDespawning()));
    }

    private void onAskedHere(Primary primary, Purpose purpose, List<Avatar> avatars, boolean isNew) {
        Replica replica = primary.replica();
        for (Avatar avatar : avatars) {
            if (avatar.key().equals(replica.name()) && !avatar.player().equals(replica.owner())) {
                replica.entity().get(NetBindingComponent.class).setOwner(avatar.player());
            }
        }
        if (primary.id().isKeyed()) {
            abandoned.onAsked(primary, purpose, isNew);
        }
    }

    private void finish(Wanted entity, OpenRequest request, @Nullable Replica replica) {
        if (entity.requests.contains(request)) {
            // The ghost stays in view during the action, whose calls then keep it.
            Subscription inView = replica == null || replica.canWrite() ? () -> {} : node.keepInView(entity.id);
            close(entity, request);
            loop.guard("an action that waited for a load", () -> request.action.accept(replica));
            inView.cancel();
        }
    }

    private void close(Wanted entity, OpenRequest request) {
        if (entity.requests.remove(request) && entity.requests.isEmpty()) {
            wanted.remove(entity.id);
            if (entity.inView != null) {
                entity.inView.cancel();
            }
            if (wanted.isEmpty()) {
                retry.cancel();
            }
        }
    }
}
