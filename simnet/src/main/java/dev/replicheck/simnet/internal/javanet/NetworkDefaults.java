package dev.replicheck.simnet.internal.javanet;

import static dev.replicheck.simnet.internal.agent.Hook.At.AFTER;
import static dev.replicheck.simnet.internal.agent.Hook.At.READ;
import static dev.replicheck.simnet.internal.agent.Hook.At.STATIC;

import dev.replicheck.simnet.internal.agent.Hook;
import dev.replicheck.simnet.internal.agent.JdkAccess;
import dev.replicheck.simnet.internal.program.SimProcess;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.URLStreamHandlerFactory;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.NoSuchAlgorithmException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import javax.net.ssl.KeyManager;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import org.jspecify.annotations.Nullable;

/**
 * Gives each process its own copy of the statics of the JDK's network classes: pools of connections, caches of sessions
 * and passwords, and the defaults that a program may set. Shared, they would carry one run over into the next.
 */
public final class NetworkDefaults {
    private static final String URL_CLIENTS = "sun.net.www.";
    private static final String HTTP_CLIENT = "jdk.internal.net.http.HttpClientImpl";
    private static final String HTTPS = "javax.net.ssl.HttpsURLConnection";

    private NetworkDefaults() {}

    @Hook(value = "java.net.Authenticator#theAuthenticator", at = STATIC)
    @Hook(value = "java.net.CookieHandler#cookieHandler", at = STATIC)
    @Hook(value = "java.net.ResponseCache#theResponseCache", at = STATIC)
    @Hook(value = HTTPS + "#defaultSSLSocketFactory", at = STATIC)
    public static @Nullable Object unset(@Nullable Object real) {
        return null;
    }

    @Hook(value = "java.net.ProxySelector#theProxySelector", at = STATIC)
    @Hook(value = HTTPS + "#defaultHostnameVerifier", at = STATIC)
    public static @Nullable Object inherited(@Nullable Object real) {
        return real;
    }

    @Hook(value = "java.net.HttpURLConnection#followRedirects", at = STATIC)
    public static Object followsRedirects(Object real) {
        return true;
    }

    /** The names of a client's threads hold its number. */
    @Hook(value = HTTP_CLIENT + "#CLIENT_IDS", at = STATIC)
    public static Object clientNumbers(Object real) {
        return new AtomicLong();
    }

    @Hook(value = "sun.net.www.http.HttpClient#kac", at = READ, within = URL_CLIENTS)
    @Hook(value = "sun.net.www.protocol.https.HttpsClient*#kac", at = READ, within = URL_CLIENTS)
    public static Object idleConnections(Object real) {
        return SimProcess.local("idle connections", () -> JdkAccess.create(real.getClass()));
    }

    /** One thread for the whole JVM would drain an answer that was closed early. It closes the connection when it is busy. */
    @Hook("sun.net.www.http.KeepAliveStream#queueForCleanup")
    public static void closeInsteadOfDraining(Object entry) {
        Class<?> client = JdkAccess.type("sun.net.www.http.HttpClient");
        JdkAccess.call(
                JdkAccess.method(client, "closeServer", void.class),
                JdkAccess.call(JdkAccess.method(entry.getClass(), "getHttpClient", client), entry));
    }

    @Hook(value = "sun.net.www.protocol.http.AuthCacheValue#cache", at = READ, within = URL_CLIENTS, until = 20)
    @Hook(value = "sun.net.www.protocol.http.AuthCacheImpl#getDefault", at = AFTER, since = 21)
    public static Object passwords(Object real) {
        return SimProcess.local("passwords", () -> JdkAccess.create(real.getClass()));
    }

    /** The client keeps the default executor that it first saw, which is the JVM's. */
    @Hook(value = HTTP_CLIENT + "#ASYNC_POOL", at = READ, optional = true)
    public static Object commonPool(Object real) {
        return new CompletableFuture<>().defaultExecutor();
    }

    /** The JDK's own code would also empty the JVM's table of handlers. */
    @Hook("java.net.URL#setURLStreamHandlerFactory")
    public static void setUrlHandlerFactory(URLStreamHandlerFactory factory) {
        if (!ownUrlHandlerFactory().compareAndSet(null, factory)) {
            throw new Error("factory already defined");
        }
    }

    @Hook(value = "java.net.URL#factory", at = READ)
    public static @Nullable Object urlHandlerFactory(@Nullable Object real) {
        Object own = ownUrlHandlerFactory().get();
        return own == null ? real : own;
    }

    @Hook(value = "java.net.URL#handlers", at = READ)
    public static Object urlHandlers(Object real) {
        return ownUrlHandlerFactory().get() == null
                ? real
                : SimProcess.local("URL handlers", () -> JdkAccess.create(real.getClass()));
    }

    private static AtomicReference<@Nullable Object> ownUrlHandlerFactory() {
        return SimProcess.local("URL handler factory", AtomicReference::new);
    }

    /** The JDK's own default reads the {@code javax.net.ssl} properties once for the whole JVM. */
    @Hook(value = "javax.net.ssl.SSLContext#defaultContext", at = STATIC)
    public static Object tlsContext(@Nullable Object real) throws NoSuchAlgorithmException {
        try {
            SSLContext context = SSLContext.getInstance("TLS");
            context.init(configuredKeys(), null, null);
            return context;
        } catch (GeneralSecurityException | IOException e) {
            throw new NoSuchAlgorithmException("Error constructing the default SSLContext", e);
        }
    }

    private static KeyManager @Nullable [] configuredKeys() throws GeneralSecurityException, IOException {
        String file = System.getProperty("javax.net.ssl.keyStore", "");
        if (file.isEmpty() || file.equals("NONE")) {
            return null;
        }
        char[] password =
                System.getProperty("javax.net.ssl.keyStorePassword", "").toCharArray();
        KeyStore store =
                KeyStore.getInstance(System.getProperty("javax.net.ssl.keyStoreType", KeyStore.getDefaultType()));
        try (InputStream bytes = new FileInputStream(file)) {
            store.load(bytes, password.length == 0 ? null : password);
        }
        KeyManagerFactory factory = KeyManagerFactory.getInstance(KeyManagerFactory.getDefaultAlgorithm());
        factory.init(store, password);
        return factory.getKeyManagers();
    }
}
