package dev.replicheck.ci.kills;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardOpenOption.APPEND;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.util.Objects.requireNonNull;

import dev.replicheck.runtime.internal.OutsideSimulation;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** A {@link Role} in one JVM after another, whose output goes to a listener and a log. */
@OutsideSimulation("It starts real processes")
final class Child implements Victim {
    static final String UP = "up";
    static final String SECRET = "REPLICHECK_SECRET";

    private static final List<String> LIGHT =
            List.of("-Xmx96m", "-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1", "-XX:-UsePerfData");

    private final Path log;
    private final String secret;
    private final IntFunction<List<String>> arguments;
    private final Consumer<String> listener;
    private @Nullable Process process;
    private @Nullable Thread reader;
    private volatile boolean isUp;
    private int starts;

    /** {@code arguments} is given the number of the start. */
    Child(Path log, String secret, IntFunction<List<String>> arguments, Consumer<String> listener) {
        this.log = log;
        this.secret = secret;
        this.arguments = arguments;
        this.listener = listener;
    }

    static void sleep(Duration time) {
        LockSupport.parkNanos(time.toNanos());
    }

    @Override
    public String kind() {
        return arguments.apply(0).get(0);
    }

    @Override
    public void start() throws IOException {
        List<String> command = new ArrayList<>();
        command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
        command.addAll(LIGHT);
        command.add(Role.class.getName());
        command.addAll(arguments.apply(++starts));
        ProcessBuilder builder = new ProcessBuilder(command).redirectErrorStream(true);
        builder.environment().put("CLASSPATH", System.getProperty("java.class.path"));
        builder.environment().put(SECRET, secret);
        Process started = builder.start();
        process = started;
        reader = new Thread(() -> read(started));
        reader.setDaemon(true);
        reader.start();
    }

    @Override
    public boolean isUp() {
        if (process != null && !process.isAlive()) {
            throw new IllegalStateException("A process has ended by itself: see " + log);
        }
        return isUp;
    }

    @Override
    public void kill() throws InterruptedException {
        if (process != null) {
            // The handle leaves the pipe open, so every receipt that was printed is still read.
            process.toHandle().destroyForcibly();
            process.waitFor();
            requireNonNull(reader).join();
            process = null;
            isUp = false;
        }
    }

    private void read(Process from) {
        try (BufferedReader lines = from.inputReader(UTF_8);
                Writer out = Files.newBufferedWriter(log, CREATE, APPEND)) {
            for (String line = lines.readLine(); line != null; line = lines.readLine()) {
                out.append(line).append('\n').flush();
                if (line.equals(UP)) {
                    isUp = true;
                }
                listener.accept(line);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
