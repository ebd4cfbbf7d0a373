package dev.replicheck.runtime.internal.slice;

import dev.replicheck.runtime.entity.EntityId;
import dev.replicheck.runtime.internal.reflect.Refs;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Lets references keep their text while a file is read, before it is known what they point at. */
final class NamedRefs implements Refs {
    private final Map<String, EntityId> ids = new HashMap<>();
    private final List<String> names = new ArrayList<>();

    @Override
    public EntityId resolve(String text, Class<?> target) {
        return ids.computeIfAbsent(text.strip(), name -> {
            names.add(name);
            return new EntityId(names.size());
        });
    }

    @Override
    public String name(EntityId id) {
        return names.get((int) id.value() - 1);
    }
}
