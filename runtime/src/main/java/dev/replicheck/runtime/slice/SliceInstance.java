package dev.replicheck.runtime.slice;

import dev.replicheck.runtime.entity.Entity;
import java.util.List;

/** The entities made from a slice. Do not implement this interface. */
public interface SliceInstance {
    /** Returns the entities in the order of the slice's paths. */
    List<Entity> entities();

    /** Returns the entity at a path, and throws {@link IllegalArgumentException} if there is none. */
    Entity entity(String path);

    /** Returns a component of the entity at a path. */
    default <T> T get(String path, Class<T> type) {
        return entity(path).get(type);
    }
}
