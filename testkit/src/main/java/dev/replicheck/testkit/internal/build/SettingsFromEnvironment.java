package dev.replicheck.testkit.internal.build;

import dev.replicheck.testkit.internal.run.Settings;
import java.util.Locale;

/** Settings as environment variables, which unlike {@code -D} reach the tests through any Gradle build. */
public final class SettingsFromEnvironment {
    private SettingsFromEnvironment() {}

    /** The variable of a setting, such as {@code REPLICHECK_KEEP_GOING}. */
    public static String variable(Settings.Key<?> key) {
        return "REPLICHECK_" + key.name().replaceAll("([A-Z])", "_$1").toUpperCase(Locale.ROOT);
    }

    /** Copies each variable that is set to its system property, unless that is set too. */
    public static void apply() {
        for (Settings.Key<?> key : Settings.KEYS) {
            String value = System.getenv(variable(key));
            if (value != null && !value.isBlank()) {
                System.getProperties().putIfAbsent(Settings.PREFIX + key.name(), value);
            }
        }
    }
}
