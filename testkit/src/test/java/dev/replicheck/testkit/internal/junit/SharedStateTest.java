package dev.replicheck.testkit.internal.junit;

import static org.assertj.core.api.Assertions.assertThat;

import dev.replicheck.testkit.Simulation;
import java.io.File;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SharedStateTest {
    private static final String INDEPENDENT = """
            record Price(int coins, String item) {}
            enum Realm { NORTH, SOUTH }
            static final List<Price> PRICES = List.of(new Price(1, "ore"));
            static final Realm HOME = Realm.NORTH;
            final List<String> own = new ArrayList<>();
            @org.junit.jupiter.api.BeforeEach void setUp() { own.add("a" + HOME); }
            @SimTest void spec(Simulation sim) { sim.always("a", () -> !own.isEmpty()); }
            """;
    private static final List<String> SHARING = List.of(
            "static int count;",
            "static final List<String> SEEN = new ArrayList<>();",
            "static final List<int[]> BOXES = List.of(new int[1]);",
            "enum Realm { NORTH; int players; }",
            "static class Ids { static long next; } long id() { return Ids.next++; }",
            "void save() throws Exception { java.nio.file.Files.delete(java.nio.file.Path.of(\"a\")); }",
            "void set() { System.setProperty(\"a\", \"b\"); }",
            "@org.mockito.Mock Runnable mocked;",
            "@org.junit.jupiter.api.io.TempDir Object folder;");

    @TempDir
    Path folder;

    @Test
    void runsAreIndependentOnlyIfNothingCouldBeShared() throws IOException, ClassNotFoundException {
        StringBuilder source = new StringBuilder("import java.util.*; import " + Simulation.class.getPackageName()
                + ".*; class Independent {" + INDEPENDENT + "}");
        IntStream.range(0, SHARING.size())
                .forEach(i -> source.append("class Sharing" + i + "{" + SHARING.get(i) + "}"));
        File file = Files.writeString(folder.resolve("Specs.java"), source).toFile();
        assertThat(ToolProvider.getSystemJavaCompiler().run(null, null, null, "-proc:none", file.toString()))
                .isZero();

        try (URLClassLoader loader = new URLClassLoader(
                new URL[] {folder.toUri().toURL()}, getClass().getClassLoader())) {
            assertThat(SharedState.isAbsentFrom(loader.loadClass("Independent")))
                    .isTrue();
            for (int i = 0; i < SHARING.size(); i++) {
                assertThat(SharedState.isAbsentFrom(loader.loadClass("Sharing" + i)))
                        .as(SHARING.get(i))
                        .isFalse();
            }
        }
    }
}
