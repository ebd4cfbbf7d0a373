package dev.replicheck.runtime.slice;

import dev.replicheck.runtime.entity.Entity;
import dev.replicheck.runtime.internal.document.Origin;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The entities made from a slice. */
public final class SliceInstance {
    private final Map<String, Entity> byPath;

    /** Holds entities by their paths. */
    public SliceInstance(Map<String, Entity> byPath) {
        this.byPath = new LinkedHashMap<>(byPath);
    }

    /** Returns the entities in the order of the slice's paths. */
    public List<Entity> entities() {
        return List.copyOf(byPath.values());
    }

    /** Returns the entity at a path, and throws {@link IllegalArgumentException} if there is none. */
    public Entity entity(String path) {
        return Origin.NONE.lookUp("", "entity", path, byPath);
    }

    /** Returns a component of the entity at a path. */
    public <T> T get(String path, Class<T> type) {
        return entity(path).get(type);
    }
}
