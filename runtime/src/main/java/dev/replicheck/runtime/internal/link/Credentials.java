package dev.replicheck.runtime.internal.link;

import dev.replicheck.runtime.codec.MalformedDataException;
import dev.replicheck.runtime.internal.node.NodeEnvironment;
import dev.replicheck.runtime.internal.node.NodeLoop;
import dev.replicheck.runtime.internal.wire.LinkMessage.Challenge;
import dev.replicheck.runtime.internal.wire.LinkMessage.ServerHello;
import dev.replicheck.runtime.internal.wire.NameRule;
import dev.replicheck.runtime.internal.wire.SchemaEntry;
import dev.replicheck.runtime.internal.wire.Wire;
import java.nio.charset.StandardCharsets;
import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import java.util.List;
import java.util.UUID;
import java.util.function.Consumer;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;

/** How workers and gateways prove to each other, and to the coordinator, that they belong to the cluster. */
public final class Credentials {
    private static final String ALGORITHM = "HmacSHA256";

    private final NodeLoop loop;
    private final List<SchemaEntry> schema;
    private final Mac mac;
    private final long boot;
    private long attempts;

    public Credentials(NodeLoop loop, List<SchemaEntry> schema, String secret) {
        if (secret.isEmpty()) {
            throw new IllegalArgumentException("The cluster's secret must not be empty");
        }
        NameRule.requireValid(loop.name());
        this.loop = loop;
        this.schema = schema;
        boot = loop.environment().unguessable();
        try {
            mac = Mac.getInstance(ALGORITHM);
            mac.init(new SecretKeySpec(secret.getBytes(StandardCharsets.UTF_8), ALGORITHM));
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException("Every JDK has " + ALGORITHM, e);
        }
    }

    /** Returns whether a hello comes from a later connection than {@code known}, or from another process. */
    public static boolean supersedes(ServerHello hello, ServerHello known) {
        return hello.boot() != known.boot() || hello.attempt() > known.attempt();
    }

    public void answer(Challenge challenge, Peer peer, boolean worker, int incarnation) {
        peer.send(new ServerHello(
                Wire.PROTOCOL,
                proof(challenge),
                loop.name(),
                worker,
                incarnation,
                boot,
                ++attempts,
                peer.key(),
                loop.environment().address(),
                schema));
    }

    /** Challenges whoever connected, and passes on the hello of one who knows the secret and runs the same game. */
    public void challenge(Peer peer, Consumer<ServerHello> onProved) {
        NodeEnvironment environment = loop.environment();
        Challenge challenge = new Challenge(new UUID(environment.unguessable(), environment.unguessable()));
        peer.send(challenge);
        peer.setListener(message -> {
            if (!(message instanceof ServerHello hello)) {
                throw Peer.unexpected(message);
            }
            if (!MessageDigest.isEqual(hello.proof(), proof(challenge)) || !NameRule.isValid(hello.name())) {
                throw new MalformedDataException("It does not know the cluster's secret");
            }
            peer.identify(hello.name(), hello.key());
            String difference = SchemaEntry.difference(schema, hello.schema(), true);
            if (difference != null) {
                peer.refuse(hello.name() + " runs another game: " + difference, true);
                return;
            }
            peer.trust();
            peer.admit();
            onProved.accept(hello);
        });
    }

    private byte[] proof(Challenge challenge) {
        return mac.doFinal(Wire.frame(challenge));
    }
}
