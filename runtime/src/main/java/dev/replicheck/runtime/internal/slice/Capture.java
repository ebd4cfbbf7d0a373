package dev.replicheck.runtime.internal.slice;

import dev.replicheck.runtime.TransformComponent;
import dev.replicheck.runtime.entity.Component;
import dev.replicheck.runtime.entity.Entity;
import dev.replicheck.runtime.entity.EntityId;
import dev.replicheck.runtime.internal.document.Origin;
import dev.replicheck.runtime.internal.document.Value;
import dev.replicheck.runtime.internal.settings.ComponentSchema;
import dev.replicheck.runtime.internal.settings.Refs;
import dev.replicheck.runtime.internal.slice.Definition.Action;
import dev.replicheck.runtime.internal.slice.Definition.ComponentPatch;
import dev.replicheck.runtime.internal.slice.Definition.EntityPatch;
import dev.replicheck.runtime.reflect.ComponentTypes;
import dev.replicheck.runtime.slice.Format;
import dev.replicheck.runtime.slice.Slice;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Makes a slice of live entities. */
public final class Capture implements Refs {
    private final Map<EntityId, String> names = new HashMap<>();
    private final Map<String, EntityId> ids = new HashMap<>();

    private Capture() {}

    public static Slice slice(ComponentTypes types, String name, List<Entity> entities) {
        Capture refs = new Capture();
        entities.forEach(refs::name);
        Map<String, EntityPatch> patches = new LinkedHashMap<>();
        for (Entity entity : entities) {
            String path = refs.name(entity.id());
            Map<String, ComponentPatch> components = new LinkedHashMap<>();
            for (Component component : entity.components()) {
                ComponentSchema schema = SliceNames.schemaOf(types, component.getClass(), path);
                String key = SliceNames.freeKey(schema, components::containsKey);
                Map<String, Value> values =
                        schema.capture(refs.standingAlone(component), path + "/" + key, refs, setting -> true);
                components.put(key, ComponentPatch.of(schema, Action.ADD, values));
            }
            patches.put(path, new EntityPatch(components, false, Origin.NONE));
        }
        Definition definition = new Definition(SliceNames.slice(name, Origin.NONE), Format.JSON, patches, Map.of());
        return Expansion.of(types, definition, (base, origin) -> {
            throw new IllegalStateException("A captured slice is flat");
        });
    }

    /** A child whose parent is gone would jump, since where that stood is no setting. It is captured as a root. */
    private Component standingAlone(Component component) {
        if (!(component instanceof TransformComponent child) || child.position().equals(child.localPosition())) {
            return component;
        }
        EntityId parent = child.parent().orElseThrow().id();
        Entity entity = child.entity();
        if (names.containsKey(parent)
                || (entity.isActive() && entity.context().find(parent).isPresent())) {
            return component;
        }
        TransformComponent root = new TransformComponent();
        root.setPosition(child.position());
        return root;
    }

    private void name(Entity entity) {
        // An entity from a nested slice is named by its path, and a captured slice is flat.
        String name = SliceNames.entity(entity.name().replace('/', '-'), Origin.NONE);
        if (ids.put(name, entity.id()) != null || names.put(entity.id(), name) != null) {
            throw Origin.NONE.refuse(name, "each entity of a slice needs a name and an id of its own");
        }
    }

    @Override
    public EntityId resolve(String text, Class<?> target) {
        EntityId id = ids.get(text);
        return id == null ? BY_ID.resolve(text, target) : id;
    }

    @Override
    public String name(EntityId id) {
        return names.getOrDefault(id, id.toString());
    }
}
