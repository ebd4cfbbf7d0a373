package dev.replicheck.runtime.internal.game;

import dev.replicheck.runtime.Node;
import dev.replicheck.runtime.binding.ReplicaChunk;
import dev.replicheck.runtime.codec.MalformedDataException;
import dev.replicheck.runtime.entity.Component;
import dev.replicheck.runtime.entity.Entity;
import dev.replicheck.runtime.entity.EntityId;
import dev.replicheck.runtime.internal.codec.Bytes;
import dev.replicheck.runtime.internal.wire.Blueprint;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Describes an entity so that another node, or a later run, can build it again; and builds it there. */
public final class Blueprints {
    private final GameDefinition game;
    private final Node node;

    public Blueprints(GameDefinition game, Node node) {
        this.game = game;
        this.node = node;
    }

    /** Describes an entity. {@code chunks} holds the explicit chunk of each component that has one, by position. */
    public Blueprint describe(Entity entity, Map<Integer, ReplicaChunk> chunks) {
        List<Blueprint.Part> parts = new ArrayList<>();
        for (Component component : entity.components()) {
            ReplicaChunk chunk = chunks.get(parts.size());
            parts.add(new Blueprint.Part(game.nameOf(component), chunk == null ? "" : chunk.name(), Bytes.NONE));
        }
        return new Blueprint(entity.name(), parts);
    }

    /** Returns an inactive entity with one component for each part, in order. */
    public Entity build(EntityId id, Blueprint blueprint) {
        Entity entity = new Entity(id, blueprint.name());
        for (Blueprint.Part part : blueprint.parts()) {
            Class<? extends Component> type = game.componentNamed(part.type());
            if (type == null) {
                throw new MalformedDataException("The game has no component called " + part.type());
            }
            entity.add(game.create(type, node));
        }
        return entity;
    }

    /** Returns a new, inactive instance of an entity that a level places, or null if no level has that id. */
    public @Nullable Entity fromLevel(EntityId id) {
        return null;
    }
}
