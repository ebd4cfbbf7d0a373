package dev.replicheck.runtime.internal.socket;

import static java.util.Objects.requireNonNull;

import dev.replicheck.runtime.internal.OutsideSimulation;
import dev.replicheck.runtime.internal.wire.Address;
import io.netty.channel.Channel;
import io.netty.handler.ssl.SslContext;
import io.netty.handler.ssl.SslContextBuilder;
import io.netty.handler.ssl.SslHandler;
import io.netty.handler.ssl.SslProvider;
import io.netty.handler.ssl.util.InsecureTrustManagerFactory;
import java.nio.file.Path;
import java.security.cert.CertificateEncodingException;
import java.security.cert.X509Certificate;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.Executor;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.SSLException;
import javax.net.ssl.SSLParameters;
import javax.net.ssl.SSLPeerUnverifiedException;
import org.jspecify.annotations.Nullable;

/**
 * TLS 1.3 on a node's streams. A client checks the gateway's certificate and name. Servers need no authority between them:
 * their proofs of the cluster's secret cover the certificate, so one that is not the other server's own fails those.
 */
@OutsideSimulation("Only real sockets are encrypted")
public final class Tls {
    private record Identity(SslContext context, X509Certificate certificate) {}

    private final SslContext dialling;
    private final @Nullable Identity identity;

    private Tls(SslContext dialling, @Nullable Identity identity) {
        this.dialling = dialling;
        this.identity = identity;
    }

    public static Tls forServers(Path certificates, Path key) {
        List<X509Certificate> chain = PemFiles.certificates(certificates);
        X509Certificate own = chain.get(0);
        Instant end = own.getNotAfter().toInstant();
        if (end.isBefore(Instant.now())) {
            throw new IllegalArgumentException("The certificate in " + certificates + " expired at " + end);
        }
        return new Tls(
                build(SslContextBuilder.forClient().trustManager(InsecureTrustManagerFactory.INSTANCE)),
                new Identity(build(SslContextBuilder.forServer(PemFiles.key(key, own), chain)), own));
    }

    /** Trusts the certificates in a file, or without one the JDK's authorities. */
    public static Tls forClients(@Nullable Path trusted) {
        SslContextBuilder builder = SslContextBuilder.forClient();
        return new Tls(build(trusted == null ? builder : builder.trustManager(PemFiles.certificates(trusted))), null);
    }

    /** Secures a stream that a server has accepted. The costly steps of the handshake run on {@code helper}. */
    void accept(Channel stream, Executor helper) {
        SslHandler handler = requireNonNull(identity).context().newHandler(stream.alloc(), helper);
        stream.pipeline().addLast(new PlainTextGuard());
        install(stream, handler, false);
    }

    void dial(Channel stream, Address to) {
        boolean checksName = identity == null;
        SSLEngine engine = checksName
                ? dialling.newEngine(stream.alloc(), to.host(), to.port())
                : dialling.newEngine(stream.alloc());
        // Netty 4.1 and 4.2 differ in their defaults.
        SSLParameters parameters = engine.getSSLParameters();
        parameters.setEndpointIdentificationAlgorithm(checksName ? "HTTPS" : "");
        engine.setSSLParameters(parameters);
        install(stream, new SslHandler(engine), true);
    }

    /** Returns the certificate that the accepting end showed on this stream. */
    byte[] bindingOf(Channel stream) {
        SSLEngine engine = stream.pipeline().get(SslHandler.class).engine();
        try {
            return engine.getUseClientMode()
                    ? engine.getSession().getPeerCertificates()[0].getEncoded()
                    : requireNonNull(identity).certificate().getEncoded();
        } catch (SSLPeerUnverifiedException | CertificateEncodingException e) {
            throw new IllegalStateException("A stream that has been read from has a certificate", e);
        }
    }

    private static void install(Channel stream, SslHandler handler, boolean dialled) {
        // The connection's own limits on silence and on handshakes cover this one too.
        handler.setHandshakeTimeoutMillis(0);
        stream.pipeline().addLast(handler, new TlsFailures(dialled));
    }

    private static SslContext build(SslContextBuilder builder) {
        try {
            return builder.sslProvider(SslProvider.JDK).protocols("TLSv1.3").build();
        } catch (SSLException e) {
            throw new IllegalArgumentException("TLS cannot be set up: " + e.getMessage(), e);
        }
    }
}
