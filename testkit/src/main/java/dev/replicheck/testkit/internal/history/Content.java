package dev.replicheck.testkit.internal.history;

import dev.replicheck.testkit.internal.run.Failure;
import java.lang.reflect.Array;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * What a user's value held at one time. Contents are equal if the values held the same, whatever their own {@code
 * hashCode} says and however they change later.
 */
public final class Content {
    private static final int DEEPEST = 300;
    private static final int LONGEST_TEXT = 160;
    private static final int BYTES_OF_A_PART = 48;
    private static final Pattern IDENTITY_HASH = Pattern.compile("[\\w;]@[0-9a-f]{1,8}\\b");

    /** The fields that make up a record or a user's class. Empty for a class that cannot be looked into. */
    private static final ClassValue<Optional<List<Field>>> FIELDS = new ClassValue<>() {
        @Override
        protected Optional<List<Field>> computeValue(Class<?> type) {
            return fieldsOf(type);
        }
    };

    private final Object tree;
    private final long bytes;

    private Content(@Nullable Object value, boolean exact) {
        Copier copier = new Copier(exact);
        tree = copier.copy(value);
        bytes = copier.bytes;
    }

    /** For answers and keys. A class's own {@code equals} counts, a set has no order, and 1 equals 1L. */
    public static Content of(@Nullable Object value) {
        return new Content(value, false);
    }

    /** For states and operations, which are the same only if no model could tell them apart. */
    static Content exact(@Nullable Object value) {
        return new Content(value, true);
    }

    /** A value on one short line: as it prints itself, unless that shows an address in place of its content. */
    public static String text(@Nullable Object value) {
        String text = value instanceof String ? "\"" + value + "\"" : String.valueOf(value);
        if (IDENTITY_HASH.matcher(text).find() && !(value instanceof String)) {
            text = exact(value).tree.toString();
        }
        text = text.replace("\r", "\\r").replace("\n", "\\n");
        return text.length() <= LONGEST_TEXT
                ? text
                : text.substring(0, LONGEST_TEXT / 2) + "..." + text.substring(text.length() - LONGEST_TEXT / 2);
    }

    /** Roughly what the value and this copy take on the heap. */
    long bytes() {
        return bytes;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Content it && tree.equals(it.tree);
    }

    @Override
    public int hashCode() {
        return tree.hashCode();
    }

    private static Optional<List<Field>> fieldsOf(Class<?> type) {
        List<Field> fields = new ArrayList<>();
        for (Class<?> it = type; it != Object.class && it != Record.class; it = it.getSuperclass()) {
            if (!it.isRecord() && !Failure.isUserClass(it.getName())) {
                return Optional.empty();
            }
            for (Field field : it.getDeclaredFields()) {
                // An inner class points at the test around it, which is no part of its value.
                if (!Modifier.isStatic(field.getModifiers()) && !field.getName().startsWith("this$")) {
                    fields.add(field);
                }
            }
        }
        boolean readable = type != Object.class && fields.stream().allMatch(Field::trySetAccessible);
        return readable ? Optional.of(fields) : Optional.empty();
    }

    /** A value with parts: a list of them, or a count of each if they have no order. */
    private record Composite(int hash, String type, Object parts) {
        static Composite of(String type, Object parts) {
            // The JDK adds hashes up, so that small maps of small numbers would collide.
            long mixed = (parts.hashCode() + 1L) * 0x9e3779b97f4a7c15L;
            return new Composite(Long.hashCode(mixed * (mixed >>> 29 | 1)), type, parts);
        }

        @Override
        public boolean equals(@Nullable Object other) {
            return other instanceof Composite it && hash == it.hash && type.equals(it.type) && parts.equals(it.parts);
        }

        @Override
        public int hashCode() {
            return hash;
        }

        @Override
        public String toString() {
            return type.replaceFirst(".*[.$]", "") + (parts instanceof Map<?, ?> counts ? counts.keySet() : parts);
        }
    }

    /** A value whose {@code equals} may overlook some fields. That counts for as long as it has not changed. */
    private record OwnEquals(Object value, Content copy) {
        @Override
        public boolean equals(@Nullable Object other) {
            return other instanceof OwnEquals it
                    && (copy.equals(it.copy) || (value.equals(it.value) && isUnchanged() && it.isUnchanged()));
        }

        @Override
        public int hashCode() {
            return 0;
        }

