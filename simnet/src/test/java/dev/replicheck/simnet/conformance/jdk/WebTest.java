package dev.replicheck.simnet.conformance.jdk;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.net.httpserver.HttpServer;
import com.sun.net.httpserver.HttpsConfigurator;
import com.sun.net.httpserver.HttpsServer;
import dev.replicheck.simnet.internal.OutsideSimulation;
import java.io.IOException;
import java.io.InputStream;
import java.net.HttpURLConnection;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.net.http.HttpTimeoutException;
import java.security.KeyStore;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import javax.net.ssl.HttpsURLConnection;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLHandshakeException;
import javax.net.ssl.SSLSocket;
import javax.net.ssl.SSLSocketFactory;
import javax.net.ssl.TrustManagerFactory;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** The JDK's HTTP clients and server, and its TLS. */
@Tag("slow")
@OutsideSimulation("the cases start threads, for real or as a program")
class WebTest extends JdkConformance {
    private final Set<Integer> clientPorts = Collections.synchronizedSet(new TreeSet<>());

    /** Trusts only its own certificate, which is for localhost and valid from 1990 to 2189. */
    private static SSLContext tls() throws Exception {
        char[] password = "password".toCharArray();
        KeyStore store = KeyStore.getInstance("PKCS12");
        try (InputStream file = WebTest.class.getResourceAsStream("/localhost.p12")) {
            store.load(file, password);
        }
        KeyManagerFactory keys = KeyManagerFactory.getInstance("PKIX");
        keys.init(store, password);
        TrustManagerFactory trust = TrustManagerFactory.getInstance("PKIX");
        trust.init(store);
        SSLContext context = SSLContext.getInstance("TLS");
        context.init(keys.getKeyManagers(), trust.getTrustManagers(), null);
        return context;
    }

    /** Echoes a body at /echo, and never answers at /silent. */
    private URI serve(SSLContext context) throws IOException {
        HttpServer server = context == null ? HttpServer.create(anyPort, 0) : HttpsServer.create(anyPort, 0);
        if (server instanceof HttpsServer secure) {
            secure.setHttpsConfigurator(new HttpsConfigurator(context));
        }
        server.createContext("/silent", exchange -> {});
        server.createContext("/echo", exchange -> {
            clientPorts.add(exchange.getRemoteAddress().getPort());
            byte[] body = exchange.getRequestBody().readAllBytes();
            exchange.sendResponseHeaders(200, body.length);
            exchange.getResponseBody().write(body);
            exchange.close();
        });
        server.start();
        own(() -> server.stop(0));
        return URI.create((context == null ? "http" : "https") + "://localhost:"
                + server.getAddress().getPort() + "/echo");
    }

    private static InputStream post(URI uri, SSLSocketFactory sockets, String body) throws IOException {
        HttpURLConnection connection = (HttpURLConnection) uri.toURL().openConnection();
        if (sockets != null) {
            ((HttpsURLConnection) connection).setSSLSocketFactory(sockets);
        }
        connection.setDoOutput(true);
        connection.getOutputStream().write(body.getBytes(UTF_8));
        return connection.getInputStream();
    }

    @Test
    void aUrlConnectionIsKeptAlive() throws Exception {
        URI uri = serve(null);
        assertThat(post(uri, null, "one")).hasContent("one");
        assertThat(post(uri, null, "two")).hasContent("two");
        assertThat(clientPorts).hasSize(1);
        post(uri, null, "x".repeat(200_000)).close();
        assertThat(post(uri, null, "after")).hasContent("after");
    }

    @Test
    void aSecureUrlConnectionIsKeptAlive() throws Exception {
        SSLContext context = tls();
        SSLSocketFactory sockets = context.getSocketFactory();
        URI uri = serve(context);
        assertThat(post(uri, sockets, "one")).hasContent("one");
        assertThat(post(uri, sockets, "two")).hasContent("two");
        assertThat(clientPorts).hasSize(1);
    }

    @Test
    void theHttpClientSendsSeveralRequestsAtOnceOverTls() throws Exception {
        SSLContext context = tls();
        URI uri = serve(context);
        HttpClient client = HttpClient.newBuilder().sslContext(context).build();
        List<CompletableFuture<String>> answers = Stream.of("a", "b", "c".repeat(100_000))
                .map(body -> HttpRequest.newBuilder(uri)
                        .POST(HttpRequest.BodyPublishers.ofString(body))
                        .build())
                .map(request -> client.sendAsync(request, HttpResponse.BodyHandlers.ofString())
                        .thenApply(HttpResponse::body))
                .toList();
        assertThat(answers).extracting(answer -> answer.get().length()).containsExactly(1, 1, 100_000);
    }

    @Test
    void theHttpClientTimesOut() throws Exception {
        HttpRequest request = HttpRequest.newBuilder(serve(null).resolve("/silent"))
                .timeout(Duration.ofMillis(100))
                .build();
        assertThatThrownBy(() -> HttpClient.newHttpClient().send(request, HttpResponse.BodyHandlers.discarding()))
                .isInstanceOf(HttpTimeoutException.class);
    }

    @Test
    void tlsSocketsCarryBytesBothWaysAndTheDefaultContextTrustsNoStranger() throws Exception {
        SSLContext context = tls();
        ServerSocket listener = own(context.getServerSocketFactory().createServerSocket(0, 0, loopback));
        Callable<Long> echo = () -> {
            try (Socket socket = listener.accept()) {
                return socket.getInputStream().transferTo(socket.getOutputStream());
            }
        };
        Background<Long> server = new Background<>(echo);
        Socket client = own(context.getSocketFactory().createSocket("localhost", listener.getLocalPort()));
        client.getOutputStream().write("secret".getBytes(UTF_8));
        client.shutdownOutput();
        assertThat(client.getInputStream()).hasContent("secret");
        assertThat(server.result()).isEqualTo(6);

        Background<Long> refused = new Background<>(echo);
        SSLSocket doubter =
                (SSLSocket) own(SSLSocketFactory.getDefault().createSocket("localhost", listener.getLocalPort()));
        assertThatThrownBy(doubter::startHandshake).isInstanceOf(SSLHandshakeException.class);
        assertThat(refused.failure()).isInstanceOf(IOException.class);
    }
}
