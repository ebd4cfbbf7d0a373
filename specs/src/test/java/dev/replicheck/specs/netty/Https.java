package dev.replicheck.specs.netty;

import io.netty.channel.ChannelPipeline;
import io.netty.handler.ssl.SslContext;
import io.netty.handler.ssl.SslContextBuilder;
import io.netty.handler.ssl.SslProvider;
import io.netty.pkitesting.CertificateBuilder;
import io.netty.pkitesting.X509Bundle;
import javax.net.ssl.SSLException;

/**
 * HTTP/1.1 over the JDK's TLS. The keys and nonces are not seeded, so a run replays only if their lengths are fixed:
 * an Ed25519 signature's is, and an ECDSA one's is not.
 */
final class Https implements Protocol {
    private static final X509Bundle IDENTITY = selfSigned();

    private final Protocol http = new Http1();

    // New for each run, since a context remembers sessions and would resume those of the run before.
    private final SslContext server;
    private final SslContext client;

    Https() throws SSLException {
        server = SslContextBuilder.forServer(IDENTITY.getKeyPair().getPrivate(), IDENTITY.getCertificate())
                .sslProvider(SslProvider.JDK)
                .build();
        client = SslContextBuilder.forClient()
                .trustManager(IDENTITY.getCertificate())
                .sslProvider(SslProvider.JDK)
                .build();
    }

    private static X509Bundle selfSigned() {
        try {
            return new CertificateBuilder()
                    .subject("CN=server")
                    .addSanDnsName("server")
                    .algorithm(CertificateBuilder.Algorithm.ed25519)
                    .setIsCertificateAuthority(true)
                    .buildSelfSigned();
        } catch (Exception e) {
            throw new IllegalStateException(e);
        }
    }

    @Override
    public void serve(ChannelPipeline pipeline) {
        http.serve(pipeline.addLast(server.newHandler(pipeline.channel().alloc())));
    }

    @Override
    public void call(ChannelPipeline pipeline, Caller caller) {
        http.call(pipeline.addLast(client.newHandler(pipeline.channel().alloc(), "server", 443)), caller);
    }
}