        private boolean isUnchanged() {
            return copy.equals(exact(value));
        }
    }

    /** A value that cannot be looked into. Its text shows a change in place. */
    private record Opaque(Object value, String text) {
        @Override
        public boolean equals(@Nullable Object other) {
            return other instanceof Opaque it && text.equals(it.text) && value.equals(it.value);
        }

        @Override
        public int hashCode() {
            return text.hashCode();
        }

        @Override
        public String toString() {
            return value.toString();
        }
    }

    private enum Null {
        NULL;

        @Override
        public String toString() {
            return "null";
        }
    }

    private static final class Copier {
        private final boolean exact;
        private final List<Object> path = new ArrayList<>();
        private long bytes;

        Copier(boolean exact) {
            this.exact = exact;
        }

        Object copy(@Nullable Object value) {
            bytes += BYTES_OF_A_PART + (value instanceof String text ? text.length() : 0);
            if (value instanceof Integer || value instanceof Short || value instanceof Byte) {
                return exact ? value : (Object) ((Number) value).longValue();
            }
            if (value instanceof String || value instanceof Long || value instanceof Boolean || value instanceof Enum) {
                return value;
            }
            return value == null ? Null.NULL : enter(value);
        }

        @SuppressWarnings("ReferenceEquality") // A ring is closed by the very same object.
        private Object enter(Object value) {
            for (int depth = 0; depth < path.size(); depth++) {
                if (path.get(depth) == value) {
                    return Composite.of("ring", List.of(depth));
                }
            }
            if (path.size() == DEEPEST) {
                throw new IllegalArgumentException("A " + path.get(0).getClass().getName() + " is nested more than "
                        + DEEPEST + " deep, which is too deep to compare. Keep long chains in a List.");
            }
            path.add(value);
            Object copy = takeApart(value);
            path.remove(path.size() - 1);
            return copy;
        }

        private Object takeApart(Object value) {
            Class<?> type = value.getClass();
            if (type.isArray()) {
                return inOrder(
                        "",
                        IntStream.range(0, Array.getLength(value))
                                .mapToObj(i -> Array.get(value, i))
                                .toList());
            } else if (value instanceof Map<?, ?> map) {
                return exact && map instanceof LinkedHashMap ? inOrder("", map.entrySet()) : inAnyOrder(map.entrySet());
            } else if (value instanceof Set<?> set) {
                return exact && set instanceof LinkedHashSet ? inOrder("", set) : inAnyOrder(set);
            } else if (value instanceof Collection<?> collection) {
                return inOrder("", collection);
            } else if (value instanceof Map.Entry<?, ?> entry) {
                return Composite.of("", List.of(copy(entry.getKey()), copy(entry.getValue())));
            } else if (value instanceof Optional<?> optional) {
                return inOrder("Optional", optional.stream().toList());
            }
            Optional<List<Field>> fields = FIELDS.get(type);
            if (fields.isEmpty()) {
                String text = IDENTITY_HASH.matcher(value.toString()).replaceAll("");
                bytes += 2L * text.length();
                return new Opaque(value, text);
            } else if (!exact && !type.isRecord() && hasOwnEquals(type)) {
                Content copy = exact(value);
                bytes += copy.bytes;
                return new OwnEquals(value, copy);
            }
            return inOrder(
                    type.getName(),
                    fields.get().stream().map(field -> read(field, value)).toList());
        }

        private Composite inOrder(String type, Collection<?> parts) {
            List<Object> copies = new ArrayList<>(parts.size());
            parts.forEach(part -> copies.add(copy(part)));
            return Composite.of(type, copies);
        }

        private Composite inAnyOrder(Collection<?> parts) {
            Map<Object, Long> counts = parts.stream()
                    .collect(Collectors.groupingBy(this::copy, LinkedHashMap::new, Collectors.counting()));
            bytes += 2L * BYTES_OF_A_PART * counts.size();
            return Composite.of("", counts);
        }

        private static boolean hasOwnEquals(Class<?> type) {
            try {
                return type.getMethod("equals", Object.class).getDeclaringClass() != Object.class;
            } catch (NoSuchMethodException e) {
                throw new IllegalStateException(e);
            }
        }

        private static @Nullable Object read(Field field, Object owner) {
            try {
                return field.get(owner);
            } catch (IllegalAccessException e) {
                throw new IllegalStateException(e);
            }
        }
    }
}
