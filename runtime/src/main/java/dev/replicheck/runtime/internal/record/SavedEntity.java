package dev.replicheck.runtime.internal.record;

import dev.replicheck.runtime.Audience;
import dev.replicheck.runtime.codec.MalformedDataException;
import dev.replicheck.runtime.entity.Component;
import dev.replicheck.runtime.entity.Entity;
import dev.replicheck.runtime.entity.EntityId;
import dev.replicheck.runtime.internal.codec.Shape;
import dev.replicheck.runtime.internal.codec.ShapeChanges.Demand;
import dev.replicheck.runtime.internal.game.Blueprints;
import dev.replicheck.runtime.internal.game.GameDefinition;
import dev.replicheck.runtime.internal.record.EntityRecord.SavedField;
import dev.replicheck.runtime.internal.schema.Conflicts;
import dev.replicheck.runtime.internal.schema.Declaration;
import dev.replicheck.runtime.internal.schema.Declaration.Head;
import dev.replicheck.runtime.internal.schema.DeclaredMember;
import dev.replicheck.runtime.internal.schema.Pairing;
import dev.replicheck.runtime.internal.schema.SchemaText;
import dev.replicheck.runtime.internal.settings.PlainSettings;
import dev.replicheck.runtime.internal.state.Replica;
import dev.replicheck.runtime.internal.state.Restoration;
import dev.replicheck.runtime.internal.wire.Blueprint;
import dev.replicheck.runtime.internal.wire.FieldData;
import dev.replicheck.runtime.internal.wire.FieldKind;
import dev.replicheck.runtime.internal.wire.Viewers;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A record as this build reads it: by the names and shapes that it was saved with, and brought up to each component's
 * version. Every method throws {@link MalformedDataException} rather than read something as what it is not.
 */
final class SavedEntity {
    /** The section that declares the saved fields. A record without one is read as the code expects it. */
    static final String SHAPES = "shapes";

    private static final Logger LOG = LoggerFactory.getLogger(SavedEntity.class);

    /** A saved field with its declaration. */
    record Field(DeclaredMember member, Viewers viewers, byte[] body) {
        Field renamed(String name) {
            return new Field(
                    new DeclaredMember(
                            member.kind(), name, List.of(), member.shapes(), true, member.audience(), member.traits()),
                    viewers,
                    body);
        }
    }

    /** What was saved of a component or a chunk. */
    private static final class Owner {
        final Map<String, Field> fields = new LinkedHashMap<>();
        final List<DeclaredMember> settings = new ArrayList<>();
        Head head;

        Owner(Head head) {
            this.head = head;
        }

        Declaration declaration() {
            List<DeclaredMember> members = new ArrayList<>();
            fields.values().forEach(field -> members.add(field.member()));
            members.addAll(settings);
            return new Declaration(head, members);
        }
    }

    private final EntityRecord record;
    private final GameDefinition game;
    private final boolean shaped;
    private final List<Owner> owners = new ArrayList<>();
    private final List<Blueprint.Part> known = new ArrayList<>();
    private final List<Blueprint.Part> unknown = new ArrayList<>();

    SavedEntity(EntityRecord record, GameDefinition game) {
        this.record = record;
        this.game = game;
        byte[] section = record.section(SHAPES);
        shaped = section.length > 0;
        List<Declaration> declared = shaped ? SchemaText.parse(new String(section, StandardCharsets.UTF_8)) : List.of();
        Map<String, SavedField> unread = new LinkedHashMap<>();
        record.fields().forEach(field -> unread.put(field.name(), field));
        declared.forEach(declaration -> readDeclared(declaration, unread));
        unread.values().forEach(this::readShapeless);
        for (Blueprint.Part part : record.blueprint().parts()) {
            Class<? extends Component> type = game.componentFor(part.type(), declared);
            if (type == null) {
                unknown.add(part);
            } else {
                known.add(new Blueprint.Part(game.nameOf(type), part.chunk(), convert(part, type)));
            }
        }
    }

    /** Returns an inactive entity of the components that this build has. */
    Entity build(EntityId id, Blueprints blueprints) {
        // A setting may hold a constant of a later build's, but not one that this build seems to have renamed.
        Pairing pairing = new Pairing(
                game.schema().declarations(), declarations(), member -> member.kind() == DeclaredMember.Kind.SETTING);
        boolean lenient = shaped
                && pairing.pairs().stream().allMatch(pair -> {
                    Pairing.Placed ours = pair.ours();
                    return ours == null
                            || ours.member().conflictWith(pair.theirs().member(), Demand.EVERY_SAVE, "", "") == null;
                });
        return blueprints.build(id, new Blueprint(record.blueprint().name(), known), lenient);
    }

    void loadInto(Replica replica) {
        List<Declaration> saved = declarations();
        requireNoneRenamed(saved, replica.dialect().own());
        List<FieldData> fields = new ArrayList<>();
        for (int place = 0; place < owners.size(); place++) {
            int id = place * Pairing.MAX_FIELDS;
            for (Field field : owners.get(place).fields.values()) {
                FieldKind kind = field.member().kind() == DeclaredMember.Kind.MAP ? FieldKind.MAP : FieldKind.VARIABLE;
                fields.add(new FieldData(id++, kind, field.viewers(), field.body()));
            }
        }
        new Restoration(replica).fromRecord(withAllSaved(replica.dialect().described()), saved, fields);
        if (!unknown.isEmpty()) {
            LOG.warn(
                    "'{}' was saved with {}, which this build lacks. Its state is kept",
                    replica.name(),
                    unknown.stream().map(Blueprint.Part::type).toList());
        }
    }

