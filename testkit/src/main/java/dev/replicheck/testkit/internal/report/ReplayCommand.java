package dev.replicheck.testkit.internal.report;

import dev.replicheck.testkit.internal.build.BuildTool;
import dev.replicheck.testkit.internal.run.Settings;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The command that runs one test again with one more setting, from the folder in which the build was started. */
public final class ReplayCommand {
    /** Settings that change what a seed or a plan does. */
    private static final List<Settings.Key<?>> CARRIED =
            List.of(Settings.SEARCH, Settings.IGNORE, Settings.CHANNELS, Settings.NETWORK);

    private ReplayCommand() {}

    static String of(TestId test, Settings settings, Settings.Key<?> key, String value) {
        Map<Settings.Key<?>, String> given = new LinkedHashMap<>();
        CARRIED.forEach(carried -> settings.text(carried).ifPresent(text -> given.put(carried, text)));
        given.put(key, value);
        Path folder = Path.of("");
        return String.join(" ", BuildTool.isGradle(folder) ? gradle(folder, test, given) : maven(folder, test, given));
    }

    private static List<String> maven(Path folder, TestId test, Map<Settings.Key<?>, String> settings) {
        List<String> words = new ArrayList<>();
        String heir = test.heir() == null ? "" : new TestId(test.heir(), "").className() + "#" + test.method() + ",";
        words.add("mvn test -Dtest=" + quoted(heir + test.className() + "#" + test.method()));
        if (BuildTool.hasSeveralModules(folder)) {
            words.add("-Dsurefire.failIfNoSpecifiedTests=false");
        }
        settings.forEach((key, text) -> words.add("-D" + key.property() + "=" + quoted(text)));
        return words;
    }

    /** Gradle keeps {@code -D} from tests. It passes on the environment, but does not count it as a reason to run. */
    private static List<String> gradle(Path folder, TestId test, Map<Settings.Key<?>, String> settings) {
        List<String> words = new ArrayList<>();
        settings.forEach((key, text) -> words.add(key.variable() + "=" + quoted(text)));
        BuildTool.gradleTestTask(folder).forEach(word -> words.add(quoted(word)));
        String selected = test.heir() == null
                ? test.type().getName() + "." + test.method()
                : test.heir().getName();
        words.add("--rerun --tests " + quoted(selected));
        return words;
    }

    /** The word as a POSIX shell must be given it. */
    public static String quoted(String word) {
        return word.matches("[\\w./:,=@+-]+") ? word : "'" + word.replace("'", "'\\''") + "'";
    }
}
