package dev.replicheck.runtime.internal.record;

import dev.replicheck.runtime.codec.MalformedDataException;
import dev.replicheck.runtime.internal.codec.Bytes;
import dev.replicheck.runtime.internal.game.GameDefinition;
import dev.replicheck.runtime.internal.record.EntityRecord.SavedField;
import dev.replicheck.runtime.internal.state.Replica;
import dev.replicheck.runtime.internal.state.ReplicatedField;
import dev.replicheck.runtime.internal.wire.Blueprint;
import dev.replicheck.runtime.internal.wire.FieldData;
import dev.replicheck.runtime.internal.wire.FieldKind;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Moves state between a replica and its record. What the code no longer declares is carried along, unread. */
public final class Records {
    private Records() {}

    /**
     * Returns a replica's record.
     *
     * @param undeclared what {@link #load} returned, or empty
     */
    public static EntityRecord capture(Replica replica, byte[] undeclared) {
        Blueprint blueprint = Blueprint.decode(replica.blueprint());
        List<Blueprint.Part> parts = new ArrayList<>(blueprint.parts());
        List<SavedField> fields = new ArrayList<>();
        for (ReplicatedField<?> live : replica.allFields()) {
            if (live.layout().persisted()) {
                FieldData data = live.saved();
                fields.add(new SavedField(live.name(), data.kind() == FieldKind.MAP, data.viewers(), data.body()));
            }
        }
        List<EntityRecord.Section> sections = List.of();
        if (undeclared.length > 0) {
            EntityRecord kept = EntityRecord.decode(undeclared);
            parts.addAll(kept.blueprint().parts());
            fields.addAll(kept.fields());
            sections = kept.sections();
        }
        return new EntityRecord(
                replica.version(),
                new Blueprint(blueprint.name(), parts),
                Objects.requireNonNullElse(replica.owner(), ""),
                fields,
                sections);
    }

    /** Returns the record's blueprint with only the components that the game has, or only those that it lacks. */
    public static Blueprint components(EntityRecord record, GameDefinition game, boolean known) {
        return new Blueprint(
                record.blueprint().name(),
                record.blueprint().parts().stream()
                        .filter(part -> (game.componentNamed(part.type()) != null) == known)
                        .toList());
    }

    /** Fills a replica that is loading, and returns what the code has no place for; empty if nothing. */
    public static byte[] load(EntityRecord record, Replica replica, GameDefinition game) {
        Map<String, SavedField> unclaimed = new LinkedHashMap<>();
        record.fields().forEach(field -> unclaimed.put(field.name(), field));
        List<ReplicatedField<?>> persisted = replica.allFields().stream()
                .filter(live -> live.layout().persisted())
                .toList();
        // Current names are claimed first, since one field's former name can be another's current one.
        List<@Nullable SavedField> found = new ArrayList<>();
        persisted.forEach(live -> found.add(unclaimed.remove(live.name())));
        for (int i = 0; i < persisted.size(); i++) {
            ReplicatedField<?> live = persisted.get(i);
            SavedField saved = found.get(i);
            for (String former : live.layout().formerNames()) {
                saved = saved != null ? saved : unclaimed.remove(former);
            }
            if (saved != null) {
                load(saved, live);
            }
        }
        Blueprint unknown = components(record, game, false);
        return unclaimed.isEmpty()
                        && unknown.parts().isEmpty()
                        && record.sections().isEmpty()
                ? Bytes.NONE
                : new EntityRecord(record.savedAt(), unknown, "", List.copyOf(unclaimed.values()), record.sections())
                        .encode();
    }

    private static void load(SavedField saved, ReplicatedField<?> live) {

        try {
            live.restore(saved.map() ? FieldKind.MAP : FieldKind.VARIABLE, saved.viewers(), saved.body());
        } catch (MalformedDataException e) {
            throw new MalformedDataException(
                    "The saved " + saved.name() + " does not fit " + live.name() + ": " + e.getMessage(), e);
        }
    }
}