    /** Adds the components and settings that this build has no place for. */
    private Blueprint withAllSaved(Blueprint described) {
        List<Blueprint.Part> unclaimed = new ArrayList<>(known);
        List<Blueprint.Part> parts = new ArrayList<>();
        for (Blueprint.Part part : described.parts()) {
            Blueprint.Part saved = unclaimed.stream()
                    .filter(candidate -> candidate.type().equals(part.type()))
                    .findFirst()
                    .orElse(part);
            unclaimed.remove(saved);
            parts.add(
                    Blueprints.isFromLevel(part) || Blueprints.isFromLevel(saved)
                            ? part
                            : new Blueprint.Part(
                                    part.type(),
                                    part.chunk(),
                                    PlainSettings.overlay(part.settings(), saved.settings())));
        }
        parts.addAll(unknown);
        return new Blueprint(described.name(), parts);
    }

    /** A class that has only changed its name would otherwise be missing from the entity, with all that it saved. */
    private void requireNoneRenamed(List<Declaration> saved, List<Declaration> own) {
        List<Declaration> registered = game.schema().declarations();
        Pairing inGame = new Pairing(registered, saved, DeclaredMember::saved);
        Pairing inEntity = new Pairing(own, saved, DeclaredMember::saved);
        for (int place = 0; place < saved.size(); place++) {
            Declaration lost = saved.get(place);
            for (int other = 0; inGame.partnerOfTheirs(place) == null && other < registered.size(); other++) {
                Declaration gained = registered.get(other);
                List<DeclaredMember> shared = new ArrayList<>(gained.savedFieldsSharedWith(lost));
                // Without shapes, nothing says which components the saving build had, so only a full likeness counts.
                boolean alike = shaped
                        ? lost.head().unlike().stream().noneMatch(gained::isCalled)
                        : shared.size() == lost.savedFields().size();
                shared.removeIf(member -> inEntity.pairs().stream()
                        .anyMatch(pair -> pair.ours() != null
                                && pair.theirs().owner().equals(lost)
                                && pair.theirs().member().equals(member)));
                if (alike && !shared.isEmpty() && inGame.partnerOfOurs(other) == null && !game.isBuiltIn(gained)) {
                    throw new MalformedDataException(Conflicts.renamed(lost, gained, shared.get(0)));
                }
            }
        }
    }

    private List<Declaration> declarations() {
        return owners.stream().map(Owner::declaration).toList();
    }

    private void readDeclared(Declaration declaration, Map<String, SavedField> unread) {
        Owner owner = new Owner(declaration.head());
        owners.add(owner);
        for (DeclaredMember member : declaration.members()) {
            SavedField field = member.isField() ? unread.remove(declaration.name() + "." + member.name()) : null;
            if (field != null) {
                owner.fields.put(member.name(), new Field(member, field.viewers(), field.body()));
            } else if (member.kind() == DeclaredMember.Kind.SETTING) {
                owner.settings.add(member);
            }
        }
    }

    private void readShapeless(SavedField field) {
        int dot = field.name().lastIndexOf('.');
        String ownerName = field.name().substring(0, Math.max(0, dot));
        String name = field.name().substring(dot + 1);
        boolean chunk = record.blueprint().parts().stream()
                        .anyMatch(part -> part.chunk().equals(ownerName))
                || (game.componentNamed(ownerName) == null && game.chunkNamed(ownerName) != null);
        Owner owner = owner(chunk ? Declaration.Kind.CHUNK : Declaration.Kind.COMPONENT, ownerName);
        DeclaredMember member = new DeclaredMember(
                field.map() ? DeclaredMember.Kind.MAP : DeclaredMember.Kind.VARIABLE,
                name,
                List.of(),
                field.map() ? List.of(Shape.UNKNOWN, Shape.UNKNOWN) : List.of(Shape.UNKNOWN),
                true,
                Audience.valueOf(field.viewers().scope().name()),
                DeclaredMember.UNKNOWN_TRAITS);
        owner.fields.put(name, new Field(member, field.viewers(), field.body()));
    }

    private Owner owner(Declaration.Kind kind, String name) {
        Owner owner = find(kind, name);
        if (owner == null) {
            owner = new Owner(Head.of(kind, name, List.of()));
            owners.add(owner);
        }
        return owner;
    }

    private @Nullable Owner find(Declaration.Kind kind, String name) {
        return owners.stream()
                .filter(owner -> owner.head.kind() == kind && owner.head.name().equals(name))
                .findFirst()
                .orElse(null);
    }

    /** Runs a component's converter on its fields and its plain settings, and returns those settings. */
    private byte[] convert(Blueprint.Part part, Class<? extends Component> type) {
        int current = game.declarationOf(type).head().version();
        Owner owner = find(Declaration.Kind.COMPONENT, part.type());
        if (current == 1 && (owner == null || owner.head.version() == 1)) {
            return part.settings();
        }
        Owner converted = owner(Declaration.Kind.COMPONENT, part.type());
        boolean placed = Blueprints.isFromLevel(part);
        byte[] settings = placed ? new byte[0] : part.settings();
        int version = shaped && settings.length == 0
                ? converted.head.version()
                : PlainSettings.assumedVersion(settings, placed, type);
        if (version > current && !converted.fields.isEmpty()) {
            throw new MalformedDataException(part.type() + " was saved at version " + version
                    + ", but this build reads only up to version " + current);
        }
        if (version >= current) {
            return part.settings();
        }
        byte[] upgraded = PlainSettings.upgrade(
                settings,
                version,
                type,
                record.blueprint().name(),
                plain -> new ConvertedFields(converted.fields, plain, type, game),
                fields -> fields.requireWritesDeclared(shaped));
        Head head = converted.head;
        converted.head = new Head(head.kind(), head.name(), head.formerly(), current, head.unlike(), head.traits());
        converted.settings.clear();
        return placed ? part.settings() : upgraded;
    }
}
