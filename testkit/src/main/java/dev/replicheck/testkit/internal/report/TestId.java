package dev.replicheck.testkit.internal.report;

import org.junit.platform.commons.support.HierarchyTraversalMode;
import org.junit.platform.commons.support.ReflectionSupport;

/** A test method. */
public record TestId(Class<?> type, String method) {
    /** As plans name it, and as its seeds derive from it. */
    public String name() {
        return type.getName() + "#" + method;
    }

    /** The class without its package, as in {@code Outer$Inner}. */
    public String className() {
        return type.getName().substring(type.getName().lastIndexOf('.') + 1);
    }

    public String shortName() {
        return className().replace('$', '.') + "." + method;
    }

    /** Its folder, under the output folder and under {@code replicheck} in the test's resources. */
    public String folder() {
        return type.getName().replace('$', '.') + "/" + method;
    }

    /** Whether the class path has a test of this {@link #name}. */
    public static boolean exists(String name) {
        String[] parts = name.split("#", 2);
        return parts.length == 2
                && ReflectionSupport.tryToLoadClass(parts[0])
                        .toOptional()
                        .filter(owner -> !ReflectionSupport.findMethods(
                                        owner, it -> it.getName().equals(parts[1]), HierarchyTraversalMode.TOP_DOWN)
                                .isEmpty())
                        .isPresent();
    }
}
