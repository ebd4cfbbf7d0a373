package dev.replicheck.testkit.internal.junit;

import dev.replicheck.testkit.internal.build.ClassFile;
import dev.replicheck.testkit.internal.run.Failure;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * Finds out from a test's class files whether one of its runs could affect another.
 *
 * <p>Each run has a new instance, so runs can meet only in static fields, in extensions, or outside the JVM. All the
 * user's classes that the test refers to are read. They may use only libraries that are known to keep nothing between
 * runs, and their static fields must be constants. Whatever is not known counts as shared.
 */
final class SharedState {
    private static final Pattern HARMLESS_TYPE = Pattern.compile(String.join(
            "|",
            "java.(lang|lang.(invoke|runtime|annotation)|math|nio|nio.charset|text|time(.[a-z]+)?)\\.[A-Z].*",
            "java.util(.concurrent(.atomic)?|.function|.stream|.regex|.random|.zip)?\\.[A-Z].*",
            "java.io.(\\w*Exception|Serializable|Closeable|PrintStream|(ByteArray|Data)?(In|Out)put(Stream)?)",
            "java.net.(\\w*Exception|\\w*Address)",
            "(io.netty|net.jqwik.api|org.assertj.core|org.awaitility|org.jspecify|org.opentest4j|org.slf4j)\\..*",
            "org.junit.jupiter.api.((Before|After)(Each|All)|Ass\\w+|Disabled|DisplayName|Nested|Tags?|Test(Info)?)",
            "org.junit.jupiter.api.(function|condition)\\..*",
            "dev.replicheck.(simnet|testkit|runtime)\\.(?!socket|store.Sql).*"));
    private static final Pattern HARMFUL_CALL = Pattern.compile(String.join(
            "|",
            "java.lang.(System.(set|clear|getProperties)|Class.forName|Runtime\\.|Process|Thread).*",
            "java.util.(\\w+.setDefault|ServiceLoader).*",
            "org.(assertj|awaitility).*(Assertions|Awaitility).(set|use|register|reset).*",
            "io.netty.*(Nio|Epoll|KQueue|Local|Global|Leak).*"));
    private static final Pattern CONSTANT_TYPE = Pattern.compile(String.join(
            "|",
            "java.lang.(String|Boolean|Character|Byte|Short|Integer|Long|Float|Double|Class)",
            "java.(math.Big\\w+|time.[A-Z]\\w+|util.UUID|util.regex.Pattern|nio.charset.Charset)",
            "org.slf4j.Logger|io.netty.util.AttributeKey|net.jqwik.api.Arbitrary",
            "dev.replicheck.(runtime.Game|simnet.LinkProfile)"));
    private static final Pattern THREAD_BOUND_CALL =
            Pattern.compile("java.lang.\\w*ThreadLocal\\..*|java.lang.Thread.currentThread.*"
                    + "|org.mockito.\\w+.mock(Static|Construction).*|org.slf4j.MDC.put.*");

    private final Set<Class<?>> assumedConstant = new HashSet<>();

    private SharedState() {}

    static boolean isAbsentFrom(Class<?> test) {
        List<ClassFile> files = ClassFile.reachedFrom(test, ClassFile::types);
        Set<String> read = files.stream().map(file -> file.type().getName()).collect(Collectors.toSet());
        for (ClassFile file : files) {
            for (String type : file.types()) {
                if (!read.contains(type) && !HARMLESS_TYPE.matcher(type).matches()) {
                    return false;
                }
            }
            if (file.calls().stream().anyMatch(HARMFUL_CALL.asMatchPredicate())) {
                return false;
            }
        }
        try {
            SharedState state = new SharedState();
            for (ClassFile file : files) {
                if (!state.hasOnlyConstants(file.type(), true)) {
                    return false;
                }
            }
            return !files.isEmpty();
        } catch (ReflectiveOperationException | RuntimeException | LinkageError unknown) {
            return false;
        }
    }

    /** Whether the user's code that a test refers to keeps anything in its thread. */
    static boolean mayBeKeptInThread(Class<?> test) {
        return ClassFile.reachedFrom(test, ClassFile::types).stream()
                .flatMap(file -> file.calls().stream())
                .anyMatch(THREAD_BOUND_CALL.asMatchPredicate());
    }

    /** Whether it calls a library that might do so unseen, as Spring Security's context holder does. */
    static boolean callsUnknownLibrary(Class<?> test) {
        List<ClassFile> files = ClassFile.reachedFrom(test, ClassFile::types);
        Set<String> read = files.stream().map(file -> file.type().getName()).collect(Collectors.toSet());
        return files.stream()
                .flatMap(file -> file.callees().stream())
                .anyMatch(type -> Failure.isUserClass(type) && !type.startsWith("[") && !read.contains(type));
    }

    private boolean hasOnlyConstants(Class<?> type, boolean statics) throws IllegalAccessException {
        for (Field field : type.getDeclaredFields()) {
            // The compiler's own static fields are tables for enums and switches.
            if (Modifier.isStatic(field.getModifiers()) != statics || (statics && field.isSynthetic())) {
                continue;
            }
            if (!Modifier.isFinal(field.getModifiers())
                    || !(isConstant(field.getType()) || (statics && holdsConstants(field)))) {
                return false;
            }
        }
        return true;
    }

    private boolean isConstant(Class<?> type) throws IllegalAccessException {
        if (type.isPrimitive() || CONSTANT_TYPE.matcher(type.getName()).matches()) {
            return true;
        }
        // A record may refer to itself.
        return (type.isRecord() || type.isEnum()) && (!assumedConstant.add(type) || hasOnlyConstants(type, false));
    }

    /** Whether it holds the result of {@code List.of} or its kin, with only constants inside. */
    private boolean holdsConstants(Field field) throws IllegalAccessException {
        if (!Collection.class.isAssignableFrom(field.getType()) && field.getType() != Map.class) {
            return false;
        }
        field.setAccessible(true);
        return isConstantValue(field.get(null));
    }

    private boolean isConstantValue(Object value) throws IllegalAccessException {
        if (!value.getClass().getName().startsWith("java.util.ImmutableCollections$")) {
            return isConstant(value.getClass());
        }
        List<Collection<?>> parts =
                value instanceof Map<?, ?> map ? List.of(map.keySet(), map.values()) : List.of((Collection<?>) value);
        for (Collection<?> part : parts) {
            for (Object item : part) {
                if (!isConstantValue(item)) {
                    return false;
                }
            }
        }
        return true;
    }
}
