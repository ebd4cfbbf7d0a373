package dev.replicheck.testkit.internal.plan;

import java.lang.reflect.Constructor;
import java.lang.reflect.Method;
import java.lang.reflect.RecordComponent;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Reflection on the enums and records that plans name. */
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

    static Object construct(String typeName, List<Object> components) {
        Class<?> type = load(typeName);
        if (!type.isRecord()) {
            throw new PlanMismatch(typeName + " is not a record");
        }
        try {
            Constructor<?> canonical = type.getDeclaredConstructor(Arrays.stream(type.getRecordComponents())
                    .map(RecordComponent::getType)
                    .toArray(Class<?>[]::new));
            canonical.setAccessible(true);
            return canonical.newInstance(components.toArray());
        } catch (ReflectiveOperationException | IllegalArgumentException e) {
            throw new PlanMismatch(typeName + " cannot be made from " + components, e);
        }
    }

    /** The name by which the test's own source can refer to the type. */
    static String sourceName(String typeName) {
        Class<?> type = load(typeName);
        return Objects.requireNonNullElse(type.getCanonicalName(), type.getSimpleName());
    }
}
