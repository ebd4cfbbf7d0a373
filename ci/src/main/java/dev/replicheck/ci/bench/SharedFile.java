package dev.replicheck.ci.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.replicheck.runtime.entity.EntityId;
import dev.replicheck.runtime.internal.OutsideSimulation;
import dev.replicheck.runtime.store.RecordVersion;
import dev.replicheck.runtime.store.SqliteStore;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Collections;
import java.util.Locale;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;

/**
 * The coordinator's longest wait for a commit to SQLite while a worker in another process saves without pause, over the
 * mean wait of those saves.
 */
@OutsideSimulation("It times real processes")
public final class SharedFile implements Benchmark {
    private static final int COMMITS = 100;
    private static final int ENTITIES = 500;
    private static final int RECORD_BYTES = 20_000;

    @Override
    public String name() {
        return "commit-vs-save";
    }

    @Override
    public double ratio() throws IOException, InterruptedException {
        Path folder = Files.createTempDirectory("replicheck-bench");
        Path file = folder.resolve("game.db");
        Process worker = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "--enable-native-access=ALL-UNNAMED",
                        "-cp",
                        System.getProperty("java.class.path"),
                        SharedFile.class.getName(),
                        file.toString())
                .redirectError(ProcessBuilder.Redirect.DISCARD)
                .start();
        try (SqliteStore store = SqliteStore.open(file)) {
            long term = store.openDirectory().toCompletableFuture().join().term();
            worker.inputReader(UTF_8).readLine();
            double[] millis = new double[COMMITS];
            for (int i = 0; i < COMMITS; i++) {
                Thread.sleep(20);
                long start = System.nanoTime();
                store.commitDirectory(term, i + 1, Collections.singletonMap("row", new byte[32]))
                        .toCompletableFuture()
                        .join();
                millis[i] = (System.nanoTime() - start) / 1e6;
            }
            worker.getOutputStream().close();
            double savesASecond = Double.parseDouble(worker.inputReader(UTF_8).readLine());
            Arrays.sort(millis);
            System.err.printf(
                    Locale.ROOT,
                    "commits: median %.0f ms, longest %.0f ms; %.0f saves a second%n",
                    millis[COMMITS / 2],
                    millis[COMMITS - 1],
                    savesASecond);
            return millis[COMMITS - 1] / (1000 * ENTITIES / savesASecond);
        } finally {
            worker.getOutputStream().close();
            worker.waitFor();
            try (Stream<Path> files = Files.list(folder)) {
                files.forEach(each -> each.toFile().delete());
            }
            Files.delete(folder);
        }
    }

    /** The worker. It keeps a save of each entity under way until its input ends, and then prints how many it made a second. */
    public static void main(String[] args) throws IOException {
        SqliteStore store = SqliteStore.open(Path.of(args[0]));
        AtomicLong saves = new AtomicLong();
        Semaphore room = new Semaphore(ENTITIES);
        Thread saver = new Thread(() -> {
            byte[] record = new byte[RECORD_BYTES];
            for (long number = 1; ; number++) {
                room.acquireUninterruptibly();
                Arrays.fill(record, (byte) (number / ENTITIES));
                store.save(new EntityId(1 + number % ENTITIES), new RecordVersion(1, 1, number), record)
                        .whenComplete((stored, failure) -> {
                            saves.incrementAndGet();
                            room.release();
                        });
            }
        });
        saver.setDaemon(true);
        saver.start();
        long start = System.nanoTime();
        System.out.println("saving");
        System.in.readAllBytes();
        System.out.println(saves.get() * 1e9 / (System.nanoTime() - start));
    }
}
