package dev.replicheck.simnet.internal.javanet;

import dev.replicheck.simnet.internal.agent.Hook;
import dev.replicheck.simnet.internal.agent.Hook.At;
import dev.replicheck.simnet.internal.agent.JdkAccess;
import dev.replicheck.simnet.internal.program.ProgramThread;
import dev.replicheck.simnet.internal.program.SimProcess;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.Authenticator;
import java.net.CookieHandler;
import java.net.ProxySelector;
import java.net.ResponseCache;
import java.net.URLStreamHandlerFactory;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.NoSuchAlgorithmException;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;
import javax.net.ssl.HostnameVerifier;
import javax.net.ssl.KeyManager;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLSocketFactory;
import org.jspecify.annotations.Nullable;

/**
 * Gives each process its own copy of the statics of the JDK's network classes: pools of connections, caches of sessions
 * and passwords, and the defaults that a program may set. Shared, they would carry one run over into the next.
 */
public final class NetworkDefaults implements SimProcess.Resource {
    private static final String URL_CLIENTS = "sun.net.www.";
    private static final String HTTP_CLIENT = "jdk.internal.net.http.HttpClientImpl";
    private static final String NET = "java.net.";
    private static final String HTTPS = "javax.net.ssl.HttpsURLConnection";

    private final Map<String, @Nullable Object> values = new HashMap<>();

    private NetworkDefaults() {}

    private static Map<String, @Nullable Object> values() {
        return ProgramThread.require()
                .process()
                .resource(NetworkDefaults.class, process -> new NetworkDefaults())
                .values;
    }

    /** Not {@code computeIfAbsent}, since making one value may read another. */
    private static Object own(String name, Supplier<Object> first) {
        Object value = values().get(name);
        if (value == null) {
            value = first.get();
            values().put(name, value);
        }
        return value;
    }

    private static Object another(Object shared) {
        return JdkAccess.call(JdkAccess.constructor(shared.getClass()));
    }

    @Override
    public void release(boolean crashed) {
        values.clear();
    }

    @Hook(value = "sun.net.www.http.HttpClient#kac", at = At.READ, within = URL_CLIENTS)
    @Hook(value = "sun.net.www.protocol.https.HttpsClient*#kac", at = At.READ, within = URL_CLIENTS)
    public static Object idleConnections(Object shared) {
        return own("idle connections", () -> another(shared));
    }

    /** One thread for the whole JVM would drain an answer that was closed early. It closes the connection when it is busy. */
    @Hook("sun.net.www.http.KeepAliveStream#queueForCleanup")
    public static void closeInsteadOfDraining(Object entry) {
        Class<?> client = JdkAccess.type("sun.net.www.http.HttpClient");
        JdkAccess.call(
                JdkAccess.method(client, "closeServer", void.class),
                JdkAccess.call(JdkAccess.method(entry.getClass(), "getHttpClient", client), entry));
    }

    @Hook(value = "sun.net.www.protocol.http.AuthCacheValue#cache", at = At.READ, within = URL_CLIENTS, until = 20)
    @Hook(value = "sun.net.www.protocol.http.AuthCacheImpl#getDefault", at = At.AFTER, since = 21)
    public static Object passwords(Object shared) {
        return own("passwords", () -> another(shared));
    }

    /** The names of a client's threads hold its number. */
    @Hook(value = HTTP_CLIENT + "#CLIENT_IDS", at = At.READ, within = HTTP_CLIENT)
    public static Object clientNumbers(Object shared) {
        return own("client numbers", AtomicLong::new);
    }

    /** The client keeps the default executor that it first saw, which is the JVM's. */
    @Hook(value = HTTP_CLIENT + "#ASYNC_POOL", at = At.READ, within = HTTP_CLIENT, optional = true)
    public static Object commonPool(Object shared) {
        return new CompletableFuture<>().defaultExecutor();
    }

    @Hook(NET + "Authenticator#setDefault")
    public static void setAuthenticator(@Nullable Authenticator value) {
        values().put("authenticator", value);
    }

