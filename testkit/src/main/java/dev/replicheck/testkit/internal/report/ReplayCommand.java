package dev.replicheck.testkit.internal.report;

import dev.replicheck.testkit.internal.run.Settings;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** The command that runs one test again with one more setting, from the folder in which the build was started. */
public final class ReplayCommand {
    /** Settings that change what a seed or a plan does. */
    private static final List<Settings.Key<?>> CARRIED =
            List.of(Settings.SEARCH, Settings.IGNORE, Settings.CHANNELS, Settings.NETWORK);

    private ReplayCommand() {}

    static String of(TestId test, Settings settings, Settings.Key<?> key, String value) {
        List<String> words = new ArrayList<>();
        if (BuildTool.isGradle(Path.of(""))) {
            words.addAll(List.of("./gradlew test --tests", quoted(test.type().getName() + "." + test.method())));
        } else {
            words.add("mvn test -Dtest=" + quoted(test.className() + "#" + test.method()));
            if (BuildTool.hasSeveralModules(Path.of(""))) {
                words.add("-Dsurefire.failIfNoSpecifiedTests=false");
            }
        }
        for (Settings.Key<?> carried : CARRIED) {
            settings.text(carried).ifPresent(text -> words.add(property(carried, text)));
        }
        words.add(property(key, value));
        return String.join(" ", words);
    }

    /** The word as a POSIX shell must be given it. */
    public static String quoted(String word) {
        return word.matches("[\\w./:,=@+-]+") ? word : "'" + word.replace("'", "'\\''") + "'";
    }

    private static String property(Settings.Key<?> key, String value) {
        return "-D" + Settings.PREFIX + key.name() + "=" + quoted(value);
    }
}
