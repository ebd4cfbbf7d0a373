package dev.replicheck.ci;

import static org.assertj.core.api.Assertions.assertThat;

import dev.replicheck.runtime.Game;
import dev.replicheck.runtime.NetworkBehaviour;
import dev.replicheck.runtime.NetworkVariable;
import dev.replicheck.runtime.entity.Component;
import dev.replicheck.runtime.reflect.Setting;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

/** A game pays at start-up only for what it uses. */
class StartUpTest {
    private static final String OPTIONAL =
            ".*(jackson|\\.xml\\.|crypto|security|internal\\.(document|slice)|Markup|ComponentSchema).*";

    static final class Counter extends NetworkBehaviour {
        final NetworkVariable<Integer> count = new NetworkVariable<>(0);
    }

    static final class Door extends Component {
        @Setting
        int knocks = 1;
    }

    @Test
    void aGameWithoutSettingsLoadsNothingThatReadsThem() throws Exception {
        assertThat(loadedByAGameOf(Counter.class)).noneMatch(name -> name.matches(OPTIONAL));
        assertThat(loadedByAGameOf(Door.class)).anyMatch(name -> name.matches(OPTIONAL));
    }

    private static List<String> loadedByAGameOf(Class<?> component) throws Exception {
        List<String> loaded = new ArrayList<>();
        ClassLoader fresh = new ClassLoader(StartUpTest.class.getClassLoader()) {
            @Override
            protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
                loaded.add(name);
                if (!name.startsWith("dev.replicheck.") || findLoadedClass(name) != null) {
                    return super.loadClass(name, resolve);
                }
                try (InputStream in = getResourceAsStream(name.replace('.', '/') + ".class")) {
                    byte[] bytes = in.readAllBytes();
                    return defineClass(name, bytes, 0, bytes.length);
                } catch (IOException e) {
                    throw new ClassNotFoundException(name, e);
                }
            }
        };
        Object types = new Class<?>[] {fresh.loadClass(component.getName())};
        fresh.loadClass(Game.class.getName()).getMethod("of", Class[].class).invoke(null, types);
        return loaded;
    }
}
