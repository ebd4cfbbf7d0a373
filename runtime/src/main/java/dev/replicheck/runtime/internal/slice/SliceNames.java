package dev.replicheck.runtime.internal.slice;

import dev.replicheck.runtime.entity.Component;
import dev.replicheck.runtime.internal.document.ErrorText;
import dev.replicheck.runtime.internal.document.Origin;
import dev.replicheck.runtime.internal.settings.ComponentSchema;
import dev.replicheck.runtime.reflect.ComponentTypes;
import dev.replicheck.runtime.slice.Format;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The rules for the names of slices, entities and components. */
public final class SliceNames {
    private static final Pattern ENTITY = Pattern.compile("(?![#\\p{Z}])[^/\\p{Cc}\\p{Cs}]{1,128}(?<!\\p{Z})");
    private static final Pattern SLICE_STEP = Pattern.compile("[\\p{L}\\p{N}_][\\p{L}\\p{N}_. -]{0,127}");
    private static final Pattern LABEL = Pattern.compile("-[A-Za-z0-9_]{1,64}");

    private SliceNames() {}

    /** Checks the name of an entity or an instance. */
    public static String entity(String name, Origin origin) {
        if (!ENTITY.matcher(name).matches()) {
            throw origin.refuse(
                    "",
                    ErrorText.quote(name) + " is not a valid name: it takes 1 to 128 characters, with no '/', no '#' at"
                            + " the start and no space at either end");
        }
        return name;
    }

    /** Checks a slice's name, which must not lead out of its library, and drops any extension. */
    public static String slice(String name, Origin origin) {
        if (!Stream.of(name.split("/", -1)).allMatch(SLICE_STEP.asMatchPredicate())) {
            throw origin.refuse(
                    "",
                    ErrorText.quote(name) + " is not a valid slice name: it is a path from the library's root,"
                            + " such as 'ships/gun'");
        }
        return Format.ofFile(name)
                .map(format ->
                        name.substring(0, name.length() - format.extension().length()))
                .orElse(name);
    }

    /** Returns the schema of the type that a key such as {@code Gun} or {@code Gun-left} names. */
    public static ComponentSchema schemaOfKey(ComponentTypes types, String key, Origin origin, String entity) {
        String label = label(key);
        String type = key.substring(0, key.length() - label.length());
        if (!label.isEmpty() && !LABEL.matcher(label).matches()) {
            throw origin.refuse(
                    entity, "the label in " + ErrorText.quote(key) + " must be letters, digits and underscores");
        }
        return ComponentSchema.of(types.find(type)
                .orElseThrow(() -> origin.refuse(entity, ErrorText.unknown("component", type, types.names()))));
    }

    /** Returns the schema of a class that must be registered. */
    public static ComponentSchema schemaOf(ComponentTypes types, Class<? extends Component> type, String entity) {
        ComponentSchema schema = ComponentSchema.of(type);
        if (!types.find(schema.name()).equals(Optional.of(type))) {
            throw Origin.NONE.refuse(entity, type.getName() + " is not a registered component type");
        }
        return schema;
    }

    /** Returns the first of {@code Gun}, {@code Gun-2}, {@code Gun-3} and so on that is not taken. */
    public static String freeKey(ComponentSchema schema, Predicate<String> taken) {
        String key = schema.name();
        for (int number = 2; taken.test(key); number++) {
            key = schema.name() + "-" + number;
        }
        return key;
    }

    /** Returns a key's dash and what follows it, or an empty string. */
    static String label(String key) {
        int dash = key.indexOf('-');
        return dash < 0 ? "" : key.substring(dash);
    }
}
