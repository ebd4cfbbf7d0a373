package dev.replicheck.ci;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.replicheck.simnet.Program;
import dev.replicheck.simnet.internal.World;
import dev.replicheck.simnet.internal.agent.Attachment;
import dev.replicheck.simnet.internal.choice.Overrides;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.jar.JarOutputStream;
import java.util.jar.Manifest;
import java.util.stream.IntStream;
import org.jacoco.agent.rt.RT;
import org.jacoco.core.analysis.Analyzer;
import org.jacoco.core.analysis.CoverageBuilder;
import org.jacoco.core.tools.ExecFileLoader;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Programs in JVMs that are started in different ways. */
@Tag("slow")
class AgentsTest {
    @TempDir
    Path folder;

    /** Only ever runs as a program. */
    static final class Shuffler {
        static final Set<Object> THINGS = new HashSet<>();

        public static void main(String[] args) {
            IntStream.range(0, 40).forEach(i -> THINGS.add(i % 2 == 0 ? new Thread("t" + i) : new int[i]));
            for (Object thing : THINGS) {
                String name = thing instanceof Thread thread ? thread.getName() : "array";
                CompletableFuture.runAsync(() -> System.out.println(name + Set.of(1, 2, 3) + UUID.randomUUID()));
            }
            new CompletableFuture<>().completeOnTimeout("", 1, TimeUnit.SECONDS).join();
        }
    }

    static final class Hashes {
        public static void main(String[] args) {
            World empty = new World(0, Overrides.NONE, false);
            empty.host("a");
            empty.close();
            System.out.println("agent " + (Class.forName(Object.class.getModule(), "java.lang.Replicheck") != null));
            for (int seed = 0; seed < 5; seed++) {
                World world = new World(seed, Overrides.NONE, false);
                Program program = world.host("a").launch(Shuffler.class);
                int code = program.awaitExit(Duration.ofMinutes(1));
                System.out.println(code + " " + program.output().hashCode() + " "
                        + world.trace().hash());
                world.close();
            }
        }
    }

    @Test
    void aSeedDoesTheSameAttachedOrAsAnAgentAndUnderCoverage() throws Exception {
        Path data = folder.resolve("jacoco.exec");
        Path jacoco = Path.of(
                RT.class.getProtectionDomain().getCodeSource().getLocation().toURI());

        List<String> attached = run();
        List<String> started = run(
                "-XX:+DisableAttachMechanism",
                "-javaagent:" + agentJar(),
                "-javaagent:" + jacoco + "=destfile=" + data + ",includes=dev.replicheck.*");

        assertThat(attached)
                .hasSize(6)
                .startsWith("agent false")
                .doesNotHaveDuplicates()
                .isEqualTo(started);
        assertThat(attached.get(1)).startsWith("0 ");
        ExecFileLoader loader = new ExecFileLoader();
        loader.load(data.toFile());
        CoverageBuilder coverage = new CoverageBuilder();
        try (InputStream compiled = getClass().getResourceAsStream("AgentsTest$Shuffler.class")) {
            new Analyzer(loader.getExecutionDataStore(), coverage).analyzeClass(compiled, "Shuffler");
        }
        assertThat(coverage.getClasses().iterator().next().getLineCounter().getCoveredCount())
                .isGreaterThan(5);
    }

    /** Has only the manifest of simnet's jar, which may not have been built yet. */
    private Path agentJar() throws IOException {
        Manifest manifest = new Manifest();
        manifest.getMainAttributes().putValue("Manifest-Version", "1.0");
        manifest.getMainAttributes().putValue("Premain-Class", Attachment.class.getName());
        manifest.getMainAttributes().putValue("Can-Retransform-Classes", "true");
        Path jar = folder.resolve("agent.jar");
        new JarOutputStream(Files.newOutputStream(jar), manifest).close();
        return jar;
    }

    private List<String> run(String... flags) throws IOException, InterruptedException {
        List<String> command = new ArrayList<>();
        command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
        command.addAll(List.of(flags));
        command.addAll(List.of(
                "-XX:TieredStopAtLevel=1", "-cp", System.getProperty("java.class.path"), Hashes.class.getName()));
        File errors = folder.resolve("errors").toFile();
        Process jvm = new ProcessBuilder(command).redirectError(errors).start();
        String output = new String(jvm.getInputStream().readAllBytes(), UTF_8);
        assertThat(jvm.waitFor()).as(Files.readString(errors.toPath())).isZero();
        return output.lines().toList();
    }
}
