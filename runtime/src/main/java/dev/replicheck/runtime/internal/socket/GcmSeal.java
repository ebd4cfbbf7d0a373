package dev.replicheck.runtime.internal.socket;

import dev.replicheck.runtime.internal.node.DatagramSeal;
import java.nio.ByteBuffer;
import java.security.GeneralSecurityException;
import javax.crypto.AEADBadTagException;
import javax.crypto.Cipher;
import javax.crypto.spec.GCMParameterSpec;
import javax.crypto.spec.SecretKeySpec;
import org.jspecify.annotations.Nullable;

/**
 * Seals datagrams with AES-GCM. The key is one connection's, and the nonce is the direction and the number. So no nonce
 * repeats, and a datagram cannot be renumbered, sent back, or moved to another connection.
 */
final class GcmSeal implements DatagramSeal {
    private static final int NONCE_BYTES = 12;

    private final SecretKeySpec key;
    private final boolean dialled;
    // One each, since a cipher refuses to encrypt with the nonce that it last had.
    private final Cipher sealing = newCipher();
    private final Cipher opening = newCipher();

    GcmSeal(byte[] secret, boolean dialled) {
        key = new SecretKeySpec(secret, "AES");
        this.dialled = dialled;
    }

    @Override
    public byte[] seal(long number, byte[] body) {
        try {
            sealing.init(Cipher.ENCRYPT_MODE, key, nonce(dialled, number));
            return sealing.doFinal(body);
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException("A datagram could not be sealed", e);
        }
    }

    @Override
    public byte @Nullable [] open(long number, byte[] sealed) {
        if (sealed.length < OVERHEAD_BYTES) {
            return null;
        }
        try {
            opening.init(Cipher.DECRYPT_MODE, key, nonce(!dialled, number));
            return opening.doFinal(sealed);
        } catch (AEADBadTagException e) {
            return null;
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException("A datagram could not be opened", e);
        }
    }

    private static GCMParameterSpec nonce(boolean fromDialler, long number) {
        ByteBuffer nonce =
                ByteBuffer.allocate(NONCE_BYTES).putInt(fromDialler ? 1 : 0).putLong(number);
        return new GCMParameterSpec(OVERHEAD_BYTES * Byte.SIZE, nonce.array());
    }

    private static Cipher newCipher() {
        try {
            return Cipher.getInstance("AES/GCM/NoPadding");
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException("Every JDK has AES-GCM", e);
        }
    }
}
