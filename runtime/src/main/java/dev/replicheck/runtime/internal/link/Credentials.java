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
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Arrays;
import java.util.List;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.function.IntSupplier;
import org.jspecify.annotations.Nullable;

/** How workers and gateways prove to each other, and to the coordinator, that they belong to the cluster. */
public final class Credentials {
    private static final int BLOCK_BYTES = 64;

    private final NodeLoop loop;
    private final List<SchemaEntry> schema;
    private final @Nullable IntSupplier incarnation;
    private final MessageDigest sha256;
    private final byte[] key;
    private final long boot;
    private long attempts;

    /** Creates a node's credentials. Only a worker has an {@code incarnation}, which is 0 until it is admitted. */
    public Credentials(NodeLoop loop, List<SchemaEntry> schema, String secret, @Nullable IntSupplier incarnation) {
        if (secret.isEmpty()) {
            throw new IllegalArgumentException("The cluster's secret must not be empty");
        }
        NameRule.requireValid(loop.name());
        this.loop = loop;
        this.schema = schema;
        this.incarnation = incarnation;
        boot = loop.environment().unguessable();
        try {
            sha256 = MessageDigest.getInstance("SHA-256");
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException("Every JDK has SHA-256", e);
        }
        byte[] bytes = secret.getBytes(StandardCharsets.UTF_8);
        key = Arrays.copyOf(bytes.length > BLOCK_BYTES ? sha256.digest(bytes) : bytes, BLOCK_BYTES);
    }

    /**
     * Settles which of a node's two connections stays, and closes the other. Returns whether that is the one that has just
     * said hello: it is, if it is the later of one process's, or another process's.
     */
    public static boolean replace(Peer known, ServerHello knownHello, Peer fresh, ServerHello hello) {
        boolean later = hello.boot() != knownHello.boot() || hello.attempt() > knownHello.attempt();
        if (later) {
            known.close();
        } else {
            fresh.refuse("A later connection of " + hello.name() + " is open", false);
        }
        return later;
    }

    public void answer(Challenge challenge, Peer peer) {
        peer.send(new ServerHello(
                Wire.PROTOCOL,
                proof(challenge),
                loop.name(),
                incarnation != null,
                incarnation == null ? 0 : incarnation.getAsInt(),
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

    // HMAC-SHA256, as in RFC 2104. Asking javax.crypto for it would load the whole JCE at the start of every test.
    private byte[] proof(Challenge challenge) {
        return digest(0x5c, digest(0x36, Wire.frame(challenge)));
    }

    private byte[] digest(int pad, byte[] text) {
        byte[] padded = key.clone();
        for (int i = 0; i < padded.length; i++) {
            padded[i] ^= (byte) pad;
        }
        sha256.update(padded);
        return sha256.digest(text);
    }
}
