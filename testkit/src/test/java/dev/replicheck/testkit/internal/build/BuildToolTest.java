package dev.replicheck.testkit.internal.build;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class BuildToolTest {
    @TempDir
    Path root;

    @Test
    void aBuildHasSeveralModulesSeenFromItsRootAndFromEachModule() throws IOException {
        Files.writeString(root.resolve("pom.xml"), "<project/>");
        assertThat(BuildTool.hasSeveralModules(root)).isFalse();

        Files.writeString(root.resolve("pom.xml"), "<project><modules><module>game</module></modules></project>");
        assertThat(BuildTool.hasSeveralModules(root)).isTrue();
        assertThat(BuildTool.hasSeveralModules(root.resolve("game"))).isTrue();
    }

    @Test
    void gradleIsToldWhichProjectToTestAndUsesAWrapperOnlyIfThereIsOne() throws IOException {
        Files.writeString(root.resolve("settings.gradle"), "");
        assertThat(BuildTool.gradleTestTask(root)).containsExactly("gradle", ":test");

        Files.writeString(root.resolve("gradlew"), "");
        assertThat(BuildTool.gradleTestTask(root.resolve("game"))).containsExactly("./gradlew", "-p", "game", "test");
    }

    @Test
    void aFolderWithOnlyAGradleFileIsBuiltByGradle() throws IOException {
        Files.writeString(root.resolve("build.gradle.kts"), "");
        assertThat(BuildTool.isGradle(root)).isTrue();

        Files.writeString(root.resolve("pom.xml"), "<project/>");
        assertThat(BuildTool.isGradle(root)).isFalse();
    }
}
