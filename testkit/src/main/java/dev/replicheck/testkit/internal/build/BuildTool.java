package dev.replicheck.testkit.internal.build;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** What can be told of the build from the folder in which the tests run. */
public final class BuildTool {
    private BuildTool() {}

    /** Whether Gradle started this JVM to run tests. */
    public static boolean isGradleWorker() {
        return System.getProperty("org.gradle.test.worker") != null;
    }

    /** A soak runs outside Gradle's test workers, so its build file counts too. */
    public static boolean isGradle(Path folder) {
        return isGradleWorker()
                || (!Files.exists(folder.resolve("pom.xml"))
                        && (Files.exists(folder.resolve("build.gradle"))
                                || Files.exists(folder.resolve("build.gradle.kts"))));
    }

    /** The words that run the test task of this folder's project and of no other, from the root of its Gradle build. */
    public static List<String> gradleTestTask(Path folder) {
        Path project = folder.toAbsolutePath();
        Path root = Stream.iterate(project, Objects::nonNull, Path::getParent)
                .filter(it ->
                        Files.exists(it.resolve("settings.gradle")) || Files.exists(it.resolve("settings.gradle.kts")))
                .findFirst()
                .orElse(project);
        String gradle = Files.exists(root.resolve("gradlew")) ? "./gradlew" : "gradle";
        // A worker's folder is build/tmp/TASK/work, which is the only sign of a task with another name.
        Matcher work = Pattern.compile("[/\\\\]tmp[/\\\\](\\w+)[/\\\\]work$")
                .matcher(System.getProperty("org.gradle.internal.worker.tmpdir", ""));
        String task = work.find() ? work.group(1) : "test";
        // By its folder, since settings may give a project any name.
        return root.equals(project)
                ? List.of(gradle, ":" + task)
                : List.of(gradle, "-p", root.relativize(project).toString(), task);
    }

    /** Whether the folder is a module of a Maven build, or the root of several. */
    public static boolean hasSeveralModules(Path folder) {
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
