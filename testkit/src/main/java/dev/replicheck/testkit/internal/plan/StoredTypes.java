package dev.replicheck.testkit.internal.plan;

import dev.replicheck.runtime.internal.codec.Constructors;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.RecordComponent;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Reflection on the enums, records and lists that plans hold. */
final class StoredTypes {
    private StoredTypes() {}

    /** Loads without initialising, so that naming a class in a file runs none of its code. */
    static Class<?> load(String name) {
        try {
            return Class.forName(name, false, Thread.currentThread().getContextClassLoader());
        } catch (ClassNotFoundException | NoClassDefFoundError e) {
            throw new PlanMismatch("there is no class " + name, e);
        }
    }

    static Object constant(String type, String name) {
        Object[] constants = load(type).getEnumConstants();
        if (constants != null) {
            for (Object constant : constants) {
                if (((Enum<?>) constant).name().equals(name)) {
                    return constant;
                }
            }
        }
        throw new PlanMismatch(type + " has no constant " + name);
    }

    static List<@Nullable Object> components(Record record) {
        List<@Nullable Object> values = new ArrayList<>();
        for (RecordComponent component : record.getClass().getRecordComponents()) {
            try {
                Method accessor = component.getAccessor();
                accessor.setAccessible(true);
                values.add(accessor.invoke(record));
            } catch (ReflectiveOperationException e) {
                throw new IllegalArgumentException("Cannot read " + component + " of " + record.getClass(), e);
            }
        }
        return values;
    }

    static Object construct(Class<?> type, List<Object> components) {
        if (!type.isRecord()) {
            throw new PlanMismatch(type.getName() + " is not a record");
        }
        try {
            return Constructors.canonical(type).newInstance(components.toArray());
        } catch (ReflectiveOperationException | IllegalArgumentException e) {
            throw new PlanMismatch(type.getName() + " cannot be made from " + components, e);
        }
    }

    /**
     * A new list of the model's class, since a step may take it as that. The JDK's hidden classes, which no step can
     * name, give way to the {@code ArrayList} that a replay has. Any other that cannot be made is taken to be immutable.
     */
    static List<?> listLike(List<?> model, List<Object> elements) {
        Class<?> type = model.getClass();
        if (type == ArrayList.class || (type.getClassLoader() == null && !Modifier.isPublic(type.getModifiers()))) {
            return new ArrayList<>(elements);
        }
        try {
            return (List<?>) type.getConstructor(Collection.class).newInstance(elements);
        } catch (ReflectiveOperationException e) {
            return model;
        }
    }

    /** The name by which the test's own source can refer to the type. */
    static String sourceName(String typeName) {
        Class<?> type = load(typeName);
        return Objects.requireNonNullElse(type.getCanonicalName(), type.getSimpleName());
    }
}
