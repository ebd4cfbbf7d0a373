package dev.replicheck.simnet.program;

import static dev.replicheck.simnet.program.Runs.*;
import static java.lang.invoke.MethodType.methodType;
import static java.nio.file.StandardOpenOption.APPEND;
import static java.nio.file.StandardOpenOption.CREATE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.replicheck.simnet.internal.agent.JdkAccess;
import java.io.IOException;
import java.io.ObjectInputFilter;
import java.io.ObjectStreamClass;
import java.io.Serializable;
import java.lang.invoke.MethodHandles;
import java.lang.ref.WeakReference;
import java.net.Authenticator;
import java.net.HttpURLConnection;
import java.net.ProxySelector;
import java.net.URL;
import java.net.URLClassLoader;
import java.net.URLConnection;
import java.nio.file.Files;
import java.nio.file.Path;
import java.rmi.dgc.VMID;
import java.rmi.server.UID;
import java.security.MessageDigest;
import java.security.Security;
import java.util.ListResourceBundle;
import java.util.ResourceBundle;
import java.util.function.LongSupplier;
import java.util.logging.Level;
import java.util.logging.LogRecord;
import java.util.regex.Pattern;
import java.util.zip.CRC32;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The side doors to the real JVM. */
class ProgramIsolationTest {
    @Test
    void clocksAndWaitsAreSimulatedHoweverTheyAreCalled() {
        assertThat(linesOf(() -> {
                    Thread.class.getMethod("sleep", long.class).invoke(null, 1_000);
                    Object monitor = new Object();
                    synchronized (monitor) {
                        Object.class.getMethod("wait", long.class).invoke(monitor, 1_000);
                        JdkAccess.call(
                                MethodHandles.lookup()
                                        .findVirtual(Object.class, "wait", methodType(void.class, long.class)),
                                monitor,
                                1_000);
                    }
                    print(System.class.getMethod("nanoTime").invoke(null));
                    print(JdkAccess.call(
                            MethodHandles.lookup().findStatic(System.class, "nanoTime", methodType(long.class))));
                    print(JdkAccess.call(MethodHandles.lookup().unreflect(System.class.getMethod("nanoTime"))));
                    print(((LongSupplier & Serializable) System::nanoTime).getAsLong());
                }))
                .hasSize(4)
                .containsOnly("3000000000");
    }

    public static final class Texts extends ListResourceBundle {
        static int loads;

        @Override
        protected Object[][] getContents() {
            return new Object[][] {{"greeting", "hello " + ++loads}};
        }
    }

    @Test
    void noSettingOrCacheReachesTheNextProcess() {
        assertThat(outputsOf(1, () -> {
                    print(Security.getProperty("shop.ciphers"));
                    Security.setProperty("shop.ciphers", "all");
                    print(Security.getProperty("shop.ciphers"));
                    ObjectInputFilter filter = info -> ObjectInputFilter.Status.REJECTED;
                    ObjectInputFilter.Config.setSerialFilter(filter);
                    print(ObjectInputFilter.Config.getSerialFilter() == filter);
                    print(ResourceBundle.getBundle(Texts.class.getName()).getString("greeting") + " " + Texts.loads);
                    print(new LogRecord(Level.INFO, "").getSequenceNumber());
                }))
                .containsExactly("null\nall\ntrue\nhello 1 1\n0");
        assertThat(ObjectInputFilter.Config.getSerialFilter()).isNull();
    }

    @Test
    void eachProcessHasItsOwnNetworkDefaults() {
        ProxySelector proxies = ProxySelector.getDefault();
        assertThat(outputsOf(1, () -> {
                    for (int i = 0; i < 2; i++) {
                        print((Authenticator.getDefault() != null) + " " + (ProxySelector.getDefault() == null) + " "
                                + !HttpURLConnection.getFollowRedirects());
                        Authenticator.setDefault(new Authenticator() {});
                        ProxySelector.setDefault(null);
                        HttpURLConnection.setFollowRedirects(false);
                    }
                }))
                .containsExactly("false false false\ntrue true true");
        assertThat(Authenticator.getDefault()).isNull();
        assertThat(ProxySelector.getDefault()).isSameAs(proxies);
        assertThat(HttpURLConnection.getFollowRedirects()).isTrue();
    }

