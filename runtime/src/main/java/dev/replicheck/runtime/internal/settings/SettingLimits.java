package dev.replicheck.runtime.internal.settings;

import dev.replicheck.runtime.Audience;
import dev.replicheck.runtime.codec.MalformedDataException;
import dev.replicheck.runtime.internal.codec.Shape;
import dev.replicheck.runtime.internal.codec.ShapeChanges.Demand;
import dev.replicheck.runtime.internal.codec.TypeRef;
import dev.replicheck.runtime.internal.codec.ValueTypes;
import dev.replicheck.runtime.internal.schema.DeclaredMember;
import dev.replicheck.runtime.internal.settings.SettingType.ListType;
import dev.replicheck.runtime.internal.settings.SettingType.MapType;
import dev.replicheck.runtime.internal.settings.SettingType.RecordType;
import dev.replicheck.runtime.internal.settings.SettingType.RefType;
import dev.replicheck.runtime.internal.settings.SettingType.TextType;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a setting accepts, as one member for it and for each value inside it, such as {@code slots[].count}. The limits
 * are the members' traits.
 */
public final class SettingLimits {
    /** Ends the path of a list's or a map's items. */
    public static final String ITEMS = "[]";

    private static final String RANGE = "range";
    private static final String LENGTH = "length";
    private static final String VALIDATED = "validated";
    private static final Shape REFERENCE = Shape.custom("EntityRef", null);

    private SettingLimits() {}

    public static List<DeclaredMember> of(SettingMember setting) {
        List<DeclaredMember> all = new ArrayList<>();
        add(setting.name(), setting.type(), setting.validator() != null, all);
        return all;
    }

    /** Returns the path of what holds a value, which is empty for a setting itself. */
    public static String parentOf(String path) {
        return path.endsWith(ITEMS) ? path.substring(0, path.length() - ITEMS.length()) : FieldPath.parent(path);
    }

    /** Returns whether a save must have the value whatever the defaults, since items are never filled in. */
    public static boolean isRequiredOfItems(DeclaredMember member) {
        return member.name().contains(ITEMS) && !member.valueShape().equals(REFERENCE);
    }

    /** Lists the ways in which a value accepts less than it did. */
    public static List<String> narrowings(String fullName, DeclaredMember now, DeclaredMember before) {
        if (now.conflictWith(before, Demand.EVERY_SAVE, "", "") != null || losesConstant(now, before)) {
            return List.of(fullName + " " + now.comparedWith(before, "now", "before"));
        }
        List<String> found = new ArrayList<>();
        for (String limit : List.of(RANGE, LENGTH)) {
            Bounds own = boundsOf(now, limit);
            Bounds other = boundsOf(before, limit);
            if (own != null && (other == null || own.min() > other.min() || own.max() < other.max())) {
                found.add("The " + limit + " of " + fullName + " is " + own + " now and "
                        + (other == null ? "unlimited" : other) + " before");
            }
        }
        if (now.traits().contains(VALIDATED) && !before.traits().contains(VALIDATED)) {
            found.add(fullName + " has @Validate now and not before");
        }
        return found;
    }

    /** Settings hold a constant by its present name alone, and an item has no default to fall back on. */
    private static boolean losesConstant(DeclaredMember now, DeclaredMember before) {
        List<Shape.Part> constants = now.valueShape().parts();
        return before.valueShape().parts().stream()
                .map(Shape.Part::name)
                .filter(name -> constants.stream().noneMatch(own -> own.name().equals(name)))
                .anyMatch(name -> now.name().contains(ITEMS)
                        || constants.stream().anyMatch(own -> own.formerly().contains(name)));
    }

    private static void add(String path, SettingType type, boolean validated, List<DeclaredMember> all) {
        List<String> limits = new ArrayList<>(validated ? List.of(VALIDATED) : List.of());
        List<DeclaredMember> inner = new ArrayList<>();
        Class<?> raw = type.javaType();
        Shape shape = Shape.custom(raw.getSimpleName(), null);
        if (type instanceof RecordType record) {
            shape = Shape.custom("Record", null);
            record.members()
                    .forEach(part -> add(path + "." + part.name(), part.type(), part.validator() != null, inner));
        } else if (type instanceof ListType list) {
            addBounds(LENGTH, list.length(), Bounds.ANY_LENGTH, limits);
            add(path + ITEMS, list.item(), false, inner);
        } else if (type instanceof MapType map) {
            addBounds(LENGTH, map.length(), Bounds.ANY_LENGTH, limits);
            add(path + ".key" + ITEMS, map.keys(), false, inner);
            add(path + ITEMS, map.values(), false, inner);
        } else if (!(type instanceof RefType)) {
            shape = raw == Duration.class
                    ? shape
                    : new ValueTypes().of(TypeRef.of(raw)).shape();
            addBounds(RANGE, type.range(), Bounds.ALL, limits);
            if (type instanceof TextType text) {
                addBounds(LENGTH, text.length(), Bounds.ANY_LENGTH, limits);
            }
        }
        all.add(new DeclaredMember(
                DeclaredMember.Kind.SETTING, path, List.of(), List.of(shape), false, Audience.EVERYONE, limits));
        all.addAll(inner);
    }

    private static void addBounds(String limit, Bounds bounds, Bounds none, List<String> limits) {
        if (!bounds.equals(none)) {
            limits.add(limit + " " + bounds.min() + " " + bounds.max());
        }
    }

    private static @Nullable Bounds boundsOf(DeclaredMember member, String limit) {
        for (String trait : member.traits()) {
            String[] words = trait.split("\\s+", 3);
            try {
                if (words[0].equals(limit)) {
                    return new Bounds(Double.parseDouble(words[1]), Double.parseDouble(words[2]));
                }
            } catch (IllegalArgumentException | IndexOutOfBoundsException e) {
                throw new MalformedDataException("'" + trait + "' of " + member.name() + " needs a min and a max", e);
            }
        }
        return null;
    }
}
