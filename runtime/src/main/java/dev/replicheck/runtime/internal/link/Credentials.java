package dev.replicheck.runtime.internal.link;

import dev.replicheck.runtime.codec.ByteWriter;
import dev.replicheck.runtime.codec.MalformedDataException;
import dev.replicheck.runtime.internal.codec.Bytes;
import dev.replicheck.runtime.internal.node.NodeEnvironment;
import dev.replicheck.runtime.internal.node.NodeLoop;
import dev.replicheck.runtime.internal.schema.Schema;
import dev.replicheck.runtime.internal.wire.DirectoryMessage.Member;
import dev.replicheck.runtime.internal.wire.DirectoryMessage.Members;
import dev.replicheck.runtime.internal.wire.LinkMessage.Challenge;
import dev.replicheck.runtime.internal.wire.LinkMessage.Proof;
import dev.replicheck.runtime.internal.wire.LinkMessage.ServerHello;
import dev.replicheck.runtime.internal.wire.NameRule;
import dev.replicheck.runtime.internal.wire.Wire;
import java.nio.charset.StandardCharsets;
import java.security.MessageDigest;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.function.IntSupplier;
import org.jspecify.annotations.Nullable;

/**
 * How servers prove to each other that they belong to the cluster, without showing its secret.
 *
 * <p>The one that was dialled sends a random challenge. The dialler answers with a hello that holds an HMAC, and only if
 * that is right does it get one back. Both cover the challenge and the hello's random key, so neither can be replayed; the
 * name of the server that was meant, so neither can be taken to another; and the certificate that the dialler was shown, so
 * nobody can relay them from one TLS connection to the next.
 */
public final class Credentials {
    private static final String OF_DIALLER = "dialler";
    private static final String OF_SERVER = "server";

    public final Schema schema;
    final NodeLoop loop;
    private final @Nullable IntSupplier incarnation;
    private final byte[] key;
    private final long boot;
    private long attempts;
    private int newestWorker;

    /** Creates a node's credentials. Only a worker has an {@code incarnation}, which is 0 until it is admitted. */
    public Credentials(NodeLoop loop, Schema schema, String secret, @Nullable IntSupplier incarnation) {
        if (secret.isEmpty()) {
            throw new IllegalArgumentException("The cluster's secret must not be empty");
        }
        NameRule.requireValid(loop.name());
        this.loop = loop;
        this.schema = schema;
        this.incarnation = incarnation;
        boot = loop.environment().unguessable();
        key = secret.getBytes(StandardCharsets.UTF_8);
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

    void onMembers(Members members) {
        newestWorker = 0;
        for (Member member : members.members()) {
            newestWorker = Math.max(newestWorker, member.incarnation());
        }
    }

    /** Says hello to the server of this name, and returns the proof that it must answer with. */
    byte[] answer(Challenge challenge, String server, Peer peer) {
        attempts++;
        byte[] exchange = exchange(challenge, hello(Bytes.NONE, peer), server, peer);
        peer.send(hello(proof(OF_DIALLER, exchange), peer));
        return proof(OF_SERVER, exchange);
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
            byte[] exchange = exchange(challenge, hello, loop.name(), peer);
            if (!MessageDigest.isEqual(hello.proof(), proof(OF_DIALLER, exchange)) || !NameRule.isValid(hello.name())) {
                throw new MalformedDataException(
                        "It does not know the cluster's secret, or meant to reach another server than " + loop.name());
            }
            peer.send(new Proof(proof(OF_SERVER, exchange)));
            peer.identify(hello.name(), hello.key());
            String difference = schema.refusalOfServer(hello.schema());
            if (difference != null) {
                peer.refuse(hello.name() + " runs another game: " + difference, true);
                return;
            }
            peer.trust();
            peer.admit();
            onProved.accept(hello);
        });
    }

    private ServerHello hello(byte[] proof, Peer peer) {
        return new ServerHello(
                Wire.PROTOCOL,
                proof,
                loop.name(),
                incarnation != null,
                incarnation == null ? newestWorker : incarnation.getAsInt(),
                boot,
                attempts,
                peer.key(),
                loop.environment().address(),
                schema.bytes());
    }

    private static byte[] exchange(Challenge challenge, ServerHello hello, String server, Peer peer) {
        ByteWriter out = new ByteWriter();
        out.writeLong(challenge.nonce().getMostSignificantBits());
        out.writeLong(challenge.nonce().getLeastSignificantBits());
        out.writeString(server);
        out.writeBytes(peer.binding());
        out.writeString(hello.name());
        out.writeBoolean(hello.worker());
        out.writeInt(hello.incarnation());
        out.writeLong(hello.boot());
        out.writeLong(hello.attempt());
        out.writeLong(hello.key());
        out.writeString(hello.address().host());
        out.writeInt(hello.address().port());
        return out.toByteArray();
    }

    private byte[] proof(String role, byte[] exchange) {
        ByteWriter text = new ByteWriter();
        text.writeString(role);
        text.writeRaw(exchange);
        return loop.environment().sign(key, text.toByteArray());
    }
}
