package dev.replicheck.runtime.internal.settings;

import dev.replicheck.runtime.NetworkMap;
import dev.replicheck.runtime.NetworkVariable;
import dev.replicheck.runtime.entity.Component;
import dev.replicheck.runtime.entity.EntityRef;
import dev.replicheck.runtime.internal.codec.Constructors;
import dev.replicheck.runtime.internal.settings.SettingType.ListType;
import dev.replicheck.runtime.internal.settings.SettingType.MapType;
import dev.replicheck.runtime.internal.settings.SettingType.RecordType;
import dev.replicheck.runtime.internal.settings.SettingType.RefType;
import dev.replicheck.runtime.internal.settings.SettingType.TextType;
import dev.replicheck.runtime.internal.settings.SettingType.WordType;
import dev.replicheck.runtime.reflect.Length;
import dev.replicheck.runtime.reflect.Range;
import dev.replicheck.runtime.reflect.Setting;
import dev.replicheck.runtime.reflect.Validate;
import dev.replicheck.runtime.reflect.Validator;
import dev.replicheck.runtime.reflect.Visibility;
import java.lang.invoke.MethodType;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.RecordComponent;
import java.lang.reflect.Type;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Reads the annotations of a class, and refuses those that could not work. */
final class Markup {
    private static final Pattern NAME = Pattern.compile("(?!xmlns$)[\\p{L}_][\\p{L}0-9_]*");

    private final List<Class<?>> enclosingRecords = new ArrayList<>();

    private Markup() {}

    /** Returns the settings, a superclass's first and then by name, since the JVM gives fields in no promised order. */
    static List<SettingMember> settingsOf(Class<?> type) {
        if (type == Component.class) {
            return List.of();
        }
        List<SettingMember> own = new ArrayList<>();
        for (Field field : type.getDeclaredFields()) {
            try {
                if (field.isAnnotationPresent(Setting.class)) {
                    own.add(setting(field));
                } else if (Stream.of(Range.class, Length.class, Validate.class).anyMatch(field::isAnnotationPresent)) {
                    throw new IllegalArgumentException("its limits do nothing without @Setting");
                }
            } catch (IllegalArgumentException e) {
                throw new IllegalArgumentException(
                        type.getSimpleName() + "." + field.getName() + " cannot be a setting: " + e.getMessage(), e);
            }
        }
        own.sort(Comparator.comparing(SettingMember::name));
        return Stream.concat(settingsOf(type.getSuperclass()).stream(), own.stream())
                .toList();
    }

    /** Returns the type of values of a class, with only the limits that its own members have. */
    static SettingType typeOf(Class<?> type) {
        return new Markup().type(type, Bounds.ALL, Bounds.ANY_LENGTH);
    }

    private static SettingMember setting(Field field) {

        if (Modifier.isStatic(field.getModifiers())) {
            throw new IllegalArgumentException("it is static");
        }
        SettingMember member = new Markup().member(field, Bounds.ALL);
        if (Modifier.isFinal(field.getModifiers()) && member.isPlain()) {
            throw new IllegalArgumentException("it is final");
        }
        if (ComponentSchema.RESERVED.contains(member.name())) {
            throw new IllegalArgumentException(
                    "files use '" + member.name() + "' themselves; give it another with @Setting(name = ...)");
        }
        return member;
    }

    private SettingMember member(Field field, Bounds outerRange) {
        field.setAccessible(true);
        Setting setting = field.getAnnotation(Setting.class);
        Range range = field.getAnnotation(Range.class);
        Length length = field.getAnnotation(Length.class);
        Validate validate = field.getAnnotation(Validate.class);
        SettingType type = type(
                field.getType() == NetworkVariable.class && field.getGenericType() instanceof ParameterizedType generic
                        ? generic.getActualTypeArguments()[0]
                        : field.getGenericType(),
                range == null ? outerRange : new Bounds(range.min(), range.max()),
                length == null
                        ? Bounds.ANY_LENGTH
                        : new Bounds(
                                length.min(),
                                length.max() == Integer.MAX_VALUE ? Double.POSITIVE_INFINITY : length.max()));
        if (range != null && !holdsNumbers(type)) {
            throw new IllegalArgumentException("@Range needs a number, and " + field.getName() + " holds none");
        }
        if (length != null && !(type instanceof TextType || type instanceof ListType || type instanceof MapType)) {
            throw new IllegalArgumentException("@Length needs a string, a list or a map");
        }
        String name = setting == null || setting.name().isEmpty() ? field.getName() : setting.name();
        if (!NAME.matcher(name).matches()) {
            throw new IllegalArgumentException("'" + name + "' is not a name that every file format can hold");
        }
        Validator<Object> validator = validate == null ? null : validator(validate.value(), type);
        return setting == null
                ? new SettingMember(name, type, field, validator, "", Visibility.EDITABLE, "")
                : new SettingMember(
                        name,
                        type,
                        field,
                        validator,
                        setting.description(),
                        setting.visibility(),
                        setting.visibleWhen());
    }

