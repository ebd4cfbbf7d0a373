package dev.replicheck.runtime.internal.game;

import static java.util.Objects.requireNonNull;

import dev.replicheck.runtime.NetworkBehaviour;
import dev.replicheck.runtime.binding.NetBindable;
import dev.replicheck.runtime.binding.ReplicaChunk;
import dev.replicheck.runtime.codec.MalformedDataException;
import dev.replicheck.runtime.entity.Component;
import dev.replicheck.runtime.entity.Entity;
import dev.replicheck.runtime.internal.schema.Catalogue;
import dev.replicheck.runtime.internal.schema.Declaration;
import dev.replicheck.runtime.internal.state.Chunk;
import dev.replicheck.runtime.internal.state.Dialect;
import dev.replicheck.runtime.internal.state.ReceivedState;
import dev.replicheck.runtime.internal.state.Replica;
import dev.replicheck.runtime.internal.state.ReplicaHost;
import dev.replicheck.runtime.internal.wire.Blueprint;
import dev.replicheck.runtime.internal.wire.StateMessage.Snapshot;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Makes a node's replicas: gathers an entity's chunks, checks them and attaches them. */
public final class ReplicaFactory {
    private final ReplicaHost host;
    private final GameDefinition game;
    private final Blueprints blueprints;
    private final Catalogue catalogue;

    public ReplicaFactory(ReplicaHost host, GameDefinition game, Blueprints blueprints) {
        this.game = game;
        this.host = host;
        this.blueprints = blueprints;
        catalogue = new Catalogue(game.schema());
    }

    public Catalogue catalogue() {
        return catalogue;
    }

    /** Returns the replica of an inactive entity, still loading, that is to become the primary. */
    public Replica primary(Entity entity) {
        List<Component> components = entity.components();
        @Nullable ReplicaChunk[] explicit = new ReplicaChunk[components.size()];
        for (int i = 0; i < explicit.length; i++) {
            if (components.get(i) instanceof NetBindable bindable) {
                explicit[i] = requireNonNull(
                        bindable.getNetworkBinding(),
                        bindable.getClass().getSimpleName() + ".getNetworkBinding returned null");
            }
        }
        return assemble(entity, components, explicit, blueprints.describe(entity, explicit));
    }

    /** Returns a proxy with its state loaded and its chunks handed to their components, ready to activate. */
    public Replica proxy(Snapshot snapshot) {
        return copy(snapshot, false);
    }

    /** Returns a read-only copy of a replica's present state. No node holds it, and it never activates. */
    public Replica viewOf(Replica replica) {
        return replica.cachedView(() -> newViewOf(replica));
    }

    /** Is {@link #viewOf} for a view that nobody else has, and that may thus be changed. */
    public Replica newViewOf(Replica replica) {
        return copy(replica.published().current(), true);
    }

    private Replica copy(Snapshot snapshot, boolean view) {
        Blueprint given = Blueprint.decode(snapshot.blueprint());
        List<Blueprint.Part> known = new ArrayList<>();
        for (Blueprint.Part part : given.parts()) {
            Class<? extends Component> type = game.componentNamed(part.type());
            if (type == null) {
                type = game.componentFor(part.type(), Dialect.namedBy(snapshot.blueprint(), catalogue));
            }
            if (type != null) {
                known.add(new Blueprint.Part(game.nameOf(type), part.chunk(), part.settings()));
            }
        }
        Entity entity = blueprints.buildProxy(snapshot.envelope().id(), new Blueprint(given.name(), known));
        List<Component> components = entity.components();
        @Nullable ReplicaChunk[] explicit = new ReplicaChunk[components.size()];
        for (int i = 0; i < explicit.length; i++) {
            if (components.get(i) instanceof NetBindable) {
                explicit[i] = game.createChunk(takeChunkName(components.get(i), known, given.name()));
            }
        }
        Replica replica = assemble(entity, components, explicit, null);
        if (view) {
            replica.makeView();
        }
        ReceivedState.apply(replica, snapshot);
        if (!view) {
            replica.open();
        }
        for (int i = 0; i < explicit.length; i++) {
            ReplicaChunk chunk = explicit[i];
            if (chunk != null && components.get(i) instanceof NetBindable bindable) {
                host.guard("setNetworkBinding of '" + entity.name() + "'", () -> bindable.setNetworkBinding(chunk));
            }
        }
        return replica;
    }

    private String takeChunkName(Component component, List<Blueprint.Part> parts, String entity) {
        String type = game.nameOf(component);
        for (int i = 0; i < parts.size(); i++) {
            if (parts.get(i).type().equals(type) && !parts.get(i).chunk().isEmpty()) {
                return parts.remove(i).chunk();
            }
        }
        throw new MalformedDataException(
                type + " of '" + entity + "' is NetBindable in this build, and has no chunk on its authority");
    }

    /** Only a primary is {@code described}. All that can refuse the entity comes before its chunks are attached. */
    private Replica assemble(
            Entity entity,
            List<Component> components,
            @Nullable ReplicaChunk[] explicit,
            @Nullable Blueprint described) {
        List<Chunk> chunks = new ArrayList<>();
        List<Declaration> declarations = new ArrayList<>();
        List<Declaration> withoutFields = new ArrayList<>();
        for (int i = 0; i < explicit.length; i++) {
            if (components.get(i) instanceof NetworkBehaviour behaviour) {
                chunks.add(game.prepare(behaviour));
                declarations.add(game.declarationOf(behaviour));
            } else {
                withoutFields.add(game.declarationOf(components.get(i)));
            }
            ReplicaChunk chunk = explicit[i];
            if (chunk != null) {
                chunks.add(game.prepare(chunk));
                declarations.add(game.declarationOf(chunk));
            }
        }
        declarations.addAll(withoutFields);
        Dialect dialect = new Dialect(catalogue, declarations);
        if (described != null) {
            dialect.begin(described);
        }
        return new Replica(host, entity, dialect, chunks, described != null);
    }
}
