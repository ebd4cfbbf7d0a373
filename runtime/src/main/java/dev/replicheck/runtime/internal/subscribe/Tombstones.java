package dev.replicheck.runtime.internal.subscribe;

import dev.replicheck.runtime.entity.EntityId;
import dev.replicheck.runtime.internal.wire.EntityVersion;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.Map;

/** For each entity that went away lately, the version below which a late snapshot must not bring it back. */
public final class Tombstones {
    // Far longer than a connection can hold data back without being closed.
    private static final int KEEP_BEATS = 60;

    private record Floor(EntityVersion version, long expiry) {}

    private final Map<EntityId, Floor> floors = new LinkedHashMap<>();
    private long beats;

    public void raise(EntityId id, EntityVersion version) {
        Floor old = floors.remove(id);
        floors.put(
                id,
                new Floor(old != null && old.version().isAfter(version) ? old.version() : version, beats + KEEP_BEATS));
    }

    public boolean blocks(EntityId id, EntityVersion version) {
        Floor floor = floors.get(id);
        return floor != null && floor.version().isAfter(version);
    }

    public void beat() {
        beats++;

        Iterator<Floor> oldestFirst = floors.values().iterator();
        while (oldestFirst.hasNext() && oldestFirst.next().expiry() < beats) {
            oldestFirst.remove();
        }
    }
}
