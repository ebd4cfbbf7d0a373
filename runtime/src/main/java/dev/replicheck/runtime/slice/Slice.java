package dev.replicheck.runtime.slice;

import dev.replicheck.runtime.entity.Entity;
import dev.replicheck.runtime.entity.EntityId;
import dev.replicheck.runtime.internal.slice.Capture;
import dev.replicheck.runtime.reflect.ComponentTypes;
import dev.replicheck.runtime.reflect.InvalidDataException;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Supplier;

/**
 * A checked, immutable prefab or level, with the slices that it is built on. An entity's <em>path</em> is its name,
 * after the names of the instances that it came through: {@code leftGun/barrel}. Do not implement this interface.
 */
public interface Slice {
    /**
     * Captures entities as they are now. References between them become names, and others stay ids. A child whose
     * parent is gone is captured where it stands, without one.
     *
     * @throws InvalidDataException if a component is not registered, a setting is invalid, or two names are equal
     */
    static Slice of(ComponentTypes types, String name, List<Entity> entities) {
        return Capture.slice(types, name, entities);
    }

    /** Returns the name by which a library knows this: its file's, without the extension. */
    String name();

    /** Returns the paths of all entities: the slice's own, then those of each instance. */
    List<String> paths();

    /** Returns the fields that this slice or a base overrides in vain, because a deeper base prevents it. */
    List<String> preventedOverrides();

    /** Creates the entities, inactive, each with the next of {@code ids}. */
    SliceInstance instantiate(Supplier<EntityId> ids);

    /** Returns the id that an entity has when this slice is a level. It depends only on {@link #name} and the path. */
    EntityId staticId(String path);

    /** Returns a digest of the entities and their settings, whatever the files' formats, layout and comments. */
    String fingerprint();

    /** Returns this slice's file. It names the slices that it is built on, and does not include them. */
    byte[] toBytes(Format format);

    /** Saves {@link #toBytes} in the format of the file's extension. The file is replaced whole or not at all. */
    void save(Path file);
}
