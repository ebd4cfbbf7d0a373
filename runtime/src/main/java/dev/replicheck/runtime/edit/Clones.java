package dev.replicheck.runtime.edit;

import static java.util.Objects.requireNonNull;

import dev.replicheck.runtime.TransformComponent;
import dev.replicheck.runtime.entity.Component;
import dev.replicheck.runtime.entity.Entity;
import dev.replicheck.runtime.entity.EntityId;
import dev.replicheck.runtime.internal.settings.ComponentSchema;
import dev.replicheck.runtime.internal.settings.Refs;
import dev.replicheck.runtime.internal.slice.SliceNames;
import dev.replicheck.runtime.reflect.ComponentTypes;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;

/** Copies entities. */
public final class Clones {
    private Clones() {}

    /**
     * Returns inactive copies, each with the next of {@code ids}. They have the originals' components and settings and
     * share nothing mutable with them. A reference to one of the originals points at its copy, and any other is kept.
     */
    public static List<Entity> of(ComponentTypes types, List<Entity> originals, Supplier<EntityId> ids) {
        Map<EntityId, EntityId> copyIds = new HashMap<>();
        for (Entity original : originals) {
            if (copyIds.put(original.id(), ids.get()) != null) {
                throw new IllegalArgumentException("Two of the entities to clone have the id " + original.id());
            }
        }
        Refs toCopies = (text, target) -> {
            EntityId original = Refs.BY_ID.resolve(text, target);
            return copyIds.getOrDefault(original, original);
        };
        List<Entity> copies = new ArrayList<>();
        for (Entity original : originals) {
            Entity copy = new Entity(requireNonNull(copyIds.get(original.id())), original.name());
            for (Component component : original.components()) {
                ComponentSchema schema = SliceNames.schemaOf(types, component.getClass(), original.name());
                String owner = original.name() + "/" + schema.name();
                Component twin = types.factory().create(schema.type());
                schema.apply(twin, schema.capture(component, owner, Refs.BY_ID, all -> true), owner, leaf -> toCopies);
                if (component instanceof TransformComponent from && twin instanceof TransformComponent to) {
                    keepPlace(from, to);
                }
                copy.add(twin);
            }
            copies.add(copy);
        }
        return copies;
    }

    /** Where the parent was last seen is no setting, and without it a copy whose parent is gone would jump. */
    private static void keepPlace(TransformComponent original, TransformComponent copy) {
        copy.parent().ifPresent(parent -> {
            copy.clearParent();
            copy.setPosition(original.position());
            copy.setParent(parent, original.localPosition());
        });
    }
}
