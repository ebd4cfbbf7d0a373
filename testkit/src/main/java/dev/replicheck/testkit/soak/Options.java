package dev.replicheck.testkit.soak;

import dev.replicheck.simnet.internal.OutsideSimulation;
import dev.replicheck.testkit.internal.run.Settings;
import dev.replicheck.testkit.internal.run.Shard;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.UUID;

/** A command line. Each option is a {@code replicheck.*} setting, and overrides the system property of that name. */
record Options(Settings settings, List<String> operands) {
    static Options parse(List<String> arguments) {
        Map<String, String> properties = new TreeMap<>();
        List<String> operands = new ArrayList<>();
        for (Iterator<String> words = arguments.iterator(); words.hasNext(); ) {
            String word = words.next();
            int equals = word.indexOf('=');
            if (!word.startsWith("-")) {
                operands.add(word);
            } else if (!word.startsWith("--")) {
                throw new IllegalArgumentException(word + " is not an option: they look like --budget 10m.");
            } else if (equals > 0) {
                properties.put(Settings.PREFIX + word.substring(2, equals), word.substring(equals + 1));
            } else if (words.hasNext()) {
                properties.put(Settings.PREFIX + word.substring(2), words.next());
            } else {
                throw new IllegalArgumentException(word + " needs a value.");
            }
        }
        Settings settings = withNamedSeries(Settings.ofSystem(properties));
        return new Options(
                settings.has(Settings.SEARCH) ? settings : settings.with(Settings.SEARCH, "guided"), operands);
    }

    String series() {
        return settings.find(Settings.SERIES).orElseThrow();
    }

    Shard shard() {
        return settings.find(Settings.SHARD).orElse(Shard.WHOLE);
    }

    int threads() {
        return settings.find(Settings.THREADS).orElse(1);
    }

    Path output() {
        return settings.find(Settings.OUTPUT).orElse(Path.of("target", "replicheck", "soak"));
    }

    Path corpus() {
        return settings.find(Settings.CORPUS).orElse(new ResultFolder(output()).corpus());
    }

    /** A random series is drawn once, here, so that all threads share it and the summary can name it. */
    @OutsideSimulation("the user asked for new seeds")
    private static Settings withNamedSeries(Settings given) {
        if (given.has(Settings.SEED) || given.has(Settings.REPLAY) || given.onLoopback()) {
            throw new IllegalArgumentException("A soak runs a series in simulation. Run one seed, a plan or real"
                    + " sockets with your build's test command.");
        }
        if (given.has(Settings.SHARD) && !given.has(Settings.SERIES)) {
            throw new IllegalArgumentException(
                    "--shard needs a --series that all shards share, such as the build's number.");
        }
        return given.find(Settings.SERIES).orElse("random").equals("random")
                ? given.with(Settings.SERIES, UUID.randomUUID().toString().substring(0, 8))
                : given;
    }
}
