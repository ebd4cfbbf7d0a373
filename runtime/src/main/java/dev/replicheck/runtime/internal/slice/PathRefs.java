package dev.replicheck.runtime.internal.slice;

import static java.util.Objects.requireNonNull;

import dev.replicheck.runtime.entity.Component;
import dev.replicheck.runtime.entity.EntityId;
import dev.replicheck.runtime.internal.document.Names;
import dev.replicheck.runtime.internal.reflect.Refs;
import java.util.Map;

/** References as paths. The {@code prefix} leads from the slice that reads a path to the inner one that it came from. */
record PathRefs(ExpandedSlice slice, String prefix, Map<String, EntityId> ids) implements Refs {
    @Override
    public EntityId resolve(String text, Class<?> target) {
        if (text.startsWith("#")) {
            return BY_ID.resolve(text, target);
        }
        String path = prefix + text;
        if (!slice.has(path)) {
            throw new IllegalArgumentException(Names.unknown("entity", path, slice.paths()));
        }
        if (target != Component.class && !slice.has(path, target)) {
            throw new IllegalArgumentException("'" + path + "' has no " + target.getSimpleName());
        }
        return requireNonNull(ids.get(path));
    }

    @Override
    public String name(EntityId id) {
        return slice.pathOf(id).map(path -> prefix + path).orElseGet(id::toString);
    }
}