    @Test
    void aSettingThatCannotBeUndoneFailsTheRun() {
        assertThatThrownBy(() -> linesOf(() -> URLConnection.setContentHandlerFactory(type -> null)))
                .hasMessageContaining("called java.net.URLConnection.setContentHandlerFactory to change the whole JVM");
    }

    @Test
    void patternsAndReferencesHashByTheSeed() {
        assertThat(outputsOf(
                        2, () -> print(Pattern.compile("a").hashCode() + " " + new WeakReference<>("").hashCode())))
                .hasSize(2);
    }

    @Test
    void digestsChecksumsAndThreadGroupsHashByTheSeed() {
        assertThat(outputsOf(2, () -> print(MessageDigest.getInstance("MD5").hashCode())))
                .hasSize(2);
        assertThat(outputsOf(2, () -> print(new CRC32().hashCode()))).hasSize(2);
        assertThat(outputsOf(2, () -> print(new ThreadGroup("pool").hashCode())))
                .hasSize(2);
    }

    @Test
    void theIdsOfRmiComeFromTheSeed() {
        assertThat(outputsOf(2, () -> print(new UID() + " " + new VMID()))).hasSize(2);
        assertThat(linesOf(() -> print(new UID().equals(new UID())))).containsExactly("false");
    }

    public static final class Prices {
        static long loadedAt = System.nanoTime();
    }

    public static final class Plugin implements Runnable {
        static int runs;

        @Override
        public void run() {
            System.out.println(++runs + " " + Prices.loadedAt);
        }
    }

    @Test
    void aProgramsOwnLoadersMayLoadClassesOfTheClassPathAgain() {
        assertThat(outputsOf(1, () -> {
                    URL[] folder = {
                        Plugin.class.getProtectionDomain().getCodeSource().getLocation()
                    };
                    ClassLoader childFirst = new URLClassLoader(folder, Plugin.class.getClassLoader()) {
                        @Override
                        protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
                            return name.matches(".*(Plugin|Prices)") ? findClass(name) : super.loadClass(name, resolve);
                        }
                    };
                    new Plugin().run();
                    for (ClassLoader loader : new ClassLoader[] {childFirst, new URLClassLoader(folder, null)}) {
                        Thread.sleep(1);
                        loader.loadClass(Plugin.class.getName())
                                .asSubclass(Runnable.class)
                                .getConstructor()
                                .newInstance()
                                .run();
                    }
                }))
                .containsExactly("1 0\n1 1000000\n1 2000000");
    }

    @Test
    void aProgramsOwnLoaderSeesItsHostsDiskAndClock(@TempDir Path real) {
        String file = real.resolve("loads.log").toString();
        assertThat(outputsOf(2, () -> {
                    Files.createDirectories(Path.of(file).getParent());
                    ClassLoader logging = new ClassLoader(null) {
                        @Override
                        protected Class<?> findClass(String name) throws ClassNotFoundException {
                            try {
                                Thread.sleep(1_000);
                                Files.writeString(Path.of(file), name + " " + millis() + "\n", CREATE, APPEND);
                            } catch (IOException | InterruptedException e) {
                                throw new ClassNotFoundException(name, e);
                            }
                            return Object.class;
                        }
                    };
                    twice(() -> logging.loadClass("Plugin"));
                    print(Files.readString(Path.of(file)));
                }))
                .containsExactly("Plugin 1000\nPlugin 2000");
        assertThat(real).isEmptyDirectory();
    }

    static final class Order implements Serializable {
        static int made;

        synchronized int next() {
            return ++made;
        }
    }

    @Test
    void aProgramReadsWhatARealJvmSerialised() {
        assertThat(linesOf(() -> print(ObjectStreamClass.lookup(Order.class).getSerialVersionUID())))
                .containsExactly(
                        String.valueOf(ObjectStreamClass.lookup(Order.class).getSerialVersionUID()));
    }
}
