package dev.replicheck.testkit.internal.invariant;

import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A part of a value that has no parts itself, as a number.
 *
 * @param path where in the value it is; all elements of a list have the same
 * @param isNumber whether the number has an order, or is a hash
 * @param isConstant whether it is one of a fixed few, as of an enum
 */
record NumericPart(String path, double value, boolean isNumber, boolean isConstant) {
    private static final int DEEPEST = 4;
    private static final int MOST_LEAVES = 32;

    /** Fields are read and no method is called, so none of the user's code runs. The JDK's classes stay closed. */
    private static final ClassValue<List<Field>> FIELDS = new ClassValue<>() {
        @Override
        protected List<Field> computeValue(Class<?> type) {
            return Arrays.stream(type.getDeclaredFields())
                    .filter(it -> (it.getModifiers() & (Modifier.STATIC | Modifier.TRANSIENT)) == 0)
                    .filter(it -> !it.isSynthetic() && it.trySetAccessible())
                    .sorted(Comparator.comparing(Field::getName))
                    .toList();
        }
    };

    static List<NumericPart> allOf(String path, @Nullable Object value) {
        List<NumericPart> leaves = new ArrayList<>(2);
        collect(path, value, 0, leaves);
        return leaves;
    }

    @SuppressWarnings("EnumOrdinal") // stages are mostly declared in their order, and nothing is lost if not
    private static void collect(String path, @Nullable Object value, int depth, List<NumericPart> leaves) {
        if (value == null || depth > DEEPEST || leaves.size() >= MOST_LEAVES) {
            return;
        }
        if (value instanceof Number number) {
            leaves.add(number(path, number.doubleValue()));
        } else if (value instanceof Enum<?> constant) {
            leaves.add(new NumericPart(path, constant.ordinal(), true, true));
        } else if (value instanceof Boolean flag) {
            leaves.add(new NumericPart(path, flag ? 1 : 0, true, true));
        } else if (value instanceof Character letter) {
            leaves.add(number(path, letter));
        } else if (value instanceof Duration span) {
            leaves.add(number(path, span.getSeconds() + span.getNano() / 1e9));
        } else if (value instanceof String text) {
            leaves.add(new NumericPart(path, text.hashCode(), false, false));
            leaves.add(number(path + " length", text.length()));
        } else if (value instanceof byte[] bytes) {
            leaves.add(new NumericPart(path, Arrays.hashCode(bytes), false, false));
            leaves.add(number(path + " length", bytes.length));
        } else if (value instanceof Optional<?> optional) {
            collect(path, optional.orElse(null), depth + 1, leaves);
        } else if (value instanceof Map<?, ?> map) {
            leaves.add(number(path + " size", map.size()));
        } else if (value instanceof Collection<?> collection) {
            leaves.add(number(path + " size", collection.size()));
            // The order of any other collection may differ from one JVM to the next.
            if (collection instanceof List<?> list) {
                list.stream().limit(MOST_LEAVES).forEach(it -> collect(path + "[]", it, depth + 1, leaves));
            }
        } else {
            for (Field field : FIELDS.get(value.getClass())) {
                collect(path + "." + field.getName(), read(field, value), depth + 1, leaves);
            }
        }
    }

    private static NumericPart number(String path, double value) {
        return new NumericPart(path, Double.isFinite(value) ? value : 0, true, false);
    }

    private static @Nullable Object read(Field field, Object owner) {
        try {
            return field.get(owner);
        } catch (IllegalAccessException e) {
            throw new LinkageError(field + " was made accessible", e);
        }
    }
}
