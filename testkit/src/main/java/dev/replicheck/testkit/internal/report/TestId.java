package dev.replicheck.testkit.internal.report;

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
        return className().replace('$', '.') + "/" + method;
    }
}
