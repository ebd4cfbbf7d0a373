package dev.replicheck.runtime.internal.settings;

import dev.replicheck.runtime.codec.MalformedDataException;
import dev.replicheck.runtime.entity.Component;
import dev.replicheck.runtime.internal.codec.Shape;
import dev.replicheck.runtime.internal.codec.TypeRef;
import dev.replicheck.runtime.internal.codec.ValueTypes;
import dev.replicheck.runtime.internal.document.Cbor;
import dev.replicheck.runtime.internal.document.Origin;
import dev.replicheck.runtime.internal.document.Value;
import dev.replicheck.runtime.internal.schema.DeclaredMember;
import dev.replicheck.runtime.internal.settings.SettingType.ListType;
import dev.replicheck.runtime.internal.settings.SettingType.MapType;
import dev.replicheck.runtime.internal.settings.SettingType.RecordType;
import dev.replicheck.runtime.reflect.InvalidDataException;
import dev.replicheck.runtime.reflect.SavedFields;
import dev.replicheck.runtime.reflect.Visibility;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Function;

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

    /** Configures a component. If {@code lenient}, a setting keeps its default in place of a constant that is unknown here. */
    public static void apply(byte[] bytes, Component component, String entity, boolean lenient) {

        ComponentSchema schema = ComponentSchema.of(component.getClass());
        String owner = entity + "/" + schema.name();
        try {
            SavedComponent saved = new SavedComponent(Cbor.read("", bytes), owner);
            saved.upgrade(schema);
            Map<String, Value> settings = declared(saved.settings(), schema.settings(), owner, lenient);
            schema.apply(component, schema.parse(settings, owner, Refs.BY_ID), owner, leaf -> Refs.BY_ID);
        } catch (InvalidDataException e) {
            MalformedDataException refusal = new MalformedDataException("Cannot configure " + e.getMessage());
            refusal.addSuppressed(e);
            throw refusal;
        }
    }

    /**
     * Shows a component to a person, as in {@code Gun damage=5 muzzle={"x": 0.0, "y": 0.0, "z": 1.0}}. Hidden settings are
     * left out, and no limit is checked.
     */
    public static String describe(Component component) {
        ComponentSchema schema = ComponentSchema.of(component.getClass());
        StringBuilder line = new StringBuilder(schema.name());
        for (SettingMember setting : schema.settings()) {
            FieldPath field = schema.field(setting.name(), Origin.NONE, schema.name());
            if (setting.isPlain() && schema.visibility(component, field) != Visibility.HIDDEN) {
                line.append(' ').append(setting.name()).append('=').append(show(setting, component));
            }
        }
        return line.toString();
    }

    private static String show(SettingMember setting, Component component) {
        try {
            return setting.type()
                    .write(setting.get(component), setting.name(), Refs.BY_ID)
                    .toString();
        } catch (InvalidDataException unwritable) {
            return "(" + unwritable.reason() + ")";
        }
    }

    /** Declares each plain setting. An enum's can gain constants, and any other must keep its type. */
    public static List<DeclaredMember> declare(Class<? extends Component> type) {
        List<DeclaredMember> members = new ArrayList<>();
        for (FieldPath leaf : ComponentSchema.of(type).leaves()) {
            SettingType setting = leaf.member().type();
            Class<?> raw = setting.javaType();
            if (leaf.setting().isPlain()) {
                Shape shape = raw.isEnum()
                        ? new ValueTypes().of(TypeRef.of(raw)).shape()
                        : Shape.custom(setting.shape(), null);
                members.add(DeclaredMember.setting(leaf.path(), shape));
            }
        }
        return members;
    }

    /** Returns the values, as JSON, that a new component has for its plain settings, by the paths of their leaves. */
    public static Map<String, String> defaults(Component blank) {
        ComponentSchema schema = ComponentSchema.of(blank.getClass());
        Map<String, String> defaults = new LinkedHashMap<>();
        for (SettingMember setting : schema.settings()) {
            try {
                schema.capture(blank, schema.name(), Refs.BY_ID, each -> each.isPlain() && each.equals(setting))
                        .forEach((leaf, value) -> defaults.put(leaf, value.toString()));
            } catch (InvalidDataException e) {
                // It has no valid default, so a level that leaves it out is refused when it is loaded.
                defaults.remove(setting.name());
            }
        }
        return defaults;
    }

    /**
     * Returns the version that settings were saved at. If a record has none and no shapes either, only a class without
     * settings is known never to have been converted.
     *
     * @param placed whether a level places the entity, so that its plain settings were not saved
     */
    public static int assumedVersion(byte[] bytes, boolean placed, Class<? extends Component> type) {
        ComponentSchema schema = ComponentSchema.of(type);
        if (bytes.length > 0) {
            return new SavedComponent(Cbor.read("", bytes), schema.name()).version();
        }
        return schema.settings().stream().anyMatch(setting -> placed || !setting.isPlain()) ? schema.version() : 1;
    }

    /**
     * Runs a class's converter from a version, on what {@code view} makes of the settings, and returns those.
     *
     * @param check sees the view after the last step
     */
    public static <V extends SavedFields> byte[] upgrade(
            byte[] bytes,
            int version,
            Class<? extends Component> type,
            String entity,
            Function<SavedComponent, V> view,
            Consumer<V> check) {
        ComponentSchema schema = ComponentSchema.of(type);
        String owner = entity + "/" + schema.name();
        try {
            SavedComponent saved =
                    new SavedComponent(bytes.length == 0 ? Value.object(Map.of()) : Cbor.read("", bytes), owner);
            V viewed = view.apply(saved);
            schema.upgrade(viewed, version, Origin.NONE, owner);
            check.accept(viewed);
            Map<String, Value> settings = declared(
                    saved.settings(),
                    schema.settings().stream().filter(SettingMember::isPlain).toList(),
                    owner,
                    false);
            if (settings.isEmpty()) {
                return new byte[0];
            }
            settings.put(ComponentSchema.VERSION, Value.ofInteger(schema.version()));
            return Cbor.write(Value.object(settings));
        } catch (InvalidDataException e) {
            throw new MalformedDataException("Cannot convert " + e.getMessage(), e);
        }
    }

    /** Returns a component's settings with those that were saved on top, so that the ones unknown here are kept. */
    public static byte[] overlay(byte[] own, byte[] saved) {
        if (own.length == 0 || saved.length == 0 || Arrays.equals(own, saved)) {
            return saved.length == 0 ? own : saved;
        }
        Map<String, Value> all = Cbor.read("", own).members("");
        all.putAll(Cbor.read("", saved).members(""));
        return Cbor.write(Value.object(all));
    }

    /** Nobody can mend a record as they would a file, so what the code has dropped, at any depth, is no error. */
    private static Map<String, Value> declared(
            Map<String, Value> saved, List<SettingMember> members, String owner, boolean lenient) {
        Map<String, Value> kept = new LinkedHashMap<>();
        for (SettingMember member : members) {
            Value value = saved.get(member.name());
            if (value != null && !(lenient && isUnknownConstant(value, member))) {
                kept.put(member.name(), declared(value, member.type(), owner + "." + member.name(), lenient));
            }
        }
        return kept;
    }

    private static boolean isUnknownConstant(Value saved, SettingMember member) {
        Object[] constants = member.type().javaType().getEnumConstants();
        return constants != null
                && Arrays.stream(constants)
                        .noneMatch(constant ->
                                Value.of(((Enum<?>) constant).name()).equals(saved));
    }

    private static Value declared(Value saved, SettingType type, String path, boolean lenient) {
        if (type instanceof RecordType record) {
            return Value.object(declared(saved.members(path), record.members(), path, lenient));
        }
        if (type instanceof ListType list) {
            return Value.list(saved.items(path).stream()
                    .map(item -> declared(item, list.item(), path, false))
                    .toList());
        }
        if (type instanceof MapType map) {
            return Value.list(saved.items(path).stream()
                    .map(item -> {
                        Map<String, Value> entry = item.members(path);
                        entry.computeIfPresent("value", (name, value) -> declared(value, map.values(), path, false));
                        return Value.object(entry);
                    })
                    .toList());
        }
        return saved;
    }
}
