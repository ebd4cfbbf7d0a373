package dev.replicheck.simnet.program;

import static org.assertj.core.api.Assertions.assertThat;

import dev.replicheck.simnet.Program;
import dev.replicheck.simnet.internal.World;
import dev.replicheck.simnet.internal.choice.Overrides;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;

/** Runs a program in a world of its own. */
final class Runs {
    static final Duration LIMIT = Duration.ofHours(1);

    private Runs() {}

    static <T> T inWorld(long seed, Overrides noise, Function<World, T> test) {
        World world = new World(seed, noise, false);
        try {
            T result = test.apply(world);
            world.close();
            return result;
        } finally {
            world.endPrograms();
        }
    }

    static <T> T inWorld(Function<World, T> test) {
        return inWorld(1, Overrides.CALM, test);
    }

    /** The lines that it prints with no noise. It must exit with 0. */
    static List<String> linesOf(Program.Main main) {
        return outputOf(1, Overrides.CALM, main).lines().toList();
    }

    static String outputOf(long seed, Overrides noise, Program.Main main) {
        return inWorld(seed, noise, world -> {
            Program program = world.host("a").launch(main);
            assertThat(program.awaitExit(LIMIT)).as(program::output).isZero();
            return program.output().strip();
        });
    }

    /** All that it prints over some seeds, each of which must print the same twice. */
    static Set<String> outputsOf(int seeds, Program.Main main) {
        Set<String> outputs = new TreeSet<>();
        for (int seed = 0; seed < seeds; seed++) {
            String output = outputOf(seed, Overrides.NONE, main);
            assertThat(outputOf(seed, Overrides.NONE, main)).isEqualTo(output);
            outputs.add(output);
        }
        return outputs;
    }

    /** Code for a thread of a program. */
    interface Work {
        void run() throws Exception;
    }

    static Thread start(String name, Work work) {
        Thread thread = new Thread(
                () -> {
                    try {
                        work.run();
                    } catch (Exception e) {
                        throw new IllegalStateException(e);
                    }
                },
                name);
        thread.start();
        return thread;
    }

    static void twice(Work work) throws InterruptedException {
        Thread first = start("first", work);
        Thread second = start("second", work);
        first.join();
        second.join();
    }

    static void print(Object value) {
        System.out.println(value);
    }

    static long millis() {
        return System.nanoTime() / 1_000_000;
    }
}
