package dev.replicheck.testkit.soak;

import dev.replicheck.testkit.internal.build.Libraries;
import dev.replicheck.testkit.internal.run.Settings;
import java.io.IOException;
import java.io.PrintStream;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CountDownLatch;

/**
 * Runs the {@code @SimTest}s on the class path for a budget, goes on past failures, and keeps the shortest plan of each
 * cause. Run it with {@code --help} for its options.
 */
public final class Soak {
    static final int CLEAN = 0;
    static final int NOT_CLEAN = 1;
    static final int MISUSED = 2;

    private static final String USAGE = """
            Usage: soak [options] [package | class | class#method]...
                   soak merge [--output FOLDER] FOLDER...

            With no tests named, it runs the @SimTests in the folders of the class path, in classes that are
            named Test*, *Test, *Tests or *TestCase.

              --budget 10m     wall time for the whole soak, shared among the tests
              --seeds 5000     the length of the series, for each test
              --series NAME    which seeds; the default is a new series each time
              --shard 2/8      this machine's share of the series, which must then be named
              --threads auto   a number, or auto for one on each core; the default is 1
              --output FOLDER  the default is target/replicheck/soak
              --corpus FOLDER  what guided search has learned; the default is corpus in the output
              --SETTING VALUE  any other replicheck setting, such as --search aimed

            The exit code is 0 if all passed, 1 after a failure or with a shard missing or cut short,
            and 2 if nothing could be run.""";

    private Soak() {}

    /** Runs a soak, or merges the results of shards. */
    public static void main(String[] arguments) {
        int code = run(List.of(arguments), System.out, System.err);
        if (code != CLEAN) {
            System.exit(code);
        }
    }

    static int run(List<String> arguments, PrintStream out, PrintStream err) {
        if (arguments.contains("--help") || arguments.contains("-h")) {
            out.println(USAGE);
            return CLEAN;
        }
        Settings.copyFromEnvironment();
        try {
            Libraries.checkForSoak();
        } catch (IllegalStateException unfit) {
            err.println(unfit.getMessage());
            return MISUSED;
        }
        CountDownLatch reported = new CountDownLatch(1);
        try {
            boolean merging = !arguments.isEmpty() && arguments.get(0).equals("merge");
            Options options = Options.parse(arguments.subList(merging ? 1 : 0, arguments.size()));
            ResultFolder folder = new ResultFolder(options.output());
            Results results = merging
                    ? Merge.of(
                            options.operands().stream().map(Path::of).toList(), folder, options.corpus(), out::println)
                    : soak(new Session(options, folder, out, Session.SEEDS_PER_LAUNCH), reported);
            out.println(Summary.forConsole(results, folder, merging));
            if (results.seeds() == 0 && results.causes().isEmpty() && results.complete()) {
                err.println("No seed ran: the tests are disabled, or the series is too short for this shard.");
                return MISUSED;
            }
            return results.isClean(merging) ? CLEAN : NOT_CLEAN;
        } catch (IllegalArgumentException e) {
            err.println(e.getMessage() + "\nRun with --help for the options.");
            return MISUSED;
        } catch (IOException | UncheckedIOException e) {
            err.println("Cannot keep the results: " + e);
            return MISUSED;
        } finally {
            reported.countDown();
        }
    }

    private static Results soak(Session session, CountDownLatch reported) throws IOException {
        session.stopWithTheJvm(reported);
        return session.run();
    }
}
