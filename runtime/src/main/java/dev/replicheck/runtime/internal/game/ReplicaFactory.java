package dev.replicheck.runtime.internal.game;

import static java.util.Objects.requireNonNull;

import dev.replicheck.runtime.NetworkBehaviour;
import dev.replicheck.runtime.binding.NetBindable;
import dev.replicheck.runtime.binding.ReplicaChunk;
import dev.replicheck.runtime.codec.ValueTooLargeException;
import dev.replicheck.runtime.entity.Component;
import dev.replicheck.runtime.entity.Entity;
import dev.replicheck.runtime.internal.state.Chunk;
import dev.replicheck.runtime.internal.state.Replica;
import dev.replicheck.runtime.internal.state.ReplicaHost;
import dev.replicheck.runtime.internal.wire.Blueprint;
import dev.replicheck.runtime.internal.wire.StateMessage.Snapshot;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Makes a node's replicas: gathers an entity's chunks, checks them and attaches them. */
public final class ReplicaFactory {
    private final ReplicaHost host;
    private final GameDefinition game;
    private final Blueprints blueprints;

    public ReplicaFactory(ReplicaHost host, GameDefinition game, Blueprints blueprints) {
        this.game = game;
        this.host = host;
        this.blueprints = blueprints;
    }

    /** Returns the replica of an inactive entity, still loading, that is to become the primary. */
    public Replica primary(Entity entity) {
        Map<Integer, ReplicaChunk> explicit = new HashMap<>();
        List<Component> components = entity.components();
        for (int i = 0; i < components.size(); i++) {
            if (components.get(i) instanceof NetBindable bindable) {
                explicit.put(
                        i,
                        requireNonNull(
                                bindable.getNetworkBinding(),
                                bindable.getClass().getSimpleName() + ".getNetworkBinding returned null"));
            }
        }
        return assemble(entity, encode(blueprints.describe(entity, explicit)), explicit);
    }

    /** Returns a proxy with its state loaded and its chunks handed to their components, ready to activate. */
    public Replica proxy(Snapshot snapshot) {
        return copy(snapshot, false);
    }

    /** Returns a read-only copy of a replica's present state. No node holds it, and it never activates. */
    public Replica viewOf(Replica replica) {
        return replica.cachedView(() -> copy(replica.published().current(), true));
    }

    private Replica copy(Snapshot snapshot, boolean view) {
        Blueprint blueprint = Blueprint.decode(snapshot.blueprint());
        Entity entity = blueprints.buildProxy(snapshot.envelope().id(), blueprint);
        Map<Integer, ReplicaChunk> explicit = new TreeMap<>();
        for (int i = 0; i < blueprint.parts().size(); i++) {
            if (entity.components().get(i) instanceof NetBindable) {
                explicit.put(i, game.createChunk(blueprint.parts().get(i).chunk()));
            }
        }
        Replica replica = assemble(entity, snapshot.blueprint(), explicit);
        if (view) {
            replica.makeView();
        }
        replica.apply(snapshot);
        if (!view) {
            replica.open();
        }
        explicit.forEach((index, chunk) -> {
            NetBindable bindable = (NetBindable) entity.components().get(index);
            host.guard("setNetworkBinding of '" + entity.name() + "'", () -> bindable.setNetworkBinding(chunk));
        });
        return replica;
    }

    private Replica assemble(Entity entity, byte[] blueprint, Map<Integer, ReplicaChunk> explicit) {
        List<Chunk> chunks = new ArrayList<>();
        List<Component> components = entity.components();
        for (int i = 0; i < components.size(); i++) {
            if (components.get(i) instanceof NetworkBehaviour behaviour) {
                chunks.add(game.prepare(behaviour));
            }
            ReplicaChunk chunk = explicit.get(i);
            if (chunk != null) {
                chunks.add(game.prepare(chunk));
            }
        }
        return new Replica(host, entity, blueprint, chunks);
    }

    private static byte[] encode(Blueprint blueprint) {
        try {
            return blueprint.encode();
        } catch (ValueTooLargeException e) {
            Blueprint.Part largest =
                    Collections.max(blueprint.parts(), Comparator.comparingInt(part -> part.settings().length));
            throw new ValueTooLargeException("'" + blueprint.name() + "' cannot be spawned: its plain settings pass the"
                    + " limit of 65,535 bytes, and those of " + largest.type() + " take " + largest.settings().length);
        }
    }
}
