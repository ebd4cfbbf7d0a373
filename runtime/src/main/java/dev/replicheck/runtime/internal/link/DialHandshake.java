package dev.replicheck.runtime.internal.link;

import static java.util.Objects.requireNonNull;

import dev.replicheck.runtime.codec.MalformedDataException;
import dev.replicheck.runtime.internal.codec.Bytes;
import dev.replicheck.runtime.internal.wire.LinkMessage.Challenge;
import dev.replicheck.runtime.internal.wire.LinkMessage.Proof;
import dev.replicheck.runtime.internal.wire.Message;
import java.security.MessageDigest;
import org.jspecify.annotations.Nullable;

/** The dialling end of the handshake between servers. Its listener hears nothing until the other end has proved itself. */
public final class DialHandshake implements Dialer.Listener {
    private enum State {
        AWAITING_CHALLENGE,
        AWAITING_PROOF,
        PROVED
    }

    private final Credentials credentials;
    private final String server;
    private final Dialer.Listener listener;
    private State state = State.AWAITING_CHALLENGE;
    private @Nullable Peer peer;
    private byte[] expected = Bytes.NONE;
    private long helloSentAt;

    /** Introduces a node to the server of this name, and to no other. */
    public DialHandshake(Credentials credentials, String server, Dialer.Listener listener) {
        this.credentials = credentials;
        this.server = server;
        this.listener = listener;
    }

    @Override
    public void onOpen(Peer opened) {
        peer = opened;
        state = State.AWAITING_CHALLENGE;
        listener.onOpen(opened);
    }

    @Override
    public void onMessage(Message message) {
        if (state == State.PROVED) {
            listener.onMessage(message);
        } else if (state == State.AWAITING_CHALLENGE && message instanceof Challenge challenge) {
            state = State.AWAITING_PROOF;
            helloSentAt = credentials.loop.now();
            expected = credentials.answer(challenge, server, requireNonNull(peer));
        } else if (state == State.AWAITING_PROOF
                && message instanceof Proof proof
                && MessageDigest.isEqual(proof.proof(), expected)) {
            state = State.PROVED;
            requireNonNull(peer).trust();
        } else {
            throw new MalformedDataException("It did not prove that it knows the cluster's secret");
        }
    }

    @Override
    public void onClosed() {
        listener.onClosed();
    }

    @Override
    public void onWritable() {
        listener.onWritable();
    }

    @Override
    public void onRefused(String reason, boolean forGood) {
        listener.onRefused(reason, forGood);
    }

    long helloSentAt() {
        return helloSentAt;
    }
}
