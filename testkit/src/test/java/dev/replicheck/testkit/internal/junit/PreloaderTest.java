package dev.replicheck.testkit.internal.junit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.platform.engine.discovery.DiscoverySelectors.selectClass;
import static org.junit.platform.engine.discovery.DiscoverySelectors.selectMethod;

import dev.replicheck.testkit.SimTest;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Test;

class PreloaderTest {
    private static final AtomicBoolean INITIALISED = new AtomicBoolean();

    static final class Eager {
        static {
            INITIALISED.set(true);
        }
    }

    abstract static class Spec {
        @SimTest
        void holds() {}
    }

    @Test
    void loadingAClassRunsNoneOfItsCode() {
        assertThat(Preloader.load(Eager.class.getName())).isTrue();
        assertThat(INITIALISED).isFalse();
    }

    @Test
    void onlyAClassWithASimTestCallsForIt() {
        assertThat(Preloader.namesClassWithSimTest(selectClass(Spec.class))).isTrue();
        assertThat(Preloader.namesClassWithSimTest(selectMethod(Spec.class, "holds")))
                .isTrue();
        assertThat(Preloader.namesClassWithSimTest(selectClass(Eager.class))).isFalse();
        assertThat(Preloader.namesClassWithSimTest(selectClass("no.such.Spec"))).isFalse();
    }

    @Test
    void theListHasNotGoneStale() {
        List<String> ours = Preloader.names().stream()
                .filter(name -> name.startsWith("dev.replicheck."))
                .toList();

        assertThat(ours.stream().filter(name -> !Preloader.load(name)))
                .as("classes that are gone: run ci/preload")
                .hasSizeLessThan(ours.size() / 10);
    }
}
