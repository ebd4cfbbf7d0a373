package dev.replicheck.testkit.internal.build;

import static org.assertj.core.api.Assertions.assertThat;

import java.net.MalformedURLException;
import java.net.URI;
import java.net.URL;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LibrariesTest {
    /** This JVM's class path, but with the version in one jar's name changed, or with null without that jar. */
    private static Libraries with(String artifact, String version) {
        return new Libraries(name -> {
            URL real = LibrariesTest.class.getClassLoader().getResource(name);
            String changed = real.toString()
                    .replaceFirst("/" + artifact + "-[^/]*\\.jar!", "/" + artifact + "-" + version + ".jar!");
            try {
                return changed.contains("-null.jar!")
                        ? null
                        : URI.create(changed).toURL();
            } catch (MalformedURLException e) {
                throw new AssertionError(e);
            }
        });
    }

    @ParameterizedTest
    @CsvSource({
        "junit-jupiter-api, 5.9.3, 5.9.3, 5.10.0",
        "netty-transport, 4.1.79.Final, 4.1.79, 4.1.100.Final",
        "jackson-databind, 2.14.3, 2.14.3, 2.15.0",
        "slf4j-api, 1.7.5, 1.7.5, 1.7.36",
        "assertj-core, 3.9.1, 3.9.1, 4.0.0-M1",
        "jqwik-api, 1.7.4, 1.7.4, 1.10.0",
        "awaitility, 4.0.3, 4.0.3, 4.1.0"
    })
    void onlyALibraryBelowItsMinimumIsNamed(String artifact, String tooOld, String shown, String enough) {
        assertThat(with(artifact, tooOld).unmet())
                .singleElement()
                .asString()
                .contains("needs " + artifact, "has " + shown + ":");
        assertThat(with(artifact, enough).unmet()).isEmpty();
    }

    @Test
    void oneSentenceNamesTheLibraryTheVersionAndTheFix() {
        assertThat(with("jackson-core", "2.14.3").unmet())
                .containsExactly("Replicheck needs jackson-core 2.15 or later, but the class path has 2.14.3: declare"
                        + " a later com.fasterxml.jackson:jackson-bom in your build.");
    }

    @Test
    void jacksonsCoreMustBeNoOlderThanItsDatabind() {
        assertThat(with("jackson-core", "2.17.2").unmet())
                .singleElement()
                .asString()
                .startsWith("jackson-databind 2.")
                .contains("has 2.17.2");
    }

    @Test
    void aRepackagedLibraryIsTrusted() {
        assertThat(with("netty-transport", "shaded").unmet()).isEmpty();
    }

    @Test
    void aSoakNeedsTheLauncherOfThePlatform() {
        assertThat(with("awaitility", "4.1.0").unmetForSoak()).isEmpty();
        assertThat(with("junit-platform-launcher", null).unmetForSoak())
                .singleElement()
                .asString()
                .contains("has none");
        assertThat(with("junit-platform-engine", "6.1.3").unmetForSoak())
                .singleElement()
                .asString()
                .contains("add org.junit.platform:junit-platform-launcher:6.1.3");
    }
}