    private SettingType type(Type type, Bounds range, Bounds length) {
        if (type instanceof ParameterizedType generic) {
            Type[] arguments = generic.getActualTypeArguments();
            if (generic.getRawType() == EntityRef.class) {
                return new RefType(arguments[0] instanceof Class<?> target ? target : Component.class);
            }
            if (generic.getRawType() == List.class) {
                return new ListType(type(arguments[0], range, Bounds.ANY_LENGTH), length);
            }
            if (generic.getRawType() == Map.class || generic.getRawType() == NetworkMap.class) {
                SettingType keys = type(arguments[0], Bounds.ALL, Bounds.ANY_LENGTH);
                return new MapType(keys, type(arguments[1], range, Bounds.ANY_LENGTH), length);
            }
        } else if (type instanceof Class<?> plain) {
            Class<?> boxed = MethodType.methodType(plain).wrap().returnType();
            NumberType number = NumberType.of(boxed, range);
            if (number != null) {
                return number;
            }
            if (boxed == String.class) {
                return new TextType(length);
            }
            if (boxed == Boolean.class || boxed == UUID.class || boxed.isEnum()) {
                return new WordType(boxed);
            }
            if (boxed.isRecord()) {
                return recordType(boxed, range);
            }
        }
        throw new IllegalArgumentException("files cannot hold a " + type.getTypeName() + "; use a boolean, a number,"
                + " String, an enum, UUID, Duration, EntityRef, or a record, List or Map of these");
    }

    private RecordType recordType(Class<?> type, Bounds range) {
        if (enclosingRecords.contains(type)) {
            throw new IllegalArgumentException(type.getSimpleName() + " contains itself");
        }
        enclosingRecords.add(type);
        try {
            List<SettingMember> members = new ArrayList<>();

            for (RecordComponent part : type.getRecordComponents()) {
                members.add(member(type.getDeclaredField(part.getName()), range));
            }
            if (members.isEmpty()
                    || members.stream().anyMatch(member -> !member.visibleWhen().isEmpty())) {
                throw new IllegalArgumentException(
                        type.getSimpleName() + " must have at least one member, and none with visibleWhen");
            }

            return new RecordType(type, List.copyOf(members), Constructors.canonical(type));
        } catch (ReflectiveOperationException e) {
            throw new IllegalArgumentException("cannot read the record " + type.getName(), e);
        } finally {
            enclosingRecords.remove(type);
        }
    }

    @SuppressWarnings("unchecked") // Its parameter is checked against the setting's type here.
    private static Validator<Object> validator(Class<? extends Validator<?>> validator, SettingType type) {
        for (Method method : validator.getMethods()) {
            if (method.getName().equals("problemWith")
                    && !method.isBridge()
                    && method.getParameterTypes()[0].isAssignableFrom(type.javaType())) {
                return (Validator<Object>)
                        Constructors.withoutArguments(validator).get();
            }
        }
        throw new IllegalArgumentException(validator.getSimpleName() + " does not validate a "
                + type.javaType().getSimpleName());
    }

    private static boolean holdsNumbers(SettingType type) {
        if (type instanceof ListType list) {
            return holdsNumbers(list.item());
        }
        if (type instanceof MapType map) {
            return holdsNumbers(map.values());
        }
        if (type instanceof RecordType record) {
            return record.members().stream().anyMatch(member -> holdsNumbers(member.type()));
        }
        return type instanceof NumberType;
    }
}
