package dev.replicheck.testkit.internal.report;

import org.jspecify.annotations.Nullable;
import org.junit.platform.commons.support.HierarchyTraversalMode;
import org.junit.platform.commons.support.ReflectionSupport;

/**
 * A test.
 *
 * @param variant what tells it from others with the same class and method name, such as {@code set-2} for the second
 *     set of a class's parameters, or nothing. It is safe as a folder's name.
 * @param heir for a method of an inherited nested class, the class that inherits it, which a build must select
 */
public record TestId(
        Class<?> type,
        String method,
        String variant,
        @Nullable Class<?> heir) {
    public TestId(Class<?> type, String method) {
        this(type, method, "", null);
    }

    /** As plans name it. */
    public String name() {
        return type.getName() + "#" + method + suffix();
    }

    /** What all of a method's variants have in common: their seeds, and the plans kept for the method as a whole. */
    public TestId anyVariant() {
        return new TestId(type, method);
    }

    /** Whether it runs a plan that names this test. */
    public boolean runsPlanOf(String owner) {
        return owner.equals(name()) || owner.equals(anyVariant().name());
    }

    /** The class without its package, as in {@code Outer$Inner}. */
    public String className() {
        return type.getName().substring(type.getName().lastIndexOf('.') + 1);
    }

    public String shortName() {
        return className().replace('$', '.') + "." + method + suffix();
    }

    /** Its folder, under the output folder and under {@code replicheck} in the test's resources. */
    public String folder() {
        return type.getName().replace('$', '.') + "/" + method + suffix();
    }

    /** Whether the class path has the method of a test of this {@link #name}. */
    public static boolean exists(String name) {
        String[] parts = name.split("[#/]", 3);
        return parts.length >= 2
                && ReflectionSupport.tryToLoadClass(parts[0])
                        .toOptional()
                        .filter(owner -> !ReflectionSupport.findMethods(
                                        owner, it -> it.getName().equals(parts[1]), HierarchyTraversalMode.TOP_DOWN)
                                .isEmpty())
                        .isPresent();
    }

    private String suffix() {
        return variant.isEmpty() ? "" : "/" + variant;
    }
}
