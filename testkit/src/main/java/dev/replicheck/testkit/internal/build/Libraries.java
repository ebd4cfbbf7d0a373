package dev.replicheck.testkit.internal.build;

import java.util.List;
import java.util.Optional;

/**
 * The oldest libraries that a simulation runs on. A user's build picks the versions, and one that is too old would
 * otherwise show as a linkage error in the middle of a run or a report.
 */
public final class Libraries {
    /**
     * A release is told by a class that it added, since a repackaged jar can state any version.
     *
     * @param anchor a class of every release, whose jar states the version
     */
    private record Minimum(String name, String version, String anchor, String added, String fix) {
        Optional<String> unmet(String needer) {
            return find(added).isPresent()
                    ? Optional.empty()
                    : Optional.of(needer + " needs " + name + " " + version + " or later, but the class path has "
                            + found() + ": " + fix + ".");
        }

        private String found() {
            return find(anchor)
                    .map(type -> Optional.ofNullable(type.getPackage().getImplementationVersion())
                            .orElse("an older one"))
                    .orElse("none");
        }
    }

    private static final Minimum CONCURRENT_JUNIT = new Minimum(
            "JUnit",
            "5.12",
            "org.junit.jupiter.api.Test",
            "org.junit.jupiter.api.parallel.ResourceLocksProvider",
            "import a later org.junit:junit-bom, or put @Execution(SAME_THREAD) on the class");

    private static final List<Minimum> MINIMA = List.of();

    private static final List<String> UNMET =
            MINIMA.stream().flatMap(it -> it.unmet("Replicheck").stream()).toList();

    private Libraries() {}

    /** Fails if a library is too old for any simulation. */
    public static void check() {
        if (!UNMET.isEmpty()) {
            throw new IllegalStateException(String.join("\n", UNMET));
        }
    }

    /** Fails if JUnit cannot keep one test's runs in turn while it runs different tests side by side. */
    public static void checkForConcurrentTests() {
        CONCURRENT_JUNIT.unmet("A concurrent @SimTest").ifPresent(sentence -> {
            throw new IllegalStateException(sentence);
        });
    }

    private static Optional<Class<?>> find(String name) {
        try {
            return Optional.of(Class.forName(name, false, Libraries.class.getClassLoader()));
        } catch (ClassNotFoundException absent) {
            return Optional.empty();
        }
    }
}
