package dev.replicheck.runtime.internal.record;

import dev.replicheck.runtime.NetworkBehaviour;
import dev.replicheck.runtime.codec.MalformedDataException;
import dev.replicheck.runtime.entity.Component;
import dev.replicheck.runtime.entity.Entity;
import dev.replicheck.runtime.entity.EntityId;
import dev.replicheck.runtime.internal.codec.Bytes;
import dev.replicheck.runtime.internal.game.Blueprints;
import dev.replicheck.runtime.internal.game.GameDefinition;
import dev.replicheck.runtime.internal.record.EntityRecord.SavedField;
import dev.replicheck.runtime.internal.schema.Declaration;
import dev.replicheck.runtime.internal.schema.SchemaText;
import dev.replicheck.runtime.internal.state.Replica;
import dev.replicheck.runtime.internal.state.Restoration;
import dev.replicheck.runtime.internal.wire.Blueprint;
import dev.replicheck.runtime.internal.wire.EntityVersion;
import dev.replicheck.runtime.internal.wire.FieldData;
import dev.replicheck.runtime.internal.wire.FieldKind;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;

/** Moves state between a replica and its record. What the code does not declare is carried along, unread. */
public final class Records {
    private Records() {}

    /**
     * Returns a replica's record.
     *
     * @param undeclared what {@link #undeclared} returned, or empty
     */
    public static EntityRecord capture(Replica replica, byte[] undeclared) {
        List<SavedField> fields = new ArrayList<>();
        for (Map.Entry<String, FieldData> field :
                replica.dialect().savedFields().entrySet()) {
            FieldData data = field.getValue();
            fields.add(new SavedField(field.getKey(), data.kind() == FieldKind.MAP, data.viewers(), data.body()));
        }
        return new EntityRecord(
                        replica.version(),
                        replica.dialect().described(),
                        Objects.requireNonNullElse(replica.owner(), ""),
                        fields,
                        undeclared.length == 0
                                ? List.of()
                                : EntityRecord.decode(undeclared).sections())
                .withSection(SavedEntity.SHAPES, replica.dialect().savedShapes());
    }

    /**
     * Returns the replica that a record holds, still loading.
     *
     * @param bind makes the replica of an inactive entity
     * @throws MalformedDataException naming the entity and what of it this build cannot read
     */
    public static Replica load(
            EntityId id,
            EntityRecord record,
            GameDefinition game,
            Blueprints blueprints,
            Function<Entity, Replica> bind) {
        try {
            if (!id.isStatic() && isAsDeclared(record, game)) {
                Replica replica = bind.apply(blueprints.build(id, record.blueprint(), false));
                Map<String, FieldData> fields = new HashMap<>();
                for (SavedField field : record.fields()) {
                    FieldKind kind = field.map() ? FieldKind.MAP : FieldKind.VARIABLE;
                    fields.put(field.name(), new FieldData(0, kind, field.viewers(), field.body()));
                }
                new Restoration(replica).fromOwnRecord(fields);
                return replica;
            }
            SavedEntity saved = new SavedEntity(record, game);
            Replica replica = bind.apply(saved.build(id, blueprints));
            saved.loadInto(replica);
            return replica;
        } catch (MalformedDataException e) {
            throw new MalformedDataException(
                    "'" + record.blueprint().name() + "' is not restored, and its record is left as it is. "
                            + e.getMessage(),
                    e);
        }
    }

    /** Returns whether this very build could have saved the record, so that nothing needs to be paired or converted. */
    private static boolean isAsDeclared(EntityRecord record, GameDefinition game) {
        List<Declaration> declared = new ArrayList<>();
        List<Declaration> withoutFields = new ArrayList<>();
        for (Blueprint.Part part : record.blueprint().parts()) {
            Class<? extends Component> type = game.componentNamed(part.type());
            // Only its component can say which chunk it has now.
            if (type == null || !part.chunk().isEmpty() || !game.nameOf(type).equals(part.type())) {
                return false;
            }
            (NetworkBehaviour.class.isAssignableFrom(type) ? declared : withoutFields).add(game.declarationOf(type));
        }
        declared.addAll(withoutFields);
        return Arrays.equals(SchemaText.savedPartOf(declared), record.section(SavedEntity.SHAPES));
    }

    /** Puts a record's state into a read-only view of its entity. */
    public static void show(EntityRecord record, Replica view, GameDefinition game) {
        new SavedEntity(record, game).loadInto(view);
    }

    /** Returns what {@link #undeclared} returned with a section set, or without it if {@code body} is empty. */
    public static byte[] withSection(byte[] undeclared, String name, byte[] body) {
        EntityRecord sections = undeclared.length == 0
                ? new EntityRecord(EntityVersion.NONE, new Blueprint("", List.of()), "", List.of(), List.of())
                : EntityRecord.decode(undeclared);
        return undeclared(sections.withSection(name, body));
    }

    /** Returns the sections that a replica has no place for, as an encoded record; or nothing. */
    public static byte[] undeclared(EntityRecord record) {
        List<EntityRecord.Section> sections =
                record.withSection(SavedEntity.SHAPES, Bytes.NONE).sections();
        return sections.isEmpty()
                ? Bytes.NONE
                : new EntityRecord(record.savedAt(), new Blueprint("", List.of()), "", List.of(), sections).encode();
    }
}
