package dev.replicheck.specs.processes;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** A {@link BazaarServer} in a JVM of its own, with its output in a file that outlasts it. */
final class ServerProcess {
    private final String name;
    private final Path output;
    private final Process process;
    private boolean killed;

    ServerProcess(Path folder, String secret, String... arguments) throws IOException {
        name = String.join(" ", arguments);
        Path scratch = Files.createTempDirectory(folder, arguments[0]);
        output = scratch.resolve("output.txt");
        List<String> command = new ArrayList<>(List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-Xmx128m",
                "-XX:+UseSerialGC",
                "-XX:TieredStopAtLevel=1",
                "--enable-native-access=ALL-UNNAMED",
                // A killed process leaves SQLite's native library behind.
                "-Djava.io.tmpdir=" + scratch,
                BazaarServer.class.getName()));
        command.addAll(List.of(arguments));
        ProcessBuilder builder =
                new ProcessBuilder(command).redirectErrorStream(true).redirectOutput(output.toFile());
        builder.environment().put("CLASSPATH", System.getProperty("java.class.path"));
        builder.environment().put("BAZAAR_SECRET", secret);
        process = builder.start();
    }

    /** The values that the server has printed for a key so far. It fails if the server has ended by itself. */
    List<String> printed(String key) {
        if (!killed && !process.isAlive()) {
            throw new IllegalStateException("This server has ended: " + this);
        }
        String text = read();
        return text.substring(0, text.lastIndexOf('\n') + 1)
                .lines()
                .filter(line -> line.startsWith(key + " "))
                .map(line -> line.substring(key.length() + 1))
                .toList();
    }

    /** Has a worker print what it holds. */
    void ask() throws IOException {
        process.getOutputStream().write('\n');
        process.getOutputStream().flush();
    }

    /** Ends the process with no chance to clean up, and waits until it has gone. */
    void kill() throws InterruptedException {
        killed = true;
        process.destroyForcibly().waitFor();
    }

    @Override
    public String toString() {
        return name + "\n" + read().indent(2);
    }

    private String read() {
        try {
            return new String(Files.readAllBytes(output), UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