    @Hook(value = NET + "Authenticator#theAuthenticator", at = At.READ, within = NET + "Authenticator")
    public static @Nullable Object authenticator(@Nullable Object shared) {
        return values().get("authenticator");
    }

    @Hook(NET + "CookieHandler#setDefault")
    public static void setCookieHandler(@Nullable CookieHandler value) {
        values().put("cookie handler", value);
    }

    @Hook(NET + "CookieHandler#getDefault")
    public static @Nullable Object cookieHandler() {
        return values().get("cookie handler");
    }

    @Hook(NET + "ResponseCache#setDefault")
    public static void setResponseCache(@Nullable ResponseCache value) {
        values().put("response cache", value);
    }

    @Hook(NET + "ResponseCache#getDefault")
    public static @Nullable Object responseCache() {
        return values().get("response cache");
    }

    @Hook(NET + "ProxySelector#setDefault")
    public static void setProxySelector(@Nullable ProxySelector value) {
        values().put("proxy selector", value);
    }

    @Hook(value = NET + "ProxySelector#theProxySelector", at = At.READ, within = NET + "ProxySelector")
    public static @Nullable Object proxySelector(@Nullable Object shared) {
        return values().getOrDefault("proxy selector", shared);
    }

    @Hook(NET + "HttpURLConnection#setFollowRedirects")
    public static void setFollowRedirects(boolean value) {
        values().put("follow redirects", value);
    }

    @Hook(value = NET + "HttpURLConnection#followRedirects", at = At.READ, within = NET + "HttpURLConnection")
    public static boolean followRedirects(boolean shared) {
        return (Boolean) own("follow redirects", () -> true);
    }

    @Hook(NET + "URL#setURLStreamHandlerFactory")
    public static void setUrlHandlerFactory(URLStreamHandlerFactory value) {
        if (values().putIfAbsent("URL handler factory", value) != null) {
            throw new Error("factory already defined");
        }
        values().remove("URL handlers");
    }

    @Hook(value = NET + "URL#factory", at = At.READ, within = NET + "URL")
    public static @Nullable Object urlHandlerFactory(@Nullable Object shared) {
        return values().getOrDefault("URL handler factory", shared);
    }

    @Hook(value = NET + "URL#handlers", at = At.READ, within = NET + "URL")
    public static Object urlHandlers(Object shared) {
        return values().containsKey("URL handler factory") ? own("URL handlers", () -> another(shared)) : shared;
    }

    @Hook(HTTPS + "#setDefaultHostnameVerifier")
    public static void setHostnameVerifier(HostnameVerifier value) {
        values().put("hostname verifier", Objects.requireNonNull(value));
    }

    @Hook(value = HTTPS + "#defaultHostnameVerifier", at = At.READ, within = HTTPS)
    public static @Nullable Object hostnameVerifier(Object shared) {
        return values().getOrDefault("hostname verifier", shared);
    }

    @Hook(HTTPS + "#setDefaultSSLSocketFactory")
    public static void setHttpsSockets(SSLSocketFactory value) {
        values().put("HTTPS sockets", Objects.requireNonNull(value));
    }

    @Hook(HTTPS + "#getDefaultSSLSocketFactory")
    public static Object httpsSockets() {
        return own("HTTPS sockets", SSLSocketFactory::getDefault);
    }

    @Hook("javax.net.ssl.SSLContext#setDefault")
    public static void setTlsContext(SSLContext value) {
        values().put("TLS context", Objects.requireNonNull(value));
    }

    /** The JDK's own default reads the {@code javax.net.ssl} properties once for the whole JVM. */
    @Hook("javax.net.ssl.SSLContext#getDefault")
    public static Object tlsContext() throws NoSuchAlgorithmException {
        Object context = values().get("TLS context");
        if (context != null) {
            return context;
        }
        try {
            SSLContext created = SSLContext.getInstance("TLS");
            created.init(configuredKeys(), null, null);
            setTlsContext(created);
            return created;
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
