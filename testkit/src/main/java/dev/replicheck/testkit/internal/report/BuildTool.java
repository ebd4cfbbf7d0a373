package dev.replicheck.testkit.internal.report;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;

/** What can be told of the build from the folder in which the tests run. */
final class BuildTool {
    private BuildTool() {}

    /** A soak runs outside Gradle's test workers, so its build file counts too. */
    static boolean isGradle(Path folder) {
        return System.getProperty("org.gradle.test.worker") != null
                || (!Files.exists(folder.resolve("pom.xml"))
                        && (Files.exists(folder.resolve("build.gradle"))
                                || Files.exists(folder.resolve("build.gradle.kts"))));
    }

    /** Whether the folder is a module of a Maven build, or the root of several. */
    static boolean hasSeveralModules(Path folder) {
        for (Path above = folder.toAbsolutePath().getParent(); above != null; above = above.getParent()) {
            if (Files.exists(above.resolve("pom.xml"))) {
                return true;
            }
        }
        try {
            return Files.readString(folder.resolve("pom.xml"), StandardCharsets.ISO_8859_1)
                    .contains("<module>");
        } catch (IOException noPom) {
            return false;
        }
    }
}
