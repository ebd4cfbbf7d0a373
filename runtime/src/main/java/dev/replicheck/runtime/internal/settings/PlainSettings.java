package dev.replicheck.runtime.internal.settings;

import dev.replicheck.runtime.codec.MalformedDataException;
import dev.replicheck.runtime.entity.Component;
import dev.replicheck.runtime.internal.document.Cbor;
import dev.replicheck.runtime.internal.document.Value;
import dev.replicheck.runtime.internal.settings.SettingType.ListType;
import dev.replicheck.runtime.internal.settings.SettingType.MapType;
import dev.replicheck.runtime.internal.settings.SettingType.RecordType;
import dev.replicheck.runtime.reflect.InvalidDataException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/**
 * A component's plain settings as they go with a spawn and into a record. They carry their version, so a record is
 * upgraded by the same converters as a file. Replicated settings stay out, since their audience may be narrower.
 */
public final class PlainSettings {
    private PlainSettings() {}

    public static byte[] encode(Component component, String entity) {
        ComponentSchema schema = ComponentSchema.of(component.getClass());
        Map<String, Value> leaves =
                schema.capture(component, entity + "/" + schema.name(), Refs.BY_ID, SettingMember::isPlain);
        return Cbor.write(schema.nest(leaves));
    }

    public static void apply(byte[] bytes, Component component, String entity) {

        ComponentSchema schema = ComponentSchema.of(component.getClass());
        String owner = entity + "/" + schema.name();
        try {
            SavedComponent saved = new SavedComponent(Cbor.read("", bytes), owner);
            saved.upgrade(schema);
            Map<String, Value> settings = declared(saved.settings(), schema.settings(), owner);
            schema.apply(component, schema.parse(settings, owner, Refs.BY_ID), owner, leaf -> Refs.BY_ID);
        } catch (InvalidDataException e) {
            MalformedDataException refusal = new MalformedDataException("Cannot configure " + e.getMessage());
            refusal.addSuppressed(e);
            throw refusal;
        }
    }

    /** Describes what two nodes must agree on to read each other's settings. It is empty if there are none. */
    public static String shape(Class<? extends Component> type) {
        ComponentSchema schema = ComponentSchema.of(type);
        String leaves = schema.leaves().stream()
                .filter(leaf -> leaf.setting().isPlain())
                .map(leaf -> leaf.path() + ":" + leaf.member().type().shape())
                .collect(Collectors.joining(","));
        return leaves.isEmpty() ? "" : schema.version() + ":" + leaves;
    }

    /** Nobody can mend a record as they would a file, so what the code has dropped, at any depth, is no error. */
    private static Map<String, Value> declared(Map<String, Value> saved, List<SettingMember> members, String owner) {
        Map<String, Value> kept = new LinkedHashMap<>();
        for (SettingMember member : members) {
            Value value = saved.get(member.name());
            if (value != null) {
                kept.put(member.name(), declared(value, member.type(), owner + "." + member.name()));
            }
        }
        return kept;
    }

    private static Value declared(Value saved, SettingType type, String path) {
        if (type instanceof RecordType record) {
            return Value.object(declared(saved.members(path), record.members(), path));
        }
        if (type instanceof ListType list) {
            return Value.list(saved.items(path).stream()
                    .map(item -> declared(item, list.item(), path))
                    .toList());
        }
        if (type instanceof MapType map) {
            return Value.list(saved.items(path).stream()
                    .map(item -> {
                        Map<String, Value> entry = item.members(path);
                        entry.computeIfPresent("value", (name, value) -> declared(value, map.values(), path));
                        return Value.object(entry);
                    })
                    .toList());
        }
        return saved;
    }
}
